% Resolution derives a clause from two others. Inverse resolution is given the result and one of the
% two, and finds the other.
%
% ?- resolve((white(X) :- swan(X)), swan(fred), C).
% C = white(fred).

% Two steps back from one example give a rule. Each step turns into variables the terms that link
% its literals, and its answer replaces the clause that it explains.
%
% ?- inverse_resolve(grandchild(bob, shannon), father(shannon, tom), _C1), inverse_resolve(_C1, father(tom, bob), _), !, listing(grandchild/2).
% :- dynamic grandchild/2.
%
% % Learned:
% grandchild(A, B) :-
%     father(B, C),
%     father(C, A).
%
% true.

% The rule is asserted, and holds for people that the example did not mention.
%
% ?- grandchild(Who, tom).
% Who = carol.

father(shannon, tom).
father(tom, bob).
father(bob, carol).
