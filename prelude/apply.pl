% Goals applied to the elements of lists.

%! maplist(:Goal, ?As)
%! maplist(:Goal, ?As, ?Bs)
%! maplist(:Goal, ?As, ?Bs, ?Cs)
%! maplist(:Goal, ?As, ?Bs, ?Cs, ?Ds)
%! maplist(:Goal, ?As, ?Bs, ?Cs, ?Ds, ?Es)
%  Goal holds of the first elements of the lists, of the second, and so on.
%  ?- maplist(succ, [1, 2], L).
%  L = [2, 3].
maplist(Goal, As) :- map(As, Goal).
maplist(Goal, As, Bs) :- map(As, Bs, Goal).
maplist(Goal, As, Bs, Cs) :- map(As, Bs, Cs, Goal).
maplist(Goal, As, Bs, Cs, Ds) :- map(As, Bs, Cs, Ds, Goal).
maplist(Goal, As, Bs, Cs, Ds, Es) :- map(As, Bs, Cs, Ds, Es, Goal).

map([], _).
map([A|As], Goal) :- call(Goal, A), map(As, Goal).

map([], [], _).
map([A|As], [B|Bs], Goal) :- call(Goal, A, B), map(As, Bs, Goal).

map([], [], [], _).
map([A|As], [B|Bs], [C|Cs], Goal) :- call(Goal, A, B, C), map(As, Bs, Cs, Goal).

map([], [], [], [], _).
map([A|As], [B|Bs], [C|Cs], [D|Ds], Goal) :- call(Goal, A, B, C, D), map(As, Bs, Cs, Ds, Goal).

map([], [], [], [], [], _).
map([A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es], Goal) :-
    call(Goal, A, B, C, D, E),
    map(As, Bs, Cs, Ds, Es, Goal).

%! checklist(:Goal, ?List)
%  An older name for maplist/2.
checklist(Goal, List) :- map(List, Goal).

%! include(:Test, +List, -Passed)
%  Passed has the elements of List that pass Test.
%  ?- include(integer, [a, 1, b, 2], L).
%  L = [1, 2].
include(Test, List, Passed) :- sift(List, Test, Passed, _).

%! exclude(:Test, +List, -Failed)
%  Failed has the elements of List that fail Test.
exclude(Test, List, Failed) :- sift(List, Test, _, Failed).

%! partition(:Test, +List, -Passed, -Failed)
%  Shares List out between the elements that pass Test and those that fail it.
partition(Test, List, Passed, Failed) :- sift(List, Test, Passed, Failed).

sift([], _, [], []).
sift([X|Xs], Test, Passed, Failed) :-
    (   call(Test, X)
    ->  Passed = [X|Rest], sift(Xs, Test, Rest, Failed)
    ;   Failed = [X|Rest], sift(Xs, Test, Passed, Rest)
    ).

%! partition(:Compare, +List, -Less, -Equal, -Greater)
%  Shares List out by whether call(Compare, Element, Order) gives <, = or >.
partition(Compare, List, Less, Equal, Greater) :- sift(List, Compare, Less, Equal, Greater).

sift([], _, [], [], []).
sift([X|Xs], Compare, Less, Equal, Greater) :-
    call(Compare, X, Order),
    (   Order == (<) -> Less = [X|Rest], sift(Xs, Compare, Rest, Equal, Greater)
    ;   Order == (=) -> Equal = [X|Rest], sift(Xs, Compare, Less, Rest, Greater)
    ;   must_be(oneof([<, =, >]), Order),
        Greater = [X|Rest], sift(Xs, Compare, Less, Equal, Rest)
    ).

%! convlist(:Goal, +As, -Bs)
%  As maplist/3, but leaves out the elements for which Goal fails.
convlist(Goal, As, Bs) :- convert(As, Goal, Bs).

convert([], _, []).
convert([A|As], Goal, Bs) :-
    ( call(Goal, A, B) -> Bs = [B|Rest] ; Bs = Rest ),
    convert(As, Goal, Rest).

%! foldl(:Goal, ?As, +Start, -End)
%! foldl(:Goal, ?As, ?Bs, +Start, -End)
%! foldl(:Goal, ?As, ?Bs, ?Cs, +Start, -End)
%! foldl(:Goal, ?As, ?Bs, ?Cs, ?Ds, +Start, -End)
%  Carries a value along the lists, with call(Goal, Element, ..., Before, After) at each step.
%  ?- foldl(plus, [1, 2, 3], 0, Sum).
%  Sum = 6.
foldl(Goal, As, Start, End) :- fold(As, Goal, Start, End).
foldl(Goal, As, Bs, Start, End) :- fold(As, Bs, Goal, Start, End).
foldl(Goal, As, Bs, Cs, Start, End) :- fold(As, Bs, Cs, Goal, Start, End).
foldl(Goal, As, Bs, Cs, Ds, Start, End) :- fold(As, Bs, Cs, Ds, Goal, Start, End).

fold([], _, End, End).
fold([A|As], Goal, Before, End) :- call(Goal, A, Before, After), fold(As, Goal, After, End).

fold([], [], _, End, End).
fold([A|As], [B|Bs], Goal, Before, End) :-
    call(Goal, A, B, Before, After),
    fold(As, Bs, Goal, After, End).

fold([], [], [], _, End, End).
fold([A|As], [B|Bs], [C|Cs], Goal, Before, End) :-
    call(Goal, A, B, C, Before, After),
    fold(As, Bs, Cs, Goal, After, End).

fold([], [], [], [], _, End, End).
fold([A|As], [B|Bs], [C|Cs], [D|Ds], Goal, Before, End) :-
    call(Goal, A, B, C, D, Before, After),
    fold(As, Bs, Cs, Ds, Goal, After, End).

%! scanl(:Goal, ?List, +Start, -Values)
%! scanl(:Goal, ?As, ?Bs, +Start, -Values)
%! scanl(:Goal, ?As, ?Bs, ?Cs, +Start, -Values)
%! scanl(:Goal, ?As, ?Bs, ?Cs, ?Ds, +Start, -Values)
%  As foldl, but gives Start and every value after it.
%  ?- scanl(plus, [1, 2, 3], 0, L).
%  L = [0, 1, 3, 6].
scanl(Goal, List, Start, [Start|Values]) :- scan(List, Goal, Start, Values).
scanl(Goal, As, Bs, Start, [Start|Values]) :- scan(As, Bs, Goal, Start, Values).
scanl(Goal, As, Bs, Cs, Start, [Start|Values]) :- scan(As, Bs, Cs, Goal, Start, Values).
scanl(Goal, As, Bs, Cs, Ds, Start, [Start|Values]) :- scan(As, Bs, Cs, Ds, Goal, Start, Values).

scan([], _, _, []).
scan([X|Xs], Goal, Before, [After|Values]) :-
    call(Goal, X, Before, After),
    scan(Xs, Goal, After, Values).

scan([], [], _, _, []).
scan([A|As], [B|Bs], Goal, Before, [After|Values]) :-
    call(Goal, A, B, Before, After),
    scan(As, Bs, Goal, After, Values).

scan([], [], [], _, _, []).
scan([A|As], [B|Bs], [C|Cs], Goal, Before, [After|Values]) :-
    call(Goal, A, B, C, Before, After),
    scan(As, Bs, Cs, Goal, After, Values).

scan([], [], [], [], _, _, []).
scan([A|As], [B|Bs], [C|Cs], [D|Ds], Goal, Before, [After|Values]) :-
    call(Goal, A, B, C, D, Before, After),
    scan(As, Bs, Cs, Ds, Goal, After, Values).
