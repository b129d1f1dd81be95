% Sudoku as constraints: say what a solution is, and let propagation find it.
%
% ?- puzzle(_Rows), sudoku(_Rows), maplist(labeling([ff]), _Rows), maplist(writeln, _Rows).
% [4,8,2,9,3,6,7,1,5]
% [9,3,6,7,1,5,4,8,2]
% [7,1,5,4,8,2,9,3,6]
% [8,2,9,3,6,7,1,5,4]
% [3,6,7,1,5,4,8,2,9]
% [1,5,4,8,2,9,3,6,7]
% [2,9,3,6,7,1,5,4,8]
% [6,7,1,5,4,8,2,9,3]
% [5,4,8,2,9,3,6,7,1]
% true.

:- use_module(library(clpfd)).

sudoku(Rows) :-
    append(Rows, Cells), Cells ins 1..9,
    maplist(all_distinct, Rows),
    transpose(Rows, Columns),
    maplist(all_distinct, Columns),
    bands(Rows).

bands([]).
bands([A, B, C|Rows]) :- boxes(A, B, C), bands(Rows).

boxes([], [], []).
boxes([A, B, C|Top], [D, E, F|Middle], [G, H, I|Bottom]) :-
    all_distinct([A, B, C, D, E, F, G, H, I]),
    boxes(Top, Middle, Bottom).

puzzle([[4, _, _, _, _, 6, _, _, _],
        [_, 3, 6, _, 1, 5, _, _, _],
        [7, _, _, 4, _, _, _, 3, _],
        [_, _, _, _, _, _, _, 5, 4],
        [_, 6, _, 1, _, _, _, _, _],
        [1, _, _, 8, _, 9, _, _, _],
        [_, _, _, _, 7, _, _, _, 8],
        [_, 7, _, _, 4, 8, 2, _, 3],
        [5, _, _, _, _, _, 6, _, _]]).
