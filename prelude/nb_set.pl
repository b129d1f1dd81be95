% Sets that backtracking does not shrink: nb_set(Slots, Size), a hash table with open addressing.
% A slot is unbound, or Hash-Key.

%! empty_nb_set(-Set)
%  Set is a new set, to which add_nb_set/2 adds for good.
empty_nb_set(Set) :- functor(Slots, slots, 8), duplicate_term(nb_set(Slots, 0), Set).

%! add_nb_set(@Key, +Set)
%! add_nb_set(@Key, +Set, ?IsNew)
%  Adds a copy of Key, unless Set has a variant. With IsNew false, it only looks.
%  ?- empty_nb_set(_S), add_nb_set(a, _S), add_nb_set(a, _S, IsNew).
%  IsNew = false.
add_nb_set(Key, Set) :- add_nb_set(Key, Set, _).

add_nb_set(Key, Set, IsNew) :-
    Set = nb_set(Slots, Size),
    '$variant_hash'(Key, Hash),
    functor(Slots, _, Capacity),
    slot_for(Hash, Hash-Key, Slots, Capacity, Place, Slot),
    (   nonvar(Slot)
    ->  IsNew = false
    ;   IsNew = true,
        nb_setarg(Place, Slots, Hash-Key),
        Larger is Size + 1,
        nb_setarg(2, Set, Larger),
        ( 2 * Larger > Capacity -> grow_slots(Set, Slots, Capacity) ; true )
    ).

slot_for(Probe, Entry, Slots, Capacity, Place, Slot) :-
    Here is Probe mod Capacity + 1,
    arg(Here, Slots, Found),
    (   nonvar(Found), \+ same_entry(Found, Entry)
    ->  slot_for(Here, Entry, Slots, Capacity, Place, Slot)
    ;   Place = Here, Slot = Found
    ).

same_entry(Hash-A, Hash-B) :- A =@= B.

grow_slots(Set, Slots, Capacity) :-
    Larger is 4 * Capacity,
    functor(New, slots, Larger),
    move_slots(Capacity, Slots, New, Larger),
    nb_setarg(1, Set, New).

move_slots(0, _, _, _) :- !.
move_slots(Place, Old, New, Capacity) :-
    arg(Place, Old, Entry),
    ( var(Entry) -> true ; Entry = Hash-_, slot_for(Hash, Entry, New, Capacity, _, Entry) ),
    Before is Place - 1,
    move_slots(Before, Old, New, Capacity).

%! size_nb_set(+Set, -Size)
%  Set has Size keys.
size_nb_set(nb_set(_, Size), Size).

%! nb_set_to_list(+Set, -Keys)
%! gen_nb_set(+Set, ?Key)
%  The keys of Set in the standard order, as a list or on backtracking.
nb_set_to_list(nb_set(Slots, _), Keys) :-
    findall(Key, ( arg(_, Slots, Entry), nonvar(Entry), Entry = _-Key ), Found),
    sort(Found, Keys).

gen_nb_set(Set, Key) :- nb_set_to_list(Set, Keys), member(Key, Keys).
