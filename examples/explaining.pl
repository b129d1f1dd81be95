% Seeing why a goal holds, and why another does not.
%
% ?- why(daughter(ann, Elder)).
% daughter(ann, bob)  [explaining.pl:20]
% ├─ parent(bob, ann)  [explaining.pl:15]
% └─ female(ann)  [explaining.pl:18]
% Elder = bob.
% ?- why_not(parent(ann, _)).
% parent(ann, _) fails
% └─ no clause of parent/2 matches
% true.

parent(tom, bob).
parent(tom, liz).
parent(bob, ann).

female(liz).
female(ann).

daughter(Child, Elder) :- parent(Elder, Child), female(Child).
