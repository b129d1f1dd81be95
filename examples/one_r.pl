% Holte's OneR, as a learner of your own: the one attribute whose values best tell the class.
% prolog(Fit, Predict) makes it a learner like any other.
%
% ?- consult('examples/restaurant.pl'), learn(prolog(one_r, by_rule), _Model), show(_Model).
% rule(pat, [full-no, none-no, some-yes], no).
% true.
% ?- class_of([pat = some], Wait).
% Wait = yes.

one_r(Examples, rule(Attribute, Answers, Default)) :-
    findall(Class, member(example(Class, _), Examples), Classes),
    commonest(Classes, Default, _),
    Examples = [example(_, Object)|_],
    aggregate_all(max(Right, A-As),
                  ( member(A = _, Object), answers(A, Examples, As, Right) ),
                  max(_, Attribute-Answers)).

% Each value answers its commonest class, which gets Right of the examples right.
answers(Attribute, Examples, Answers, Right) :-
    findall(V-C, ( member(example(C, O), Examples), memberchk(Attribute = V, O) ), Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(answer, Groups, Answers, Counts),
    sum_list(Counts, Right).

answer(Value-Classes, Value-Class, Count) :- commonest(Classes, Class, Count).

commonest(Items, Item, Count) :-
    msort(Items, Sorted),
    clumped(Sorted, Counts),
    aggregate_all(max(N, I), member(I-N, Counts), max(Count, Item)).

by_rule(rule(Attribute, Answers, Default), Object, Class) :-
    (   memberchk(Attribute = Value, Object), memberchk(Value-Answer, Answers)
    ->  Class = Answer
    ;   Class = Default
    ).
