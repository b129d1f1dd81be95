% Small predicates on terms, numbers and options.

%! divmod(+Dividend, +Divisor, -Quotient, -Remainder)
%  Quotient is Dividend div Divisor, and Remainder is Dividend mod Divisor.
divmod(Dividend, Divisor, Quotient, Remainder) :-
    Quotient is Dividend div Divisor,
    Remainder is Dividend mod Divisor.

%! abs(+Number, -Absolute)
%  Absolute is abs(Number).
abs(Number, Absolute) :- Absolute is abs(Number).

%! truncate(+Number, -Integer)
%  Integer is truncate(Number).
truncate(Number, Integer) :- Integer is truncate(Number).

%! compound_name_arguments(?Compound, ?Name, ?Arguments)
%  As =../2, for compound terms only.
compound_name_arguments(Compound, Name, Arguments) :-
    Compound =.. [Name|Arguments],
    must_be(compound, Compound).

%! compound_name_arity(?Compound, ?Name, ?Arity)
%  As functor/3, for compound terms only.
compound_name_arity(Compound, Name, Arity) :-
    functor(Compound, Name, Arity), must_be(compound, Compound).

%! term_variables(@Term, -Variables, ?Tail)
%  As term_variables/2, with Tail at the end of the list.
term_variables(Term, Variables, Tail) :- term_variables(Term, List), append(List, Tail, Variables).

%! variant(@A, @B)
%  An older name for =@=/2.
variant(A, B) :- A =@= B.

%! subsumes_chk(@General, @Specific)
%  An older name for subsumes_term/2.
subsumes_chk(General, Specific) :- subsumes_term(General, Specific).

%! sub_term(?Part, +Term)
%  Part is Term, or is within it at any depth.
sub_term(Term, Term).
sub_term(Part, Term) :-
    compound(Term), Term =.. [_|Arguments], member(Argument, Arguments), sub_term(Part, Argument).

%! option(?Option, +Options)
%  Options has Option, as Name(Value) or Name = Value.
option(Option, Options) :- find_option(Option, Options, Found), Option = Found.

%! option(?Option, +Options, +Default)
%  As option/2, but the value is Default if Options has none.
option(Option, Options, Default) :-
    ( find_option(Option, Options, Found) -> Option = Found ; arg(1, Option, Default) ).

find_option(Option, Options, Found) :-
    functor(Option, Name, Arity),
    functor(Found, Name, Arity),
    ( memberchk(Found, Options) -> true ; arg(1, Found, Value), memberchk(Name = Value, Options) ).

%! comma_list(?Conjunction, ?List)
%  List has the terms of a conjunction.
%  ?- comma_list((a, b, c), L).
%  L = [a, b, c].
comma_list(Conjunction, List) :- operator_list(',', Conjunction, List).

%! semicolon_list(?Disjunction, ?List)
%  List has the terms of a disjunction.
semicolon_list(Disjunction, List) :- operator_list(;, Disjunction, List).

operator_list(Operator, Term, List) :-
    (   var(Term), is_list(List)
    ->  List = [First|Rest], join_operands(Rest, First, Operator, Term)
    ;   operands(Operator, Term, List, [])
    ).

join_operands([], Last, _, Last).
join_operands([Next|Rest], First, Operator, Term) :-
    Term =.. [Operator, First, Others],
    join_operands(Rest, Next, Operator, Others).

operands(Operator, Term, List, Tail) :-
    (   compound(Term), Term =.. [Operator, A, B]
    ->  operands(Operator, A, List, Middle), operands(Operator, B, Middle, Tail)
    ;   List = [Term|Tail]
    ).

%! select_option(?Option, +Options, -Rest)
%! select_option(?Option, +Options, -Rest, +Default)
%! merge_options(+New, +Old, -Merged)
%  As option/2,3, with the other options, and those of New with the rest of Old.
select_option(Option, Options, Rest) :-
    find_option(Option, Options, Found),
    ( selectchk(Found, Options, Rest) -> true ; Found =.. [N, V], selectchk(N = V, Options, Rest) ),
    Option = Found.

select_option(Option, Options, Rest, Default) :-
    (   \+ find_option(Option, Options, _)
    ->  arg(1, Option, Default), Rest = Options
    ;   select_option(Option, Options, Rest)
    ).

