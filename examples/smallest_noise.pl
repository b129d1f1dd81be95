% One label in eleven is wrong here. The learner smallest sees that, and does not learn them by heart.
%
% ?- smallest(lucky/1, [even/1, third/1, fifth/1, seventh/1], [_Clause], [effort(0.05)]), portray_clause(_Clause).
% lucky(A) :-
%     third(A),
%     even(A).
% true.

even(N) :- multiple(N, 2).
third(N) :- multiple(N, 3).
fifth(N) :- multiple(N, 5).
seventh(N) :- multiple(N, 7).

multiple(N, Factor) :- between(1, 600, N), N mod Factor =:= 0.

labelled(N, Label) :-
    between(1, 600, N),
    ( N mod 6 =:= 0 -> Truth = 1 ; Truth = 0 ),
    ( N mod 11 =:= 0 -> Label is 1 - Truth ; Label = Truth ).

pos(lucky(N)) :- labelled(N, 1).
neg(lucky(N)) :- labelled(N, 0).
