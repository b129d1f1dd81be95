% Lists. Helpers take the list first, so that indexing leaves no choicepoint at its end.

%! member(?Element, ?List)
%  Element is in List.
%  ?- member(X, [a, b]).
%  X = a.
member(Element, [First|Rest]) :- member_(Rest, Element, First).

member_(_, Element, Element).
member_([Next|Rest], Element, _) :- member_(Rest, Element, Next).

%! append(?Front, ?Back, ?List)
%  List is Front followed by Back.
%  ?- append([a], [b, c], L).
%  L = [a, b, c].
append([], Back, Back).
append([X|Front], Back, [X|List]) :- append(Front, Back, List).

%! append(+Lists, ?List)
%  List is all of Lists, one after another.
append(Lists, List) :- must_be(list, Lists), append_all(Lists, List).

append_all([], []).
append_all([Front|Lists], List) :- append(Front, Back, List), append_all(Lists, Back).

%! prefix(?Prefix, ?List)
%  List starts with Prefix.
prefix(Prefix, List) :- append(Prefix, _, List).

%! select(?Element, ?List, ?Rest)
%  Rest is List without one occurrence of Element.
select(Element, [First|List], Rest) :- select_(List, First, Element, Rest).

select_(List, Element, Element, List).
select_([Next|List], Kept, Element, [Kept|Rest]) :- select_(List, Next, Element, Rest).

%! selectchk(?Element, +List, -Rest)
%  Rest is List without the first element that unifies with Element.
selectchk(Element, List, Rest) :- select(Element, List, Found), !, Rest = Found.

%! select(?Old, ?List, ?New, ?Changed)
%  Changed is List with New in place of one occurrence of Old.
select(Old, [Old|List], New, [New|List]).
select(Old, [X|List], New, [X|Changed]) :- select(Old, List, New, Changed).

%! selectchk(?Old, ?List, ?New, ?Changed)
%  The first answer of select/4.
selectchk(Old, List, New, Changed) :- select(Old, List, New, Changed), !.

%! nextto(?X, ?Y, ?List)
%  Y comes straight after X in List.
nextto(X, Y, [X, Y|_]).
nextto(X, Y, [_|List]) :- nextto(X, Y, List).

%! delete(+List, @Element, -Rest)
%  Rest is List without all that would unify with Element. Nothing is bound.
%  ?- delete([a, b, a], a, L).
%  L = [b].
delete([], _, []).
delete([X|List], Element, Rest) :-
    ( X \= Element -> Rest = [X|Others] ; Rest = Others ),
    delete(List, Element, Others).

%! nth0(?Index, ?List, ?Element)
%  Element is at Index in List, counting from 0.
nth0(Index, List, Element) :- nth(Index, 0, List, Element).

%! nth1(?Index, ?List, ?Element)
%  Element is at Index in List, counting from 1.
%  ?- nth1(2, [a, b, c], X).
%  X = b.
nth1(Index, List, Element) :- nth(Index, 1, List, Element).

nth(Index, Base, List, Element) :-
    (   var(Index)
    ->  List = [First|Rest], each_index(Rest, First, Element, Base, Index)
    ;   offset(Index, Base, Skip), element_at(Skip, List, Element)
    ).

offset(Index, Base, Skip) :-
    ( integer(Index) -> true ; type_error(integer, Index) ),
    Skip is Index - Base,
    Skip >= 0.

each_index(_, Element, Element, Index, Index).
each_index([Next|Rest], _, Element, Here, Index) :-
    There is Here + 1,
    each_index(Rest, Next, Element, There, Index).

element_at(Skip, [First|Rest], Element) :-
    ( Skip =:= 0 -> Element = First ; Left is Skip - 1, element_at(Left, Rest, Element) ).

%! nth0(?Index, ?List, ?Element, ?Rest)
%  As nth0/3, and Rest is List without that element.
nth0(Index, List, Element, Rest) :- nth(Index, 0, List, Element, Rest).

%! nth1(?Index, ?List, ?Element, ?Rest)
%  As nth1/3, and Rest is List without that element.
nth1(Index, List, Element, Rest) :- nth(Index, 1, List, Element, Rest).

nth(Index, Base, List, Element, Rest) :-
    (   var(Index)
    ->  remove_each(List, Element, Rest, Base, Index)
    ;   offset(Index, Base, Skip), remove_at(Skip, List, Element, Rest)
    ).

remove_each([Element|Rest], Element, Rest, Index, Index).
remove_each([X|List], Element, [X|Rest], Here, Index) :-
    There is Here + 1,
    remove_each(List, Element, Rest, There, Index).

