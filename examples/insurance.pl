% Underwriting rules, evolved from a made-up table of an insurer's past decisions.
%
% BEAGLE breeds Boolean expressions.
%
% ?- learn(beagle([class(refuse)]), _Rules), show(_Rules).
% IF (claims = many OR (car = sports AND age = young)) THEN refuse  (covers 13, 13 right)
% OTHERWISE accept
% true.

% Here each individual is a whole list of rules, and the first generation holds a tree's rules.
%
% ?- learn(genetic_rules([rules(4), start(c45)]), _Rules), show(_Rules).
% IF claims = many THEN refuse  (covers 11, 11 right)
% IF age = young AND car = sports THEN refuse  (covers 2, 2 right)
% OTHERWISE accept
% true.
% ?- class_of([age = young, claims = none, car = sports, area = country], Decision).
% Decision = refuse.

attribute(age, [young, middle, senior]).
attribute(claims, [none, one, many]).
attribute(car, [small, family, sports]).
attribute(area, [town, country]).

example(refuse, [age = young, claims = many, car = family, area = country]).
example(accept, [age = middle, claims = one, car = sports, area = country]).
example(accept, [age = young, claims = one, car = family, area = country]).
example(accept, [age = middle, claims = none, car = family, area = country]).
example(refuse, [age = young, claims = none, car = sports, area = town]).
example(accept, [age = young, claims = one, car = small, area = town]).
example(refuse, [age = senior, claims = many, car = sports, area = country]).
example(accept, [age = middle, claims = one, car = family, area = town]).
example(accept, [age = middle, claims = none, car = sports, area = town]).
example(accept, [age = middle, claims = one, car = small, area = town]).
example(accept, [age = young, claims = one, car = family, area = town]).
example(refuse, [age = middle, claims = many, car = sports, area = country]).
example(accept, [age = senior, claims = none, car = sports, area = town]).
example(accept, [age = middle, claims = none, car = small, area = town]).
example(accept, [age = senior, claims = none, car = sports, area = country]).
example(refuse, [age = middle, claims = many, car = small, area = town]).
example(accept, [age = senior, claims = one, car = sports, area = town]).
example(accept, [age = young, claims = one, car = small, area = country]).
example(accept, [age = middle, claims = none, car = family, area = town]).
example(refuse, [age = middle, claims = many, car = small, area = country]).
example(refuse, [age = senior, claims = many, car = family, area = country]).
example(accept, [age = senior, claims = one, car = family, area = country]).
example(accept, [age = senior, claims = one, car = small, area = country]).
example(refuse, [age = young, claims = many, car = small, area = town]).
example(accept, [age = senior, claims = none, car = family, area = country]).
example(refuse, [age = young, claims = many, car = family, area = town]).
example(refuse, [age = young, claims = one, car = sports, area = country]).
example(accept, [age = young, claims = none, car = small, area = town]).
example(refuse, [age = senior, claims = many, car = small, area = town]).
example(accept, [age = young, claims = none, car = small, area = country]).
example(refuse, [age = middle, claims = many, car = family, area = country]).
example(refuse, [age = young, claims = many, car = sports, area = country]).
