% The learner smallest finds a recursive program from a few examples. None of them is its base case.
%
% ?- smallest(total/2, [first/2, rest/2, empty/1, zero/1, add/3, total/2], _Clauses),
%    forall(member(C, _Clauses), portray_clause(C)).
% total(A, B) :-
%     zero(B),
%     empty(A).
% total(A, B) :-
%     first(A, C),
%     rest(A, D),
%     total(D, E),
%     add(C, E, B).
% true.
% ?- total([10, 20, 30, 40, 50, 60], Total).
% Total = 210.

first([X|_], X).
rest([_|Xs], Xs).
empty([]).
zero(0).
add(X, Y, Z) :- integer(X), integer(Y), Z is X + Y.

pos(total([4, 7], 11)).
pos(total([2, 9, 5], 16)).
pos(total([8, 1, 6, 3], 18)).
neg(total([4, 7], 4)).
neg(total([2, 9, 5], 11)).
neg(total([8, 1, 6, 3], 0)).
