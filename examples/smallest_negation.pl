% The learner smallest adds negation when no program fits without it. A negated invention says "for all".
%
% ?- learn(smallest([target(flies/1)]), [_Clause]), portray_clause(_Clause).
% flies(A) :-
%     bird(A),
%     \+ penguin(A).
% true.
% ?- smallest(vegan/1, [dish/1, uses/2, plant/1], _Clauses), forall(member(C, _Clauses), portray_clause(C)).
% vegan(A) :-
%     dish(A),
%     \+ vegan_1(A).
% vegan_1(A) :-
%     uses(A, B),
%     \+ plant(B).
% true.

bird(tweety). bird(robin). bird(polly). bird(pingu). bird(skipper).
penguin(pingu). penguin(skipper).

pos(flies(Bird)) :- member(Bird, [tweety, robin, polly]).
pos(vegan(Dish)) :- member(Dish, [salad, chips, porridge, soup]).
neg(flies(Animal)) :- member(Animal, [pingu, skipper, rex]).
neg(vegan(Dish)) :- member(Dish, [omelette, gratin, stew, custard]).

dish(Dish) :- recipe(Dish, _).
uses(Dish, Food) :- recipe(Dish, Foods), member(Food, Foods).
plant(Food) :- member(Food, [lettuce, oil, potato, oats, leek]).

recipe(salad, [lettuce, oil]).
recipe(chips, [potato, oil]).
recipe(porridge, [oats]).
recipe(soup, [leek, potato]).
recipe(omelette, [egg, oil, leek]).
recipe(gratin, [potato, cheese]).
recipe(stew, [beef, oats, lettuce]).
recipe(custard, [egg, milk]).
