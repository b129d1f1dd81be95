% FOIL learns granddaughter/2 and ancestor/2 from a family of 29 people.
%
% The positives come from the definitions at the end, which FOIL is not shown. There are no neg/1
% facts, so every other pair of people is a negative.
%
% ?- foil(granddaughter/2, [parent/2, female/1, male/1], _Clauses), show(_Clauses).
% % Covers 22 positives and 0 negatives.
% granddaughter(A, B) :-
%     female(A),
%     parent(B, C),
%     parent(C, A).
% % In all: 22 of 22 positives and 0 of 819 negatives.
% true.

% Listing the target among the background allows recursion.
%
% ?- foil(ancestor/2, [parent/2, ancestor/2], _Clauses), show(_Clauses).
% % Covers 40 positives and 0 negatives.
% ancestor(A, B) :-
%     parent(A, B).
% % Covers 60 positives and 0 negatives.
% ancestor(A, B) :-
%     parent(A, C),
%     ancestor(C, B).
% % In all: 100 of 100 positives and 0 of 741 negatives.
% true.

% What was learned is asserted, so the next query can call it.
%
% ?- findall(Who, ancestor(Who, zoe), Ancestors).
% Ancestors = [olga, vic, ada, fay, mia, ida, bert, gus, dan, tom].

% children(Mother, Father, Children)
children(ada, bert, [cora, dan, eve]).
children(fay, gus, [hal, ida]).
children(cora, hal, [jack, kim, lena]).
children(mia, dan, [ned, olga]).
children(eve, paul, [rosa, sam]).
children(ida, tom, [uma, vic]).
children(kim, will, [xena, yuri]).
children(olga, vic, [zoe, abe]).
children(bea, sam, [carl, dora]).

parent(Mother, Child) :- children(Mother, _, Children), member(Child, Children).
parent(Father, Child) :- children(_, Father, Children), member(Child, Children).

female(X) :- member(X, [ada, cora, eve, fay, ida, kim, lena, mia, olga, rosa, uma, xena, zoe, bea, dora]).
male(X) :- member(X, [bert, dan, gus, hal, jack, ned, paul, sam, tom, vic, will, yuri, abe, carl]).

pos(granddaughter(X, Y)) :- parent(Y, Z), parent(Z, X), female(X).
pos(ancestor(X, Y)) :- line(X, Y).

line(X, Y) :- parent(X, Y).
line(X, Y) :- parent(X, Z), line(Z, Y).
