% A genetic algorithm satisfies a formula. An assignment's fitness says how nearly it does.
%
% ?- party(_Formula), sat_fitness(_Formula, [ann = 1, bob = 1, cleo = 0, dev = 1], Fitness).
% Fitness = 0.4.
% ?- party(_Formula), evolve_sat(_Formula, Guests, []).
% Guests = [ann=1, bob=0, cleo=1, dev=0].

% evolve/4 takes any fitness that Prolog can compute. Each gene here says whether to pack one thing.
%
% ?- findall([0, 1], thing(_, _, _), _Domains), evolve(_Domains, worth, Packed, []), worth(Packed, Worth).
% Packed = [1, 1, 0, 0, 1],
% Worth = 20.

% Ann or Bob must come, but not both. Ann comes only with Cleo, and Bob only with Dev, who cannot.
party(( (ann ; bob), (\+ ann ; \+ bob), (\+ ann ; cleo), (\+ bob ; dev), \+ dev )).

% thing(Name, Kilos, Worth)
thing(tent, 5, 9).
thing(stove, 3, 5).
thing(boat, 8, 12).
thing(guitar, 4, 3).
thing(food, 2, 6).

% A pack of more than ten kilos is worth less than nothing.
worth(Packed, Worth) :-
    findall(Kilos-Value, thing(_, Kilos, Value), Things),
    foldl(pack, Packed, Things, 0-0, Weight-Total),
    ( Weight =< 10 -> Worth = Total ; Worth is 10 - Weight ).

pack(Count, Kilos-Value, Weight0-Total0, Weight-Total) :-
    Weight is Weight0 + Count * Kilos,
    Total is Total0 + Count * Value.
