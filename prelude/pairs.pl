% Lists of Key-Value pairs.

%! pairs_keys_values(?Pairs, ?Keys, ?Values)
%  Pairs joins each of Keys to the value at the same place.
%  ?- pairs_keys_values(P, [a, b], [1, 2]).
%  P = [a-1, b-2].
pairs_keys_values(Pairs, Keys, Values) :-
    (   nonvar(Pairs) -> true
    ;   is_list(Keys) -> same_length(Keys, Pairs)
    ;   same_length(Values, Pairs)
    ),
    unzip(Pairs, Keys, Values).

unzip([], [], []).
unzip([Key-Value|Pairs], [Key|Keys], [Value|Values]) :- unzip(Pairs, Keys, Values).

%! pairs_keys(?Pairs, ?Keys)
%  Keys are the keys of Pairs, in order.
pairs_keys([], []).
pairs_keys([Key-_|Pairs], [Key|Keys]) :- pairs_keys(Pairs, Keys).

%! pairs_values(?Pairs, ?Values)
%  Values are the values of Pairs, in order.
pairs_values([], []).
pairs_values([_-Value|Pairs], [Value|Values]) :- pairs_values(Pairs, Values).

%! group_pairs_by_key(+Pairs, -Groups)
%  Gathers the values of neighbouring pairs that have the same key.
%  ?- group_pairs_by_key([a-1, a-2, b-3], G).
%  G = [a-[1, 2], b-[3]].
group_pairs_by_key([], []).
group_pairs_by_key([Key-Value|Pairs], [Key-[Value|Values]|Groups]) :-
    values_of_run(Pairs, Key, Values, Rest),
    group_pairs_by_key(Rest, Groups).

values_of_run([Next-Value|Pairs], Key, [Value|Values], Rest) :-
    Next == Key, !,
    values_of_run(Pairs, Key, Values, Rest).
values_of_run(Rest, _, [], Rest).

%! transpose_pairs(+Pairs, -Transposed)
%  Swaps each key with its value, and sorts by the new keys.
transpose_pairs(Pairs, Transposed) :-
    unzip(Pairs, Keys, Values),
    pairs_keys_values(Swapped, Values, Keys),
    keysort(Swapped, Transposed).

%! map_list_to_pairs(:KeyOf, +List, -Pairs)
%  Gives each element the key that call(KeyOf, Element, Key) finds.
map_list_to_pairs(KeyOf, List, Pairs) :-
    maplist(KeyOf, List, Keys),
    pairs_keys_values(Pairs, Keys, List).
