% Breadth-first search over the positions of the eight-puzzle, written with the library.
% Stresses call/N, findall/3, sorting, the standard order and library list predicates.

main :-
    levels([[0, 1, 2, 3, 4, 5, 6, 7, 8]], [], 0, Reached),
    ( Reached =:= 181440 -> write('puzzle: '), write(Reached), nl ; throw(wrong_answer(Reached)) ).

% A move changes the parity of the blank's place, so a level meets only the two beside it.
levels([], _, Count, Count) :- !.
levels(Level, Previous, Count0, Count) :-
    length(Level, Size),
    Count1 is Count0 + Size,
    findall(Next, ( member(Board, Level), move(Board, Next) ), Found),
    sort(Found, Sorted),
    without(Sorted, Previous, New),
    levels(New, Level, Count1, Count).

move(Board, Next) :-
    once(nth0(Blank, Board, 0)),
    beside(Blank, Place),
    nth0(Place, Board, Tile),
    maplist(exchange(Tile), Board, Next).

beside(Place, Other) :- Place mod 3 > 0, Other is Place - 1.
beside(Place, Other) :- Place mod 3 < 2, Other is Place + 1.
beside(Place, Other) :- Place > 2, Other is Place - 3.
beside(Place, Other) :- Place < 6, Other is Place + 3.

exchange(Tile, 0, Tile) :- !.
exchange(Tile, Tile, 0) :- !.
exchange(_, Other, Other).

without([], _, []).
without([X|Xs], Ys, Rest) :- skip(Ys, X, Xs, Rest).

skip([], X, Xs, [X|Xs]).
skip([Y|Ys], X, Xs, Rest) :- compare(Order, X, Y), skip(Order, X, Xs, Y, Ys, Rest).

skip(<, X, Xs, Y, Ys, [X|Rest]) :- without(Xs, [Y|Ys], Rest).
skip(=, _, Xs, _, Ys, Rest) :- without(Xs, Ys, Rest).
skip(>, X, Xs, _, Ys, Rest) :- skip(Ys, X, Xs, Rest).
