% Four transport aircraft. One attribute tells them apart, and a tree needs no more.
%
% ?- induce_tree(Tree).
% Tree = tree(bulges, [under_wings:leaf(c130), aft_wings:leaf(c141), none:leaf(c5a), aft_cockpit:leaf(c747)]).

% A wide beam also finds the other signs, which help when the bulges cannot be seen.
%
% ?- learn(concept_tree([class(c130), beam(5)]), _Concepts), show(_Concepts).
% IF bulges = under_wings THEN c130  (covers 1, 1 right)
% IF tail = regular AND bulges in [under_wings, aft_wings, none] THEN c130  (covers 1, 1 right)
% IF engine = prop THEN c130  (covers 1, 1 right)
% OTHERWISE c141
% true.

attribute(engine, [prop, jet]).
attribute(wing_position, [high, low]).
attribute(wing_shape, [regular, swept]).
attribute(tail, [regular, t_tail]).
attribute(bulges, [under_wings, aft_wings, none, aft_cockpit]).

example(c130, [engine = prop, wing_position = high, wing_shape = regular, tail = regular, bulges = under_wings]).
example(c141, [engine = jet, wing_position = high, wing_shape = swept, tail = t_tail, bulges = aft_wings]).
example(c5a, [engine = jet, wing_position = high, wing_shape = swept, tail = t_tail, bulges = none]).
example(c747, [engine = jet, wing_position = low, wing_shape = swept, tail = regular, bulges = aft_cockpit]).
