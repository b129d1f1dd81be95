% The learner smallest invents the predicate that maplist/3 needs.
%
% ?- smallest(recode/2, [maplist/3, double/2, next/2], _Clauses), forall(member(C, _Clauses), portray_clause(C)).
% recode(A, B) :-
%     maplist(recode_1, A, B).
% recode_1(A, B) :-
%     double(A, C),
%     next(C, B).
% true.

double(X, Y) :- integer(X), Y is 2 * X.
next(X, Y) :- integer(X), Y is X + 1.

pos(recode([7, 4, 6], [15, 9, 13])).
pos(recode([5, 1], [11, 3])).
pos(recode([2], [5])).
neg(recode([7, 4], [14, 8])).
neg(recode([5], [6])).
neg(recode([2, 3], [5])).
