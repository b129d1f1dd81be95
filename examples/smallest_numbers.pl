% The learner smallest finds constants and thresholds in the data. A threshold lies midway between the classes.
%
% ?- learn(smallest([constants(true), comparisons(true)]), [_Clause]), portray_clause(_Clause).
% ripe(A) :-
%     sugar(A, B),
%     B>=12,
%     colour(A, red).
% true.

colour(f1, red). colour(f2, red). colour(f3, red). colour(f4, red). colour(f5, red).
colour(f6, red). colour(f7, red). colour(f8, red). colour(f9, green). colour(f10, green).
colour(f11, yellow).

sugar(f1, 14). sugar(f2, 15). sugar(f3, 17). sugar(f4, 19). sugar(f5, 20). sugar(f6, 22).
sugar(f7, 10). sugar(f8, 6). sugar(f9, 16). sugar(f10, 21). sugar(f11, 18).

pos(ripe(Fruit)) :- member(Fruit, [f1, f2, f3, f4, f5, f6]).
neg(ripe(Fruit)) :- member(Fruit, [f7, f8, f9, f10, f11]).