remove_at(0, List, Element, Rest) :- !, List = [Element|Rest].
remove_at(Skip, [X|List], Element, [X|Rest]) :-
    Left is Skip - 1,
    remove_at(Left, List, Element, Rest).

%! last(?List, ?Last)
%  Last is the last element of List.
last([First|Rest], Last) :- last_(Rest, First, Last).

last_([], Last, Last).
last_([Next|Rest], _, Last) :- last_(Rest, Next, Last).

%! same_length(?A, ?B)
%  The two lists are equally long.
same_length([], []).
same_length([_|A], [_|B]) :- same_length(A, B).

%! proper_length(@List, -Length)
%  List is a proper list of that length.
proper_length(List, Length) :- is_list(List), length(List, Length).

%! reverse(?List, ?Reversed)
%  Reversed has the elements of List in the opposite order.
%  ?- reverse([1, 2, 3], L).
%  L = [3, 2, 1].
reverse(List, Reversed) :- reverse_(List, Reversed, [], Reversed).

% The second argument ends the search when only Reversed is known.
reverse_([], [], Reversed, Reversed).
reverse_([X|List], [_|Bound], Seen, Reversed) :- reverse_(List, Bound, [X|Seen], Reversed).

%! permutation(?List, ?Permuted)
%  Permuted has the elements of List in some order.
permutation(List, Permuted) :- same_length(List, Permuted), permute(List, Permuted).

permute([], []).
permute([X|Xs], [First|Permuted]) :- select_(Xs, X, First, Rest), permute(Rest, Permuted).

%! flatten(+Nested, -Flat)
%  Flat has the elements of Nested and of the lists within it, at any depth.
%  ?- flatten([a, [b, [c]], []], L).
%  L = [a, b, c].
flatten(Nested, Flat) :- flatten_(Nested, Found, []), Flat = Found.

flatten_(Term, Flat, Tail) :-
    (   var(Term) -> Flat = [Term|Tail]
    ;   Term = [] -> Flat = Tail
    ;   Term = [First|Rest] -> flatten_(First, Flat, Middle), flatten_(Rest, Middle, Tail)
    ;   Flat = [Term|Tail]
    ).

%! clumped(+Items, -Counts)
%  Counts has a pair Item-Count for each run of identical items.
%  ?- clumped([a, a, b], L).
%  L = [a-2, b-1].
clumped([], []).
clumped([Item|Items], [Item-Count|Counts]) :-
    run_length(Items, Item, 1, Count, Rest),
    clumped(Rest, Counts).

run_length([Next|Items], Item, Seen, Count, Rest) :-
    Next == Item, !,
    More is Seen + 1,
    run_length(Items, Item, More, Count, Rest).
run_length(Rest, _, Count, Count, Rest).

%! subseq(?List, ?Chosen, ?Rest)
%  Chosen and Rest share out the elements of List, in order.
subseq([], [], []).
subseq([X|List], Chosen, [X|Rest]) :- subseq(List, Chosen, Rest).
subseq([X|List], [X|Chosen], Rest) :- subseq(List, Chosen, Rest).

%! max_member(-Max, +List)
%  Max is the last of List in the standard order.
max_member(Max, List) :- sort(0, @>=, List, [Max|_]).

%! min_member(-Min, +List)
%  Min is the first of List in the standard order.
min_member(Min, List) :- msort(List, [Min|_]).

%! max_member(:AtMost, -Max, +List)
%  Max is the greatest of List, where call(AtMost, A, B) says that A is at most B.
max_member(AtMost, Max, [First|Rest]) :- greatest(Rest, AtMost, First, Max).

greatest([], _, Max, Max).
greatest([X|Xs], AtMost, Best, Max) :-
    ( call(AtMost, X, Best) -> greatest(Xs, AtMost, Best, Max) ; greatest(Xs, AtMost, X, Max) ).

%! min_member(:AtMost, -Min, +List)
%  Min is the least of List, where call(AtMost, A, B) says that A is at most B.
min_member(AtMost, Min, [First|Rest]) :- least(Rest, AtMost, First, Min).

least([], _, Min, Min).
least([X|Xs], AtMost, Best, Min) :-
    ( call(AtMost, Best, X) -> least(Xs, AtMost, Best, Min) ; least(Xs, AtMost, X, Min) ).

%! sum_list(+Numbers, -Sum)
%  Sum is the sum of Numbers.
%  ?- sum_list([1, 2, 3], S).
%  S = 6.
sum_list(Numbers, Sum) :- sum_from(Numbers, 0, Sum).

%! sumlist(+Numbers, -Sum)
%  An older name for sum_list/2.
sumlist(Numbers, Sum) :- sum_from(Numbers, 0, Sum).

