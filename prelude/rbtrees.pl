% The predicates of red-black trees. They need only a balanced tree, so an association serves.

%! rb_new(-Tree)
%! rb_empty(?Tree)
%! is_rbtree(@Term)
%! rb_size(+Tree, -Size)
%  A tree with no keys, the test for a tree, and its number of keys.
rb_new(Tree) :- empty_assoc(Tree).
rb_empty(Tree) :- empty_assoc(Tree).
is_rbtree(Term) :- is_assoc(Term).
rb_size(Tree, Size) :- assoc_to_list(Tree, Pairs), length(Pairs, Size).

%! rb_lookup(+Key, -Value, +Tree)
%! rb_in(?Key, ?Value, +Tree)
%  Key has Value. rb_in/3 gives the keys in order.
%  ?- list_to_rbtree([a-1], _A), rb_insert(_A, b, 2, _B), rb_lookup(b, V, _B).
%  V = 2.
rb_lookup(Key, Value, Tree) :- get_assoc(Key, Tree, Value).
rb_in(Key, Value, Tree) :- gen_assoc(Key, Tree, Value).

%! rb_insert(+Tree, +Key, ?Value, -Changed)
%! rb_insert_new(+Tree, +Key, ?Value, -Changed)
%! rb_update(+Tree, +Key, ?Value, -Changed)
%! rb_update(+Tree, +Key, ?Old, ?Value, -Changed)
%! rb_apply(+Tree, +Key, :Goal, -Changed)
%  Gives Key a value: in any case, only if it has none, only if it has one, or by call(Goal, Old,
%  Value).
rb_insert(Tree, Key, Value, Changed) :- put_assoc(Key, Tree, Value, Changed).
rb_insert_new(Tree, Key, Value, New) :-
    \+ get_assoc(Key, Tree, _), put_assoc(Key, Tree, Value, New).
rb_update(Tree, Key, Value, Changed) :- get_assoc(Key, Tree, _, Changed, Value).
rb_update(Tree, Key, Old, Value, Changed) :- get_assoc(Key, Tree, Old, Changed, Value).
rb_apply(Tree, Key, Goal, New) :- get_assoc(Key, Tree, Old, New, Value), call(Goal, Old, Value).

%! rb_delete(+Tree, +Key, -Smaller)
%! rb_delete(+Tree, +Key, -Value, -Smaller)
%! rb_del_min(+Tree, -Key, -Value, -Smaller)
%! rb_del_max(+Tree, -Key, -Value, -Smaller)
%  Takes out a key, the least or the greatest.
rb_delete(Tree, Key, Smaller) :- del_assoc(Key, Tree, _, Smaller).
rb_delete(Tree, Key, Value, Smaller) :- del_assoc(Key, Tree, Value, Smaller).
rb_del_min(Tree, Key, Value, Smaller) :- del_min_assoc(Tree, Key, Value, Smaller).
rb_del_max(Tree, Key, Value, Smaller) :- del_max_assoc(Tree, Key, Value, Smaller).

%! rb_min(+Tree, -Key, -Value)
%! rb_max(+Tree, -Key, -Value)
%! rb_next(+Tree, +Key, -Next, -Value)
%! rb_previous(+Tree, +Key, -Previous, -Value)
%  The least key, the greatest, and the neighbours of one that is there.
rb_min(Tree, Key, Value) :- min_assoc(Tree, Key, Value).
rb_max(Tree, Key, Value) :- max_assoc(Tree, Key, Value).
rb_next(Tree, Key, Next, Value) :- get_assoc(Key, Tree, _), beside(Tree, >, Key, [], [Next-Value]).
rb_previous(Tree, Key, Before, V) :- get_assoc(Key, Tree, _), beside(Tree, <, Key, [], [Before-V]).

beside(t, _, _, Nearest, Nearest).
beside(t(K, V, _, Left, Right), Side, Key, Nearest0, Nearest) :-
    ( Side == (>) -> Towards-Away = Left-Right ; Towards-Away = Right-Left ),
    (   compare(Side, K, Key)
    ->  beside(Towards, Side, Key, [K-V], Nearest)
    ;   beside(Away, Side, Key, Nearest0, Nearest)
    ).

%! list_to_rbtree(+Pairs, -Tree)
%! ord_list_to_rbtree(+Pairs, -Tree)
%! rb_visit(+Tree, -Pairs)
%! rb_keys(+Tree, -Keys)
%  Between a tree and its Key-Value pairs, or its keys, in order.
list_to_rbtree(Pairs, Tree) :- sort(1, @<, Pairs, Sorted), list_to_assoc(Sorted, Tree).
ord_list_to_rbtree(Pairs, Tree) :- list_to_assoc(Pairs, Tree).
rb_visit(Tree, Pairs) :- assoc_to_list(Tree, Pairs).
rb_keys(Tree, Keys) :- assoc_to_keys(Tree, Keys).

%! rb_map(+Tree, :Goal)
%! rb_map(+Tree, :Goal, -Mapped)
%! rb_fold(:Goal, +Tree, +Start, -End)
%! rb_clone(+Tree, -Clone, -Pairs)
%  As maplist/2,3 on the values, as foldl/4 on the pairs, and a tree with the same keys and unbound
%  values.
rb_map(Tree, Goal) :- map_assoc(Goal, Tree).
rb_map(Tree, Goal, Mapped) :- map_assoc(Goal, Tree, Mapped).
rb_fold(Goal, Tree, Start, End) :- assoc_to_list(Tree, Pairs), foldl(Goal, Pairs, Start, End).
rb_clone(Tree, Clone, Pairs) :-
    assoc_to_keys(Tree, Keys), pairs_keys(Pairs, Keys), list_to_assoc(Pairs, Clone).
