% The learner smallest learns one turn of a game from examples of two turns.
%
% ?- smallest(turn/2, [double/2, next/2], [_Clause]), portray_clause(_Clause).
% turn(A, B) :-
%     double(A, C),
%     next(C, B).
% true.

two_turns(Start, End) :- turn(Start, Middle), turn(Middle, End).

:- modeh(1, turn(+int, -int)).
:- modeb(1, double(+int, -int)).
:- modeb(1, next(+int, -int)).

double(X, Y) :- Y is 2 * X.
next(X, Y) :- Y is X + 1.

pos(two_turns(1, 7)).
pos(two_turns(5, 23)).
neg(two_turns(1, 4)).
neg(two_turns(5, 7)).
