% Constraints on lists of variables.

%! all_different(+Variables)
%  No two are equal. A variable's value is taken from the others once it is known.
all_different(Variables) :- '$fd_global'(different, [_|all_different(Variables)], Variables, []).

%! all_distinct(+Variables)
%  The same, but it also takes away each value that no way of giving all a different one uses.
%  ?- use_module(library(clpfd)).
%  true.
%  ?- [X, Y] ins 1..2, Z in 1..3, all_distinct([X, Y, Z]), X = 1.
%  X = 1,
%  Y = 2,
%  Z = 3.
all_distinct(Variables) :- distinct_as([_|all_distinct(Variables)], Variables).

distinct_as(Shown, Variables) :-
    '$fd_global'(different, Shown, Variables, []),
    '$fd_global'(distinct, Shown, Variables, []).

%! sum(+Variables, +Comparison, ?Expression)
%  The sum of Variables stands to Expression as Comparison, such as #=, says.
sum(Variables, Comparison, Expression) :-
    must_be(list, Variables),
    same_length(Variables, Ones),
    maplist(=(1), Ones),
    scalar_product(Ones, Variables, Comparison, Expression).

%! scalar_product(+Integers, +Variables, +Comparison, ?Expression)
%  The same for the sum of each integer times its variable.
scalar_product(Integers, Variables, Comparison, Expression) :-
    must_be(list(integer), Integers),
    must_be(list, Variables),
    expect_comparison(Comparison),
    foldl(clpfd:add_product, Integers, Variables, 0, Sum),
    '$fd_compare'(Comparison, Sum, Expression, 1).

add_product(Integer, Variable, Sum, Sum + Integer * Variable).

expect_comparison(Name) :-
    must_be(atom, Name),
    ( '$is_comparison'(Name) -> true ; domain_error(scalar_product_relation, Name) ).

%! element(?Index, +Variables, ?Element)
%  Element is at Index in Variables, counting from 1.
element(Index, Variables, Element) :-
    '$fd_global'(element, [_|element(Index, Variables, Element)], Variables, [Index, Element]).

%! tuples_in(+Tuples, +Rows)
%  Each tuple, a list of variables, is one of Rows, which are lists of integers.
tuples_in(Tuples, Rows) :-
    must_be(list(list), Tuples),
    must_be(list(list(integer)), Rows),
    (   member(Row, Rows), member(Value, Row), abs(Value) >= max_tagged_integer
    ->  '$reify'(tuples_in(Tuples, Rows), 1), maplist(clpfd:in_columns(Rows), Tuples)
    ;   maplist(clpfd:tuple_in(Rows), Tuples)
    ).

in_columns(Rows, Tuple) :-
    include(same_length(Tuple), Rows, Fitting),
    transpose(Fitting, Columns),
    maplist(clpfd:in_column, Tuple, Columns).

in_column(Variable, [First|Others]) :-
    foldl(clpfd:or_value, Others, First, Domain),
    Variable in Domain.

tuple_in(Rows, Tuple) :-
    convlist(clpfd:row_term(Tuple), Rows, Terms),
    Table =.. [rows|Terms],
    '$fd_global'(table, [_|tuples_in([Tuple], Rows)], Tuple, [Table]).

row_term(Tuple, Row, Term) :- same_length(Tuple, Row), Term =.. [row|Row].

%! global_cardinality(+Variables, +Counts)
%! global_cardinality(+Variables, +Counts, +Options)
%  Counts has a Value-Count for each value that Variables may take, and so many take it. The option
%  cost(Cost, Matrix) sums, for each variable, what its row of Matrix has for its value.
global_cardinality(Variables, Counts) :- global_cardinality(Variables, Counts, []).