sum_from([], Sum, Sum).
sum_from([X|Xs], SoFar, Sum) :- Next is SoFar + X, sum_from(Xs, Next, Sum).

%! max_list(+Numbers, -Max)
%  Max is the greatest of Numbers. Fails if there are none.
max_list([X|Xs], Max) :- max_from(Xs, X, Max).

max_from([], Max, Max).
max_from([X|Xs], SoFar, Max) :- Next is max(SoFar, X), max_from(Xs, Next, Max).

%! min_list(+Numbers, -Min)
%  Min is the least of Numbers. Fails if there are none.
min_list([X|Xs], Min) :- min_from(Xs, X, Min).

min_from([], Min, Min).
min_from([X|Xs], SoFar, Min) :- Next is min(SoFar, X), min_from(Xs, Next, Min).

%! numlist(+Low, +High, -List)
%  List has the integers from Low to High.
%  ?- numlist(1, 3, L).
%  L = [1, 2, 3].
numlist(Low, High, List) :-
    must_be(integer, Low),
    must_be(integer, High),
    Low =< High,
    count_up(Low, High, List).

count_up(N, High, [N|Rest]) :-
    ( N =:= High -> Rest = [] ; Next is N + 1, count_up(Next, High, Rest) ).

%! is_set(@List)
%  List is a proper list in which no two elements are identical.
is_set(List) :- is_list(List), sort(List, Set), same_length(List, Set).

%! list_to_set(+List, -Set)
%  Set has the first occurrence of each element of List, compared with ==/2.
%  ?- list_to_set([b, a, b], S).
%  S = [b, a].
list_to_set(List, Set) :-
    must_be(list, List),
    with_positions(List, 1, Numbered),
    sort(1, @<, Numbered, Firsts),
    sort(2, @<, Firsts, InOrder),
    pairs_keys(InOrder, Set).

with_positions([], _, []).
with_positions([X|Xs], N, [X-N|Numbered]) :- Next is N + 1, with_positions(Xs, Next, Numbered).

%! intersection(+A, +B, -Both)
%  Both has the elements of A that unify with one of B.
intersection([], _, []).
intersection([X|A], B, Both) :-
    ( memberchk(X, B) -> Both = [X|Rest] ; Both = Rest ),
    intersection(A, B, Rest).

%! subtract(+A, +B, -Rest)
%  Rest has the elements of A that unify with none of B.
subtract(A, B, Rest) :- missing_from(A, B, Rest, []).

%! union(+A, +B, -Either)
%  Either has the elements of A that are not in B, and then B.
%  ?- union([a, b], [b, c], L).
%  L = [a, b, c].
union(A, B, Either) :- missing_from(A, B, Either, B).

missing_from([], _, Tail, Tail).
missing_from([X|A], B, Missing, Tail) :-
    ( memberchk(X, B) -> Missing = Rest ; Missing = [X|Rest] ),
    missing_from(A, B, Rest, Tail).

%! subset(+Part, +Whole)
%  Each element of Part unifies with one of Whole.
subset([], _) :- !.
subset([X|Part], Whole) :- memberchk(X, Whole), subset(Part, Whole).

%! predsort(:Compare, +List, -Sorted)
%  Sorts by call(Compare, Order, A, B). Of elements that compare as `=`, only the first stays.
%  ?- predsort(compare, [c, a, b, a], L).
%  L = [a, b, c].
predsort(Compare, List, Sorted) :-
    length(List, Length),
    sort_front(Length, Compare, List, [], Found), !,
    Sorted = Found.

sort_front(0, _, List, List, []) :- !.
sort_front(1, _, [X|Rest], Rest, [X]) :- !.
sort_front(Count, Compare, List, Rest, Sorted) :-
    Half is Count // 2,
    Others is Count - Half,
    sort_front(Half, Compare, List, Middle, Left),
    sort_front(Others, Compare, Middle, Rest, Right),
    merge_by(Left, Right, Compare, Sorted).

merge_by([], Right, _, Right) :- !.
merge_by(Left, [], _, Left) :- !.
merge_by([X|Left], [Y|Right], Compare, Merged) :-
    call(Compare, Order, X, Y), !,
    merge_step(Order, X, Left, Y, Right, Compare, Merged).

merge_step(<, X, Left, Y, Right, Compare, [X|Merged]) :- merge_by(Left, [Y|Right], Compare, Merged).
merge_step(=, X, Left, _, Right, Compare, Merged) :- merge_by([X|Left], Right, Compare, Merged).
merge_step(>, X, Left, Y, Right, Compare, [Y|Merged]) :- merge_by([X|Left], Right, Compare, Merged).
