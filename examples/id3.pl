% ID3 in plain Prolog, to read beside the native induce_tree/1. At each node it tests the attribute
% that leaves the least entropy, and it stops when the examples agree.
%
% ?- grow(_Tree), show(_Tree).
% sky (4 sail, 4 stay)
% ├─ clear → sail (3 sail)
% ├─ cloudy → wind (1 sail, 2 stay)
% │  ├─ calm → sail (1 sail)
% │  └─ gusty → stay (2 stay)
% └─ rain → stay (2 stay)
% true.

% The native learner grows the same tree.
%
% ?- grow(_Tree), induce_tree(_Tree).
% true.

attribute(sky, [clear, cloudy, rain]).
attribute(wind, [calm, gusty]).
attribute(crew, [full, short]).

example(sail, [sky = clear, wind = calm, crew = full]).
example(sail, [sky = clear, wind = gusty, crew = full]).
example(sail, [sky = clear, wind = gusty, crew = short]).
example(sail, [sky = cloudy, wind = calm, crew = short]).
example(stay, [sky = cloudy, wind = gusty, crew = short]).
example(stay, [sky = cloudy, wind = gusty, crew = full]).
example(stay, [sky = rain, wind = calm, crew = full]).
example(stay, [sky = rain, wind = gusty, crew = short]).

grow(Tree) :-
    findall(Name, attribute(Name, _), Names),
    findall(Class-Object, example(Class, Object), Rows),
    grow(Names, Rows, Tree).

grow(Names, Rows, Tree) :-
    pairs_keys(Rows, All),
    sort(All, Classes),
    (   Classes == [] -> Tree = null
    ;   Classes = [Class] -> Tree = leaf(Class)
    ;   Names == [] -> Tree = leaf(All)
    ;   map_list_to_pairs(remainder(Rows), Names, Scored),
        keysort(Scored, [_-Best|_]),
        selectchk(Best, Names, Others),
        findall(Value:Subtree, ( part(Rows, Best, Value, Part), grow(Others, Part, Subtree) ), Branches),
        Tree = tree(Best, Branches)
    ).

% part(+Rows, +Name, -Value, -Part): Part are the rows in which the attribute has Value.
part(Rows, Name, Value, Part) :-
    attribute(Name, Values),
    member(Value, Values),
    findall(Class-Object, ( member(Class-Object, Rows), memberchk(Name = Value, Object) ), Part).

% remainder(+Rows, +Name, -Bits): the bits that it takes to tell all the classes, after the test.
remainder(Rows, Name, Bits) :-
    aggregate_all(sum(PartBits), ( part(Rows, Name, _, Part), bits(Part, PartBits) ), Bits).

bits(Rows, Bits) :-
    length(Rows, Total),
    pairs_keys(Rows, Classes),
    msort(Classes, Sorted),
    clumped(Sorted, Counts),
    aggregate_all(sum(Count * log2(Total / Count)), member(_-Count, Counts), Bits).
