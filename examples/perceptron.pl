% Rosenblatt's perceptron, for two classes and numeric attributes. Whenever it is wrong, it moves
% its weights towards the example. Here it learns that both switches must be on.
%
% ?- learn(prolog(perceptron(20), fires), _Model), show(_Model).
% perceptron(on, off, [-2, 2, 1]).
% true.
% ?- class_of([a = 1, b = 1], Light).
% Light = on.

example(off, [a = 0, b = 0]).
example(off, [a = 0, b = 1]).
example(off, [a = 1, b = 0]).
example(on,  [a = 1, b = 1]).

perceptron(Epochs, Examples, Model) :-
    setof(Class, Object^member(example(Class, Object), Examples), [No, Yes]),
    Examples = [example(_, First)|_],
    inputs(First, Inputs),
    findall(0, member(_, Inputs), Zeros),
    findall(Example, ( between(1, Epochs, _), member(Example, Examples) ), Lessons),
    foldl(train, Lessons, perceptron(Yes, No, Zeros), Model).

train(example(Class, Object), Model, Model) :- fires(Model, Object, Class), !.
train(example(Class, Object), perceptron(Yes, No, Old), perceptron(Yes, No, New)) :-
    ( Class == Yes -> Sign = 1 ; Sign = -1 ),
    inputs(Object, Inputs),
    maplist(nudge(Sign), Inputs, Old, New).

nudge(Sign, Input, Old, New) :- New is Old + Sign * Input.

fires(perceptron(Yes, No, Weights), Object, Class) :-
    inputs(Object, Inputs),
    foldl(add_product, Weights, Inputs, 0, Sum),
    ( Sum > 0 -> Class = Yes ; Class = No ).

add_product(Weight, Input, Sum0, Sum) :- Sum is Sum0 + Weight * Input.

% The first input is always 1, so its weight is the bias.
inputs(Object, [1|Values]) :- findall(Value, member(_ = Value, Object), Values).
