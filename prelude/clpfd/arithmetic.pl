% Constraints on integers: comparisons, domains, and their truth. The solver is in src/builtins/fd.

%! #=(?Left, ?Right)
%! #\=(?Left, ?Right)
%! #<(?Left, ?Right)
%! #>(?Left, ?Right)
%! #=<(?Left, ?Right)
%! #>=(?Left, ?Right)
%  The two expressions over integers compare so, whenever their variables come to be known. They
%  are made with + - * // div mod rem ^ min max and abs.
%  ?- use_module(library(clpfd)).
%  true.
%  ?- 7 #= X + 3, Y #> X, Y #< 7.
%  X = 4,
%  Y in 5..6.
A #= B :- '$fd_compare'(#=, A, B, 1).
A #\= B :- '$fd_compare'(#\=, A, B, 1).
A #< B :- '$fd_compare'(#<, A, B, 1).
A #> B :- '$fd_compare'(#>, A, B, 1).
A #=< B :- '$fd_compare'(#=<, A, B, 1).
A #>= B :- '$fd_compare'(#>=, A, B, 1).

%! in(?Variable, +Domain)
%! ins(+Variables, +Domain)
%  Each variable is in Domain: an integer, Low..High or A \/ B. Low may be inf, and High sup.
Variable in Domain :- membership([Variable], Domain, 1).
Variables ins Domain :- membership(Variables, Domain, 1).

membership(Variables, Domain, Truth) :-
    '$fd_in'(Variables, Domain, Truth, IsPosted),
    ( IsPosted == true -> true ; maplist(clpfd:wide_membership(Domain, Truth), Variables) ).

