% Maps from keys to values, as AVL trees: `t`, which is empty, or t(Key, Value, Height, Left, Right).

%! empty_assoc(?Assoc)
%  Assoc has no keys.
empty_assoc(t).

%! is_assoc(@Term)
%  Term is an association: a balanced tree with its keys in order.
is_assoc(Term) :-
    acyclic_term(Term),
    is_balanced(Term, _),
    assoc_to_keys(Term, Keys),
    sort(Keys, Sorted), Sorted == Keys.

is_balanced(Tree, Height) :-
    nonvar(Tree),
    (   Tree = t(_, _, Stored, Left, Right)
    ->  is_balanced(Left, L), is_balanced(Right, R),
        abs(L - R) =< 1, Height is max(L, R) + 1, Stored == Height
    ;   Tree == t, Height = 0
    ).

expect_assoc(Term) :-
    (   nonvar(Term), ( Term == t ; Term = t(_, _, _, _, _) )
    ->  true
    ;   must_be(nonvar, Term), type_error(assoc, Term)
    ).

%! get_assoc(+Key, +Assoc, -Value)
%  Key has Value in Assoc.
%  ?- list_to_assoc([a-1, b-2], _A), get_assoc(b, _A, V).
%  V = 2.
get_assoc(Key, Assoc, Value) :- expect_assoc(Assoc), avl_find(Assoc, Key, Value).

avl_find(t(K, V, _, Left, Right), Key, Value) :-
    compare(Order, Key, K),
    (   Order == (<) -> avl_find(Left, Key, Value)
    ;   Order == (>) -> avl_find(Right, Key, Value)
    ;   Value = V
    ).

%! get_assoc(+Key, +Assoc, ?Old, -Changed, ?New)
%  Key has the value Old in Assoc, and New in Changed.
get_assoc(Key, Assoc, Old, Changed, New) :-
    get_assoc(Key, Assoc, Old),
    avl_put(Assoc, Key, New, Changed).

%! put_assoc(+Key, +Assoc, +Value, -Changed)
%  Changed is Assoc with Value for Key.
put_assoc(Key, Assoc, Value, Changed) :- expect_assoc(Assoc), avl_put(Assoc, Key, Value, Changed).

avl_put(t, Key, Value, t(Key, Value, 1, t, t)).
avl_put(t(K, V, Height, Left, Right), Key, Value, Tree) :-
    compare(Order, Key, K),
    (   Order == (<) -> avl_put(Left, Key, Value, New), avl_balance(K, V, New, Right, Tree)
    ;   Order == (>) -> avl_put(Right, Key, Value, New), avl_balance(K, V, Left, New, Tree)
    ;   Tree = t(K, Value, Height, Left, Right)
    ).

avl_height(t, 0).
avl_height(t(_, _, Height, _, _), Height).

avl_node(K, V, Left, Right, t(K, V, Height, Left, Right)) :-
    avl_height(Left, L),
    avl_height(Right, R),
    Height is max(L, R) + 1.

% Joins subtrees whose heights differ by at most two.
avl_balance(K, V, Left, Right, Tree) :-
    ( Left = t(_, _, L, _, _) -> true ; L = 0 ),
    ( Right = t(_, _, R, _, _) -> true ; R = 0 ),
    (   L > R + 1 -> avl_rotate_right(Left, K, V, Right, Tree)
    ;   R > L + 1 -> avl_rotate_left(Right, K, V, Left, Tree)
    ;   Height is max(L, R) + 1, Tree = t(K, V, Height, Left, Right)
    ).

avl_rotate_right(t(LK, LV, _, Outer, Inner), K, V, Right, Tree) :-
    (   avl_height(Outer, O), Inner = t(IK, IV, I, A, B), I > O
    ->  avl_node(LK, LV, Outer, A, Low), avl_node(K, V, B, Right, High),
        avl_node(IK, IV, Low, High, Tree)
    ;   avl_node(K, V, Inner, Right, High), avl_node(LK, LV, Outer, High, Tree)
    ).

avl_rotate_left(t(RK, RV, _, Inner, Outer), K, V, Left, Tree) :-
    (   avl_height(Outer, O), Inner = t(IK, IV, I, A, B), I > O
    ->  avl_node(K, V, Left, A, Low), avl_node(RK, RV, B, Outer, High),
        avl_node(IK, IV, Low, High, Tree)
    ;   avl_node(K, V, Left, Inner, Low), avl_node(RK, RV, Low, Outer, Tree)
    ).

