% Cigol invents a predicate. It knows only of mothers and fathers, so grandparent/2 takes four
% clauses, until it finds that one with a name for "mother or father" makes the theory smaller.
%
% ?- learn(cigol, _Clauses), show(_Clauses).
% % Covers 22 positives and 0 negatives.
% grandparent(A, B) :-
%     grandparent_1(A, C),
%     grandparent_1(C, B).
% grandparent_1(A, B) :-
%     mother(A, B).
% grandparent_1(A, B) :-
%     father(A, B).
% % In all: 22 of 22 positives and 0 of 339 negatives.
% true.

% An oracle says whether each generalisation is true, and names what is invented. With
% oracle(user), you are asked at the terminal. Here it is a predicate.
%
% ?- learn(cigol([oracle(teacher)]), _), listing(parent/2).
% :- dynamic parent/2.
%
% % Learned:
% parent(A, B) :-
%     mother(A, B).
% parent(A, B) :-
%     father(A, B).
%
% true.

teacher(_Clause).
teacher(_Definition, parent).

mother(ada, cora).  mother(ada, dan).   mother(fay, hal).   mother(fay, ida).
mother(cora, jack). mother(cora, kim).  mother(mia, ned).   mother(mia, olga).
mother(ida, uma).   mother(ida, vic).   mother(kim, xena).  mother(olga, zoe).
father(bert, cora). father(bert, dan).  father(gus, hal).   father(gus, ida).
father(hal, jack).  father(hal, kim).   father(dan, ned).   father(dan, olga).
father(tom, uma).   father(tom, vic).   father(will, xena). father(vic, zoe).

pos(grandparent(X, Y)) :- ( mother(X, Z) ; father(X, Z) ), ( mother(Z, Y) ; father(Z, Y) ).