global_cardinality(Variables, Counts, Options) :-
    must_be(list(pair), Counts),
    pairs_keys_values(Counts, Values, Numbers),
    must_be(list(integer), Values),
    ( is_set(Values) -> true ; domain_error(gcc_unique_key_pairs, Counts) ),
    foldl(clpfd:or_value, Values, 1..0, Domain),
    Variables ins Domain,
    maplist(clpfd:occurrences(Variables), Values, Numbers),
    length(Variables, Length),
    sum(Numbers, #=, Length),
    maplist(clpfd:cardinality_option(Variables, Values), Options).

or_value(Value, Domain, Domain \/ Value).

occurrences(Variables, Value, Count) :-
    maplist(clpfd:has_value(Value), Variables, Truths),
    sum(Truths, #=, Count).

has_value(Value, Variable, Truth) :- '$reify'(Variable #= Value, Truth).

cardinality_option(Variables, Values, Option) :-
    (   Option == consistency(value) -> true
    ;   nonvar(Option), Option = cost(Cost, Matrix)
    ->  maplist(clpfd:cost_of(Values), Variables, Matrix, Costs), sum(Costs, #=, Cost)
    ;   domain_error(global_cardinality_option, Option)
    ).

cost_of(Values, Variable, Row, Cost) :- element(N, Values, Variable), element(N, Row, Cost).

%! circuit(+Successors)
%  Going from each position, counted from 1, to the one that it holds passes through all of them.
circuit([]) :- !.
circuit(Successors) :-
    must_be(list, Successors),
    length(Successors, Count),
    Successors ins 1..Count,
    Shown = [_|circuit(Successors)],
    distinct_as(Shown, Successors),
    '$fd_global'(circuit, Shown, Successors, []).

%! chain(+Variables, +Comparison)
%  Each variable stands to the next as Comparison, such as #<, says.
chain(Variables, Comparison) :-
    must_be(list, Variables),
    expect_comparison(Comparison),
    ( Variables = [First|Rest] -> foldl(clpfd:link(Comparison), Rest, First, _) ; true ).

link(Comparison, Next, Before, Next) :- '$fd_compare'(Comparison, Before, Next, 1).

%! lex_chain(+Lists)
%  The lists, which have one length, are in dictionary order. Neighbours may be equal.
lex_chain(Lists) :-
    must_be(list(list), Lists),
    ( Lists = [First|Rest] -> foldl(clpfd:not_after, Rest, First, _) ; true ).

not_after(Next, Before, Next) :- foldl(clpfd:ordered_while_equal, Before, Next, 1, _).

ordered_while_equal(A, B, AreEqual, StayEqual) :-
    '$reify'(AreEqual #==> A #=< B, 1),
    '$reify'(AreEqual #/\ A #= B, StayEqual).

%! serialized(+Starts, +Durations)
%  Tasks with these starts and durations do not overlap.
serialized(Starts, Durations) :-
    must_be(list(integer), Durations),
    pairs_keys_values(Tasks, Starts, Durations),
    each_pair(Tasks, clpfd:apart).

apart(A-Long, B-Wide) :- A + Long #=< B #\/ B + Wide #=< A.

%! disjoint2(+Rectangles)
%  No two overlap. Each is a term with the arguments X, Width, Y and Height.
disjoint2(Rectangles) :- must_be(list, Rectangles), each_pair(Rectangles, clpfd:side_by_side).

side_by_side(A, B) :-
    A =.. [_, X1, W1, Y1, H1], B =.. [_, X2, W2, Y2, H2],
    X1 + W1 #=< X2 #\/ X2 + W2 #=< X1 #\/ Y1 + H1 #=< Y2 #\/ Y2 + H2 #=< Y1.

each_pair([], _).
each_pair([First|Rest], Goal) :- maplist(call(Goal, First), Rest), each_pair(Rest, Goal).

%! cumulative(+Tasks)
%! cumulative(+Tasks, +Options)
%  Each is task(Start, Duration, End, Use, Name). At no time do those that are running use more
%  than the option limit(Limit), which is 1 by default.
cumulative(Tasks) :- cumulative(Tasks, []).

cumulative(Tasks, Options) :-
    must_be(list, Tasks),
    option(limit(Limit), Options, 1),
    maplist(clpfd:starts_within(Tasks, Limit), Tasks).

starts_within(Tasks, Limit, task(Start, Duration, End, Use, _)) :-
    End #= Start + Duration, Duration #> 0, Use #>= 0,
    foldl(clpfd:add_use(Start), Tasks, 0, Total),
    Total #=< Limit.

add_use(Time, task(Start, _, End, Use, _), Others, Others + Use * IsRunning) :-
    IsRunning #<==> Start #=< Time #/\ Time #< End.

%! transpose(+Rows, ?Columns)
%  Columns has the first element of each row, then the second, and so on.
transpose(Rows, Columns) :-
    must_be(list, Rows),
    (   Rows = [First|_]
    ->  maplist(same_length(First), Rows), foldl(clpfd:column, First, Columns, Rows, _)
    ;   Columns = []
    ).

column(_, Column, Rows, Rests) :- maplist(clpfd:first_and_rest, Rows, Column, Rests).

first_and_rest([First|Rest], First, Rest).