% The truth of a domain with a big bound is that of its comparisons.
wide_membership(Low..sup, Truth, X) :- !, ( Low == inf -> Truth = 1 ; reify(X #>= Low, Truth) ).
wide_membership(inf..High, Truth, X) :- !, reify(X #=< High, Truth).
wide_membership(Low..High, Truth, X) :- !, reify(X #>= Low #/\ X #=< High, Truth).
wide_membership(A \/ B, Truth, X) :- !, reify(X in A #\/ X in B, Truth).
wide_membership(Value, Truth, X) :- reify(X #= Value, Truth).

%! #<==>(?P, ?Q)
%! #==>(?P, ?Q)
%! #<==(?P, ?Q)
%! #/\(?P, ?Q)
%! #\/(?P, ?Q)
%! #\(?P, ?Q)
%! #\(?P)
%  Equivalence, implication each way, and, or, exclusive or, and not. P and Q are comparisons,
%  in/2, tuples_in/2, these connectives, or truth values: 0, 1 or a variable.
%  ?- use_module(library(clpfd)).
%  true.
%  ?- X #> 3 #<==> Truth, X = 5.
%  X = 5,
%  Truth = 1.
P #<==> Q :- reify(P, Truth), reify(Q, Truth).
P #==> Q :- reify(P #==> Q, 1).
P #<== Q :- reify(Q #==> P, 1).
P #/\ Q :- reify(P, 1), reify(Q, 1).
P #\/ Q :- ( values_of(P #\/ Q, X, Domain) -> X in Domain ; reify(P #\/ Q, 1) ).
P #\ Q :- reify(P #\ Q, 1).
#\ P :- reify(P, 0).

% A disjunction of values for one variable is a domain.
values_of(Formula, X, Domain) :-
    nonvar(Formula),
    (   Formula = (P #\/ Q)
    ->  values_of(P, X, A), values_of(Q, Y, B), X == Y, Domain = A \/ B
    ;   ( Formula = (X #= Domain) ; Formula = (Domain #= X) ), var(X), integer(Domain)
    ->  true
    ).

%! '$reify'(?Formula, ?Truth)
%  For the other files of the library.
'$reify'(Formula, Truth) :- reify(Formula, Truth).

reify(Formula, Truth) :-
    '$fd_bound'(Truth, 0, 1),
    (   var(Formula) -> Formula = Truth
    ;   integer(Formula), Formula >= 0, Formula =< 1 -> Formula = Truth
    ;   connective(Formula, Parts, Truths, Comparison)
    ->  maplist(clpfd:reify, Parts, Truths), reify(Comparison, Truth)
    ;   Formula = (X in Domain) -> membership([X], Domain, Truth)
    ;   Formula =.. [Name, A, B], is_comparison(Name) -> reify_comparison(Name, A, B, Truth)
    ;   domain_error(clpfd_reifiable_expression, Formula)
    ).

connective(#(P), [P], [A], A #= 1).
connective(#\ P, [P], [A], A #= 0).
connective(P #/\ Q, [P, Q], [A, B], A + B #>= 2).
connective(P #\/ Q, [P, Q], [A, B], A + B #>= 1).
connective(P #\ Q, [P, Q], [A, B], A #\= B).
connective(P #<==> Q, [P, Q], [A, B], A #= B).
connective(P #==> Q, [P, Q], [A, B], A #=< B).
connective(P #<== Q, [P, Q], [A, B], A #>= B).
connective(tuples_in(Tuples, Rows), Formulas, Truths, Sum #= Count) :-
    must_be(list(list(integer)), Rows),
    length(Tuples, Count),
    maplist(clpfd:is_some_row(Rows), Tuples, Formulas),
    same_length(Tuples, Truths),
    foldl(clpfd:join(+), Truths, 0, Sum).

is_some_row(Rows, Tuple, Formula) :- foldl(clpfd:or_is_row(Tuple), Rows, 0, Formula).

or_is_row(Tuple, Row, Others, Others #\/ All) :-
    ( foldl(clpfd:and_is_equal, Tuple, Row, 1, All) -> true ; All = 0 ).

and_is_equal(X, Value, Others, Others #/\ X #= Value).

join(Operator, Right, Left, Term) :- Term =.. [Operator, Left, Right].

%! '$is_comparison'(+Name)
%  For the other files of the library.
'$is_comparison'(Name) :- is_comparison(Name).

is_comparison(Name) :- memberchk(Name, [#=, #\=, #<, #>, #=<, #>=]).

% A comparison is false where a side has no value, as in a division by zero.
reify_comparison(Name, A, B, Truth) :-
    must_be(acyclic, A-B),
    total(A-B, TotalA-TotalB, 1, Defined),
    (   Defined == 1
    ->  '$fd_compare'(Name, A, B, Truth)
    ;   '$fd_bound'(Holds, 0, 1),
        '$fd_compare'(Name, TotalA, TotalB, Holds),
        reify(Defined #/\ Holds, Truth)
    ).

% total(+Expression, -Total, +Formula0, -Formula): Total always has a value, which is that of
% Expression where the formula holds.
total(Expression, Total, Formula0, Formula) :-
    (   compound(Expression)
    ->  Expression =.. [Name|Parts],
        foldl(clpfd:total, Parts, Totals, Formula0, Formula1),
        (   Totals = [X, Y], stand_in(Name, X, Y, Condition, Truth, Safe)
        ->  reify(Condition, Truth),
            Operand #= Safe,
            Total =.. [Name, X, Operand], Formula = (Formula1 #/\ Truth)
        ;   Total =.. [Name|Totals], Formula = Formula1
        )
    ;   Total = Expression, Formula = Formula0
    ).

stand_in(^, X, Y, Y #>= 0 #\/ abs(X) #= 1, Truth, Y * Truth) :- \+ ( integer(Y), Y >= 0 ).
stand_in(Name, _, Y, Y #\= 0, Truth, Y + 1 - Truth) :-
    memberchk(Name, [//, div, mod, rem]), \+ ( integer(Y), Y =\= 0 ).

%! zcompare(?Order, ?A, ?B)
%  As compare/3, on integers that need not be known yet.
zcompare(Order, A, B) :-
    (   integer(A), integer(B) -> compare(Order, A, B)
    ;   nonvar(Order) -> ordered(Order, A, B)
    ;   Sign #= max(-1, min(1, A - B)),
        freeze(Sign, compare(Order, Sign, 0)),
        freeze(Order, clpfd:ordered(Order, A, B))
    ).

ordered(<, A, B) :- A #< B.
ordered(=, A, B) :- A #= B.
ordered(>, A, B) :- A #> B.

%! fd_var(@Term)
%  Term is a variable with a domain.
fd_var(Term) :- get_attr(Term, clpfd, _).

%! fd_inf(+Variable, -Least)
%! fd_sup(+Variable, -Most)
%! fd_size(+Variable, -Size)
%! fd_dom(+Variable, -Domain)
%! fd_degree(+Variable, -Count)
%  The bounds of a variable's domain, its size, the domain itself, and the number of constraints
%  that wait on the variable. What has no end is inf or sup.
fd_inf(X, Least) :- ( is_known(X) -> Least = X ; '$fd_bounds'(X, Least, _) ).
fd_sup(X, Most) :- ( is_known(X) -> Most = X ; '$fd_bounds'(X, _, Most) ).
fd_size(X, Size) :- ( is_known(X) -> Size = 1 ; '$fd_describe'(X, _, Size, _) ).
fd_dom(X, Domain) :- ( is_known(X) -> Domain = X..X ; '$fd_describe'(X, Domain, _, _) ).
fd_degree(X, Count) :- ( is_known(X) -> Count = 0 ; '$fd_describe'(X, _, _, Count) ).

is_known(X) :- nonvar(X), must_be(integer, X).

%! '$fd_residue'(+Variable, -Goals, ?Tail)
%  The constraints that an answer shows. They name their module where it is not imported.
'$fd_residue'(Variable, Goals, Tail) :-
    '$fd_goals'(Variable, Own, []),
    (   predicate_property(user:(_ #= _), imported_from(clpfd))
    ->  append(Own, Tail, Goals)
    ;   foldl(clpfd:with_module, Own, Goals, Tail)
    ).

with_module(Goal, [clpfd:Goal|Goals], Goals).
