% Sets as lists in the standard order, without duplicates.

%! list_to_ord_set(+List, -Set)
%  Set is the ordered set of the elements of List.
list_to_ord_set(List, Set) :- sort(List, Set).

%! is_ordset(@Term)
%  Term is an ordered set.
is_ordset(Term) :- is_list(Term), sort(Term, Set), Set == Term.

%! ord_empty(?Set)
%  Set is empty.
ord_empty([]).

%! ord_seteq(+A, +B)
%  The sets are the same.
ord_seteq(A, B) :- A == B.

%! ord_memberchk(@Element, +Set)
%  Element is identical to a member of Set.
ord_memberchk(Element, [First|Rest]) :-
    ( Element @> First -> ord_memberchk(Element, Rest) ; Element == First ).

%! ord_add_element(+Set, +Element, -Larger)
%! ord_insert(+Set, +Element, -Larger)
%  Larger is Set with Element.
ord_add_element(Set, Element, Larger) :- ord_union(Set, [Element], Larger).
ord_insert(Set, Element, Larger) :- ord_union(Set, [Element], Larger).

%! ord_del_element(+Set, +Element, -Smaller)
%  Smaller is Set without Element.
ord_del_element(Set, Element, Smaller) :- ord_subtract(Set, [Element], Smaller).

%! ord_selectchk(+Element, +Set, -Smaller)
%  Element is in Set, and Smaller is the rest.
ord_selectchk(Element, Set, Smaller) :-
    ord_memberchk(Element, Set),
    ord_subtract(Set, [Element], Smaller).

%! ord_union(+A, +B, -Either)
%  Either has the members of A and those of B.
%  ?- ord_union([a, c], [b, c], S).
%  S = [a, b, c].
ord_union([], B, B).
ord_union([X|A], B, Either) :-
    (   B = [Y|Rest]
    ->  (   X @< Y -> Either = [X|More], ord_union(A, B, More)
        ;   X == Y -> Either = [X|More], ord_union(A, Rest, More)
        ;   Either = [Y|More], ord_union(Rest, [X|A], More)
        )
    ;   Either = [X|A]
    ).

%! ord_union(+Sets, -Union)
%  Union has the members of all the Sets.
ord_union(Sets, Union) :- append(Sets, All), sort(All, Union).

%! ord_union(+A, +B, -Either, -New)
%  As ord_union/3, and New has the members of B that A lacks.
ord_union(A, B, Either, New) :- ord_union(A, B, Either), ord_subtract(B, A, New).

%! ord_intersection(+A, +B, -Both)
%! ord_intersect(+A, +B, -Both)
%  Both has the members that A and B share.
ord_intersection(A, B, Both) :- split_by_set(A, B, Both, _).
ord_intersect(A, B, Both) :- split_by_set(A, B, Both, _).

%! ord_intersection(+A, +B, -Both, -OnlyB)
%  As ord_intersection/3, and OnlyB has the other members of B.
ord_intersection(A, B, Both, OnlyB) :- split_by_set(B, A, Both, OnlyB).

%! ord_intersection(+Sets, -Common)
%  Common has the members that all the Sets share.
ord_intersection([], []).
ord_intersection([First|Sets], Common) :- common_to(Sets, First, Common).

common_to([], Common, Common).
common_to([Set|Sets], SoFar, Common) :-
    split_by_set(SoFar, Set, Both, _),
    common_to(Sets, Both, Common).

%! ord_subtract(+A, +B, -OnlyA)
%  OnlyA has the members of A that B lacks.
ord_subtract(A, B, OnlyA) :- split_by_set(A, B, _, OnlyA).

split_by_set([], _, [], []).
split_by_set([X|A], B, Inside, Outside) :-
    (   B = [Y|Rest]
    ->  (   X @< Y -> Outside = [X|More], split_by_set(A, B, Inside, More)
        ;   X == Y -> Inside = [X|More], split_by_set(A, Rest, More, Outside)
        ;   split_by_set([X|A], Rest, Inside, Outside)
        )
    ;   Inside = [], Outside = [X|A]
    ).

%! ord_symdiff(+A, +B, -Difference)
%  Difference has the members of just one of the sets.
ord_symdiff(A, B, Difference) :-
    ord_subtract(A, B, OnlyA),
    ord_subtract(B, A, OnlyB),
    ord_union(OnlyA, OnlyB, Difference).

%! ord_subset(+Part, +Whole)
%  Every member of Part is in Whole.
ord_subset(Part, Whole) :- split_by_set(Part, Whole, _, []).

%! ord_disjoint(+A, +B)
%  The sets share no member.
ord_disjoint(A, B) :- split_by_set(A, B, [], _).

%! ord_intersect(+A, +B)
%  The sets share a member.
ord_intersect(A, B) :- \+ ord_disjoint(A, B).
