% The steps of top-down tree induction that a course's own induce_tree/3 calls.

%! induce_trees(+Attribute, +Values, +Rest, :Examples, -Subtrees)
%  Subtrees has Value:Tree for each of Values. Each tree is grown on the attributes Rest from the
%  examples with that value, by your induce_tree/3 if you have one. If Values is `numeric`, the
%  branches are the two sides of the best threshold.
%  ?- induce_trees(a, [x, y], [], [example(yes, [a = x])], Subtrees).
%  Subtrees = [x:leaf(yes), y:null].
induce_trees(Attribute, Values, Rest, Qualified, Subtrees) :-
    strip_module(Qualified, Module, Examples),
    '$branches'(Attribute, Values, Examples, Branches),
    (   Values == numeric
    ->  Attributes = [Attribute|Rest]
    ;   Attributes = Rest
    ),
    grow_branches(Branches, Module:induce_tree(Attributes), Subtrees).

% Grow is called as a goal of the caller's, so their induce_tree/3 comes before the library's.
grow_branches([], _, []).
grow_branches([Outcome-Examples|Branches], Grow, [Outcome:Tree|Subtrees]) :-
    call(Grow, Examples, Tree),
    grow_branches(Branches, Grow, Subtrees).

%! del(?Element, ?List, ?Rest)
%  The same as select/3.
%  ?- del(b, [a, b], Rest).
%  Rest = [a].
del(Element, List, Rest) :- select(Element, List, Rest).