merge_options(New, Old, Merged) :-
    exclude('$library':is_overridden(New), Old, Kept),
    append(New, Kept, All),
    msort(All, Merged).

is_overridden(Options, Option) :- \+ \+ find_option(Option, Options, _).

%! contains_term(+Part, +Term)
%! contains_var(+Part, +Term)
%! free_of_term(+Part, +Term)
%! free_of_var(+Part, +Term)
%! occurrences_of_term(@Part, @Term, -Count)
%! occurrences_of_var(@Part, @Term, -Count)
%  Whether, or how often, a part of Term unifies with Part, or for `var` is identical to it.
contains_term(Part, Term) :- once(sub_term(Part, Term)).
contains_var(Part, Term) :- \+ free_of_var(Part, Term).
free_of_term(Part, Term) :- \+ sub_term(Part, Term).
free_of_var(Part, Term) :- \+ ( sub_term(Own, Term), Own == Part ).
occurrences_of_term(Part, Term, Count) :- findall(x, sub_term(Part, Term), Xs), length(Xs, Count).
occurrences_of_var(Part, Term, Count) :-
    findall(x, ( sub_term(Own, Term), Own == Part ), Xs), length(Xs, Count).

%! mapargs(:Goal, ?Term, ?Mapped)
%  The terms have one name, and call(Goal, A, B) holds of each pair of their arguments.
mapargs(Goal, Term, Mapped) :-
    ( nonvar(Term) -> functor(Term, Name, Arity) ; functor(Mapped, Name, Arity) ),
    length(As, Arity), length(Bs, Arity),
    Term =.. [Name|As], Mapped =.. [Name|Bs],
    maplist(Goal, As, Bs).

%! pi_head(?Indicator, ?Head)
%  Head is the most general goal of Name/Arity.
pi_head(Indicator, Head) :-
    (   nonvar(Indicator), Indicator = Name//Shown
    ->  Arity is Shown + 2, functor(Head, Name, Arity)
    ;   Indicator = Name/Arity, functor(Head, Name, Arity)
    ).

%! nth_integer_root_and_remainder(+N, +Integer, -Root, -Remainder)
%  Root ^ N + Remainder is Integer, and Root is as far from zero as can be.
nth_integer_root_and_remainder(N, Integer, Root, Remainder) :-
    must_be(positive_integer, N),
    ( Integer < 0, N mod 2 =:= 0 -> throw(error(evaluation_error(undefined), _)) ; true ),
    Size is abs(Integer), Above is 1 << (msb(Size + 1) // N + 1),
    newton_root(Above, N, Size, Found),
    Root is sign(Integer) * Found, Remainder is Integer - Root ^ N.

newton_root(Guess, N, Size, Root) :-
    (   Guess > 0, Next is ((N - 1) * Guess + Size // Guess ^ (N - 1)) // N, Next < Guess
    ->  newton_root(Next, N, Size, Root)
    ;   Root = Guess
    ).

%! same_functor(?A, ?B)
%  A and B have one name and arity. One of them must be known.
same_functor(A, B) :-
    (   nonvar(A) -> functor(A, Name, Arity), functor(B, Name, Arity)
    ;   functor(B, Name, Arity), functor(A, Name, Arity)
    ).

%! mapsubterms(:Goal, +Term, -Mapped)
%  Replaces each outermost Part, but no variable, for which call(Goal, Part, New) succeeds.
%  ?- mapsubterms([a, b]>>true, f(a, g(a, c)), T).
%  T = f(b, g(b, c)).
mapsubterms(Goal, Term, Mapped) :-
    (   var(Term) -> Mapped = Term
    ;   call(Goal, Term, New) -> Mapped = New
    ;   compound(Term) -> mapargs(mapsubterms(Goal), Term, Mapped)
    ;   Mapped = Term
    ).

%! varnumbers(+Term, -Copy)
%  Undoes numbervars/3: each '$VAR'(N) becomes a variable.
varnumbers(Term, Copy) :- mapsubterms('$library':numbered_variable(_), Term, Copy).

numbered_variable(Known, '$VAR'(N), Variable) :- integer(N), memberchk(N-Variable, Known).

%! rational(@Term)
%  Term is an integer, since there are no other rational numbers.
rational(Term) :- integer(Term).
