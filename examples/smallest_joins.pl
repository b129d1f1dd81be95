% A machine works if it has each of seven parts. The learner smallest joins seven short rules into one long one.
%
% ?- learn(smallest([effort(0.05)]), [(_Head :- _Body)]), comma_list(_Body, _Pieces), length(_Pieces, Count).
% Count = 7.

:- modeh(1, works(+machine)).
:- modeb(*, has(+machine, -part)).
:- modeb(1, kind(+part, #kind)).

% Machine N lacks kind N mod 7, unless it is one of the first 21.
has(Machine, Part) :-
    machine(N, Machine), nth0(K, [belt, gauge, motor, pipe, pump, tank, valve], Kind),
    ( N < 21 -> true ; K =\= N mod 7 ),
    atomic_list_concat([Kind, Machine], '_', Part).
kind(Part, Kind) :- atomic_list_concat([Kind, _], '_', Part).

machine(N, Name) :- between(0, 41, N), atom_concat(m, N, Name).

pos(works(Machine)) :- machine(N, Machine), N < 21.
neg(works(Machine)) :- machine(N, Machine), N >= 21.
