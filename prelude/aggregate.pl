% Summing up the answers of a goal. The loops are negations, which refuse an incomplete table.

%! aggregate_all(+Summary, :Goal, -Result)
%  Sums up all the answers of Goal. Summary is count, sum(X), max(X), min(X), max(X, Witness),
%  min(X, Witness), bag(X), set(X), or a compound term of these.
%  ?- aggregate_all(max(X), member(X, [1, 3, 2]), Max).
%  Max = 3.
aggregate_all(Summary, _, _) :- var(Summary), !, instantiation_error(Summary).
aggregate_all(count, Goal, Count) :- !, aggregate_all(sum(1), Goal, Count).
aggregate_all(count(_), Goal, Count) :- !, aggregate_all(sum(1), Goal, Count).
aggregate_all(sum(X), Goal, Sum) :- !,
    State = sum(_),
    nb_setarg(1, State, 0),
    \+ ( call(Goal), arg(1, State, Old), New is Old + X, nb_setarg(1, State, New), fail ),
    arg(1, State, Sum).
aggregate_all(max(X), Goal, Max) :- !, running_extreme(Goal, >, X-[], Max-_).
aggregate_all(min(X), Goal, Min) :- !, running_extreme(Goal, <, X-[], Min-_).
aggregate_all(max(X, W), Goal, Result) :- !,
    running_extreme(Goal, >, X-W, Max-Witness), Result = max(Max, Witness).
aggregate_all(min(X, W), Goal, Result) :- !,
    running_extreme(Goal, <, X-W, Min-Witness), Result = min(Min, Witness).
aggregate_all(Summary, Goal, Result) :-
    findall(Summary, Goal, Answers),
    summarise(Summary, Answers, Result).

% The best by value counts, unless some answer has none: then the best in the standard order does.
running_extreme(Goal, Order, Term-Witness, Result) :-
    duplicate_term(best(none, none, true), State),
    \+ (   call(Goal),
           keep_extreme(1, State, Order, Term, Witness),
           (   number(Term) -> keep_extreme(2, State, Order, Term, Witness)
           ;   arg(3, State, true), catch(Value is Term, error(_, _), fail)
           ->  keep_extreme(2, State, Order, Value, Witness)
           ;   nb_setarg(3, State, false)
           ),
           fail
       ),
    State = best(ByOrder, ByValue, AreValues),
    ( AreValues == true -> Result = ByValue ; Result = ByOrder ).

keep_extreme(Place, State, Order, Value, Witness) :-
    arg(Place, State, Best),
    (   Best = Kept-_, compare(Found, Value, Kept), Found \== Order
    ->  true
    ;   nb_setarg(Place, State, Value-Witness)
    ).

%! aggregate_all(+Summary, ?Key, :Goal, -Result)
%  As aggregate_all/3, over the answers that differ in Key.
aggregate_all(Summary, Key, Goal, Result) :-
    findall(Key-Summary, Goal, Pairs),
    sort(Pairs, Distinct),
    pairs_values(Distinct, Answers),
    summarise(Summary, Answers, Result).

%! aggregate(+Summary, :Goal, -Result)
%  As aggregate_all/3, but with a result for each binding of the free variables, as bagof/3 has.
aggregate(Summary, Goal, Result) :-
    bagof(Summary, Goal, Answers),
    summarise(Summary, Answers, Result).

%! aggregate(+Summary, ?Key, :Goal, -Result)
%  As aggregate/3, over the answers that differ in Key.
aggregate(Summary, Key, Goal, Result) :-
    setof(Key-Summary, Goal, Distinct),
    pairs_values(Distinct, Answers),
    summarise(Summary, Answers, Result).

% Each answer is an instance of the summary.
summarise(Summary, _, _) :- var(Summary), !, instantiation_error(Summary).
summarise(count, Answers, Count) :- !, length(Answers, Count).
summarise(count(_), Answers, Count) :- !, length(Answers, Count).
summarise(bag(_), Answers, Bag) :- !, arguments_at(Answers, 1, Bag).
summarise(set(_), Answers, Set) :- !, arguments_at(Answers, 1, Bag), sort(Bag, Set).
summarise(sum(_), Answers, Sum) :- !, arguments_at(Answers, 1, Bag), sum_list(Bag, Sum).
summarise(max(_), Answers, Max) :- !, extreme(Answers, >, Max, _).
summarise(min(_), Answers, Min) :- !, extreme(Answers, <, Min, _).
summarise(max(_, _), Answers, max(Max, Witness)) :- !,
    extreme(Answers, >, Max, max(_, Witness)).
summarise(min(_, _), Answers, min(Min, Witness)) :- !,
    extreme(Answers, <, Min, min(_, Witness)).
summarise(Summary, Answers, Result) :-
    ( compound(Summary) -> true ; type_error(aggregate_template, Summary) ),
    Summary =.. [Name|Parts],
    summarise_parts(Parts, 1, Answers, Results),
    Result =.. [Name|Results].

summarise_parts([], _, _, []).
summarise_parts([Part|Parts], N, Answers, [Result|Results]) :-
    arguments_at(Answers, N, Column),
    summarise(Part, Column, Result),
    Next is N + 1,
    summarise_parts(Parts, Next, Answers, Results).

arguments_at([], _, []).
arguments_at([Term|Terms], N, [Argument|Arguments]) :-
    arg(N, Term, Argument),
    arguments_at(Terms, N, Arguments).

extreme(Answers, Order, Value, Answer) :-
    Each = '$library':( member(One, Answers), arg(1, One, Term) ),
    running_extreme(Each, Order, Term-One, Value-Answer).

%! foreach(:Generator, :Goal)
%  Proves the conjunction of the instances of Goal that the answers of Generator make.
foreach(Generator, Goal) :-
    term_variables(Generator, Own),
    term_variables(Own-Goal, All),
    append(Own, Shared, All),
    findall(Shared-Goal, Generator, Instances),
    prove_instances(Instances, Shared).

prove_instances([], _).
prove_instances([Shared-Goal|Instances], Shared) :- call(Goal), prove_instances(Instances, Shared).

%! distinct(:Goal)
%! distinct(?Witness, :Goal)
%  The answers of Goal, without those in which Witness, or all of Goal, repeats an earlier one.
distinct(Goal) :- distinct(Goal, Goal).

distinct(Witness, Goal) :- empty_nb_set(Seen), counted(Goal), add_nb_set(Witness, Seen, true).

%! offset(+Count, :Goal)
%  The answers of Goal after the first Count.
offset(Count, Goal) :- call_nth(Goal, Nth), Nth > Count.

%! order_by(+Orders, :Goal)
%  The answers of Goal, sorted by a list of asc(Key) and desc(Key).
order_by(Orders, Goal) :-
    must_be(list, Orders),
    Keys =.. [keys, Goal|Orders],
    findall(Keys, Goal, Answers),
    sort_by_orders(Orders, 2, Answers, Sorted),
    member(Keys, Sorted).

sort_by_orders([], _, Answers, Answers).
sort_by_orders([Order|Orders], N, Answers, Sorted) :-
    must_be(oneof([asc(_), desc(_)]), Order),
    Next is N + 1,
    sort_by_orders(Orders, Next, Answers, ByLaterKeys),
    ( Order = asc(_) -> sort(N, @=<, ByLaterKeys, Sorted) ; sort(N, @>=, ByLaterKeys, Sorted) ).
