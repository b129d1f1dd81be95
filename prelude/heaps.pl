% Priority queues, as pairing heaps: heap(Tree, Size). A tree is nil or t(Key, Priority, Trees).

%! empty_heap(?Heap)
%! singleton_heap(?Heap, ?Priority, ?Key)
%! is_heap(@Term)
%! heap_size(+Heap, -Size)
%  A heap with no keys, one with one key, the test for a heap, and its number of keys.
empty_heap(heap(nil, 0)).
singleton_heap(heap(t(Key, Priority, []), 1), Priority, Key).
is_heap(Term) :- subsumes_term(heap(_, _), Term), heap_size(Term, Size), integer(Size).
heap_size(heap(_, Size), Size).

%! add_to_heap(+Heap, +Priority, ?Key, -Larger)
%! merge_heaps(+A, +B, -Both)
%  Adds a key, or all those of another heap.
add_to_heap(heap(Tree, Size), Priority, Key, heap(Melded, More)) :-
    meld(Tree, t(Key, Priority, []), Melded),
    More is Size + 1.

merge_heaps(heap(A, M), heap(B, N), heap(Both, Size)) :- meld(A, B, Both), Size is M + N.

meld(nil, Tree, Tree).
meld(t(K, P, Below), Other, Tree) :-
    (   Other = t(OtherK, OtherP, OtherBelow)
    ->  (   P @< OtherP -> Tree = t(K, P, [Other|Below])
        ;   Tree = t(OtherK, OtherP, [t(K, P, Below)|OtherBelow])
        )
    ;   Tree = t(K, P, Below)
    ).

%! get_from_heap(+Heap, ?Priority, ?Key, -Smaller)
%! min_of_heap(+Heap, ?Priority, ?Key)
%! min_of_heap(+Heap, ?Priority, ?Key, ?SecondPriority, ?SecondKey)
%  The key whose priority is least in the standard order, which get_from_heap/4 takes out.
%  ?- list_to_heap([2-b, 1-a], _H), get_from_heap(_H, P, K, _).
%  P = 1,
%  K = a.
get_from_heap(heap(t(Key, Priority, Trees), Size), Priority, Key, heap(Rest, Fewer)) :-
    meld_in_pairs(Trees, Rest),
    Fewer is Size - 1.

meld_in_pairs([], nil).
meld_in_pairs([First|Trees], Tree) :-
    (   Trees = [Second|Others]
    ->  meld(First, Second, Pair), meld_in_pairs(Others, Rest), meld(Pair, Rest, Tree)
    ;   Tree = First
    ).

min_of_heap(heap(t(Key, Priority, _), _), Priority, Key).

min_of_heap(Heap, Priority, Key, SecondPriority, SecondKey) :-
    get_from_heap(Heap, Priority, Key, Rest),
    min_of_heap(Rest, SecondPriority, SecondKey).

%! delete_from_heap(+Heap, -Priority, +Key, -Smaller)
%  Takes Key out, wherever it is.
delete_from_heap(Heap, Priority, Key, Smaller) :-
    get_from_heap(Heap, Least, First, Rest),
    (   Least-First = Priority-Key
    ->  Smaller = Rest
    ;   delete_from_heap(Rest, Priority, Key, Others), add_to_heap(Others, Least, First, Smaller)
    ).

%! list_to_heap(+Pairs, -Heap)
%! heap_to_list(+Heap, -Pairs)
%  Between a heap and its Priority-Key pairs, which come out in order.
list_to_heap(Pairs, Heap) :- must_be(list, Pairs), heap_of_pairs(Pairs, heap(nil, 0), Heap).

heap_of_pairs([], Heap, Heap).
heap_of_pairs([Priority-Key|Pairs], Heap0, Heap) :-
    add_to_heap(Heap0, Priority, Key, Heap1),
    heap_of_pairs(Pairs, Heap1, Heap).

heap_to_list(Heap, Pairs) :-
    (   get_from_heap(Heap, Priority, Key, Rest)
    ->  Pairs = [Priority-Key|Others], heap_to_list(Rest, Others)
    ;   Pairs = []
    ).