%! del_assoc(+Key, +Assoc, ?Value, -Smaller)
%  Key has Value in Assoc, and Smaller has all the other keys.
del_assoc(Key, t(K, V, _, Left, Right), Value, Tree) :-
    compare(Order, Key, K),
    (   Order == (<) -> del_assoc(Key, Left, Value, New), avl_balance(K, V, New, Right, Tree)
    ;   Order == (>) -> del_assoc(Key, Right, Value, New), avl_balance(K, V, Left, New, Tree)
    ;   Value = V,
        (   del_min_assoc(Right, NextKey, NextValue, New)
        ->  avl_balance(NextKey, NextValue, Left, New, Tree)
        ;   Tree = Left
        )
    ).

%! del_min_assoc(+Assoc, ?Key, ?Value, -Smaller)
%  Takes out the least key.
del_min_assoc(Assoc, Key, Value, Smaller) :-
    min_assoc(Assoc, Key, Value),
    avl_without_least(Assoc, Smaller).

avl_without_least(t(K, V, _, Left, Right), Tree) :-
    (   Left == t -> Tree = Right
    ;   avl_without_least(Left, New), avl_balance(K, V, New, Right, Tree)
    ).

%! del_max_assoc(+Assoc, ?Key, ?Value, -Smaller)
%  Takes out the greatest key.
del_max_assoc(Assoc, Key, Value, Smaller) :-
    max_assoc(Assoc, Key, Value),
    del_assoc(Key, Assoc, _, Smaller).

%! min_assoc(+Assoc, ?Key, ?Value)
%  Key is the least key, and has Value.
min_assoc(t(K, V, _, Left, _), Key, Value) :-
    ( Left == t -> Key = K, Value = V ; min_assoc(Left, Key, Value) ).

%! max_assoc(+Assoc, ?Key, ?Value)
%  Key is the greatest key, and has Value.
max_assoc(t(K, V, _, _, Right), Key, Value) :-
    ( Right == t -> Key = K, Value = V ; max_assoc(Right, Key, Value) ).

%! list_to_assoc(+Pairs, -Assoc)
%! ord_list_to_assoc(+Pairs, -Assoc)
%  Assoc has the Key-Value pairs, whose keys must differ.
list_to_assoc(Pairs, Assoc) :-
    keysort(Pairs, Sorted),
    ( sort(1, @<, Sorted, Sorted) -> true ; domain_error(unique_key_pairs, Pairs) ),
    length(Sorted, Count),
    avl_build(Count, Sorted, [], Assoc).

ord_list_to_assoc(Pairs, Assoc) :- list_to_assoc(Pairs, Assoc).

avl_build(0, Pairs, Pairs, Tree) :- !, Tree = t.
avl_build(Count, Pairs, Rest, Tree) :-
    Before is Count // 2,
    After is Count - Before - 1,
    avl_build(Before, Pairs, [K-V|Later], Left),
    avl_build(After, Later, Rest, Right),
    avl_node(K, V, Left, Right, Tree).

%! assoc_to_list(+Assoc, -Pairs)
%  Pairs has each Key-Value, in the order of the keys.
assoc_to_list(Assoc, Pairs) :- expect_assoc(Assoc), avl_pairs(Assoc, Pairs, []).

avl_pairs(t, Pairs, Pairs).
avl_pairs(t(K, V, _, Left, Right), Pairs, Tail) :-
    avl_pairs(Left, Pairs, [K-V|Later]),
    avl_pairs(Right, Later, Tail).

%! assoc_to_keys(+Assoc, -Keys)
%  Keys has the keys, in order.
assoc_to_keys(Assoc, Keys) :- assoc_to_list(Assoc, Pairs), pairs_keys(Pairs, Keys).

%! assoc_to_values(+Assoc, -Values)
%  Values has the values, in the order of their keys.
assoc_to_values(Assoc, Values) :- assoc_to_list(Assoc, Pairs), pairs_values(Pairs, Values).

%! gen_assoc(?Key, +Assoc, ?Value)
%  Key has Value in Assoc. Gives the keys in order.
gen_assoc(Key, Assoc, Value) :- assoc_to_list(Assoc, Pairs), member(Key-Value, Pairs).

%! map_assoc(:Goal, +Assoc)
%  Goal holds of every value.
map_assoc(Goal, Assoc) :- assoc_to_values(Assoc, Values), maplist(Goal, Values).

%! map_assoc(:Goal, +Assoc, ?Mapped)
%  Mapped has the same keys, with the values that call(Goal, Old, New) gives.
map_assoc(Goal, Assoc, Mapped) :- avl_map(Assoc, Goal, Mapped).

avl_map(t, _, t).
avl_map(t(K, Old, Height, Left, Right), Goal, t(K, New, Height, NewLeft, NewRight)) :-
    avl_map(Left, Goal, NewLeft),
    call(Goal, Old, New),
    avl_map(Right, Goal, NewRight).
