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
compound_name_arity(Compound, Name, Arity) :- functor(Compound, Name, Arity), must_be(compound, Compound).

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
sub_term(Part, Term) :- compound(Term), Term =.. [_|Arguments], member(Argument, Arguments), sub_term(Part, Argument).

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
