% A family with no word for a parent. The learner smallest invents one, since without it a
% great-grandparent takes eight clauses.
%
% ?- smallest(great_grandparent/2, [mother/2, father/2], _Clauses, [invent(true), max_clauses(3)]),
%    length(_Clauses, Count), once(great_grandparent(p9, Whose)).
% Count = 3,
% Whose = p1.

% Person N has the father 2N and the mother 2N + 1.
father(Father, Child) :- between(1, 15, N), M is 2 * N, person(N, Child), person(M, Father).
mother(Mother, Child) :- between(1, 15, N), M is 2 * N + 1, person(N, Child), person(M, Mother).

person(N, Name) :- atom_concat(p, N, Name).

pos(great_grandparent(A, B)) :- between(8, 31, N), M is N // 8, person(N, A), person(M, B).
