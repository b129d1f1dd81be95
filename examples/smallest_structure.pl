% With no background at all, the learner smallest takes the structure of its clauses from the examples.
%
% ?- smallest(occurs/2, [], _Clauses), forall(member(C, _Clauses), portray_clause(C)).
% occurs(A, [A|_]).
% occurs(A, [_|B]) :-
%     occurs(A, B).
% true.
% ?- smallest(green/1, [], _Clauses), forall(member(C, _Clauses), portray_clause(C)).
% green(leaf).
% green(fork(A, B)) :-
%     green(A),
%     green(B).
% true.

pos(occurs(X, List)) :- member(List, [[a], [b, c], [d, a, e], [c, e, b, d]]), member(X, List).
pos(green(Tree)) :- tree(3, Tree), \+ sub_term(stump, Tree).
neg(occurs(X, List)) :- member(X-List, [a-[], a-[b], b-[c, d], e-[a, b, c], c-[d, e, a, b]]).
neg(green(Tree)) :- tree(2, Tree), once(sub_term(stump, Tree)).

tree(_, leaf).
tree(_, stump).
tree(Depth, fork(Left, Right)) :- Depth > 0, Less is Depth - 1, tree(Less, Left), tree(Less, Right).
