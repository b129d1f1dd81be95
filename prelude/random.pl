% Random choices. set_random/1 makes them repeatable.

%! random(-Fraction)
%  Fraction is a random float between 0 and 1.
random(Fraction) :- Fraction is random_float.

%! random(+Low, +High, -Number)
%  Number is at least Low and less than High. It is an integer if both of them are.
random(Low, High, Number) :-
    (   integer(Low), integer(High)
    ->  Low < High, Number is Low + random(High - Low)
    ;   Number is Low + (High - Low) * random_float
    ).

%! random_between(+Low, +High, -Integer)
%  Integer is chosen from Low to High, both included.
random_between(Low, High, Integer) :- Low =< High, Integer is Low + random(High - Low + 1).

%! random_member(-Element, +List)
%  Element is chosen from List.
random_member(Element, List) :- random_position(List, Index), nth1(Index, List, Element).

%! random_select(-Element, +List, -Rest)
%  Element is chosen from List, and Rest is the others.
random_select(Element, List, Rest) :-
    ( is_list(Rest) -> random_position([_|Rest], Index) ; random_position(List, Index) ),
    nth1(Index, List, Element, Rest).

random_position(List, Index) :-
    must_be(list, List),
    length(List, Length),
    random_between(1, Length, Index).

%! random_permutation(+List, -Shuffled)
%  Shuffled has the elements of List in a random order.
random_permutation(List, Shuffled) :-
    must_be(list, List),
    findall(Key, ( member(_, List), Key is random_float ), Keys),
    pairs_keys_values(Pairs, Keys, List),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Shuffled).

%! randseq(+Count, +Max, -List)
%  List has Count different integers from 1 to Max, in a random order.
randseq(Count, Max, List) :- randset(Count, Max, Set), random_permutation(Set, List).

%! randset(+Count, +Max, -Set)
%  Set has Count different integers from 1 to Max, in order.
randset(Count, Max, Set) :- must_be(between(0, Max), Count), draw_down(Count, Max, [], Set).

draw_down(0, _, Drawn, Set) :- !, Set = Drawn.
draw_down(Count, N, Drawn, Set) :-
    Lower is N - 1,
    (   random(N) < Count
    ->  Left is Count - 1, draw_down(Left, Lower, [N|Drawn], Set)
    ;   draw_down(Count, Lower, Drawn, Set)
    ).

%! maybe
%! maybe(+Probability)
%  Succeeds with that probability, or half of the time.
maybe :- maybe(0.5).
maybe(Probability) :- random_float < Probability.

%! getrand(-State)
%! setrand(+State)
%  After setrand/1, the random numbers are those that followed the getrand/1 that gave State.
getrand(State) :- State is random(1 << 60), setrand(State).
setrand(State) :- must_be(integer, State), set_random(seed(State)).
