% Popper's bias files: plain rules, evaluated bottom-up, and the meaning of constraints.

%! '$bias_fact'(+Rules, +Facts, -Fact)
%  Fact is one of Facts, or follows from them by Rules. Rules with a negation wait for the others.
'$bias_fact'(Rules, Facts, Fact) :-
    bias_positive(Rules, Positive),
    bias_closure(Positive, Facts, 100, Lower),
    bias_closure(Rules, Lower, 100, Model),
    member(Fact, Model).

bias_positive(Rules, Positive) :-
    findall((Head :- Body), ( member((Head :- Body), Rules), \+ bias_negates(Body) ), Positive).

bias_negates(\+ _).
bias_negates((A, B)) :- ( bias_negates(A) -> true ; bias_negates(B) ).

bias_closure(Rules, Facts, Rounds, Model) :-
    findall(Fact, ( member((Head :- Body), Rules), bias_holds(Body, Facts), ground(Head),
                    bias_value(Head, Fact), \+ memberchk(Fact, Facts) ), Found),
    (   Found == [] -> Model = Facts
    ;   Rounds =:= 0 -> throw(error(resource_error(bias), context(_, "its rules never stop")))
    ;   list_to_set(Found, New), append(Facts, New, More), Left is Rounds - 1,
        bias_closure(Rules, More, Left, Model)
    ).

% The order of a body means nothing to a solver, so tests wait for the atoms that bind them.
bias_holds(Body, Facts) :-
    bias_atoms(Body, Facts, Tests, []),
    partition(subsumes_term(_ = _), Tests, Equations, Others),
    bias_tests(Equations, Facts),
    bias_tests(Others, Facts).

bias_atoms((A, B), Facts, Tests, Rest) :- !,
    bias_atoms(A, Facts, Tests, Middle),
    bias_atoms(B, Facts, Middle, Rest).
bias_atoms(Goal, _, [Goal|Rest], Rest) :- bias_is_test(Goal), !.
bias_atoms(Goal, Facts, Rest, Rest) :- member(Goal, Facts).

bias_is_test(Goal) :- nonvar(Goal), functor(Goal, Name, _), memberchk(Name, [\+, =, \=, <, >, =<, >=]).

bias_tests([], _).
bias_tests([Test|Tests], Facts) :-
    (   Test =.. [Name, Left, Right]
    ->  bias_side(Left, Facts, A), bias_side(Right, Facts, B), Goal =.. [Name, A, B]
    ;   bias_value(Test, Goal)
    ),
    bias_test(Goal, Facts), bias_tests(Tests, Facts).

bias_side(Side, Facts, Value) :-
    (   subsumes_term(count^{_ :- _}, Side)
    ->  Side = count^{Tuple :- Body},
        findall(Tuple, bias_holds(Body, Facts), All), sort(All, Distinct), length(Distinct, Value)
    ;   bias_value(Side, Value)
    ).

bias_test(\+ Goal, Facts) :- \+ bias_holds(Goal, Facts).
bias_test(A = A, _).
bias_test(A \= B, _) :- A \= B.
bias_test(A < B, _) :- A @< B.
bias_test(A > B, _) :- A @> B.
bias_test(A =< B, _) :- A @=< B.
bias_test(A >= B, _) :- A @>= B.

% A term with its sums, differences and products of integers worked out.
bias_value(Term, Value) :-
    (   compound(Term)
    ->  Term =.. [Name|Arguments], bias_values(Arguments, Values), Plain =.. [Name|Values],
        (   memberchk(Name, [+, -, *]), maplist(integer, Values) -> Value is Plain
        ;   Value = Plain
        )
    ;   Value = Term
    ).

bias_values([], []).
bias_values([Term|Terms], [Value|Values]) :- bias_value(Term, Value), bias_values(Terms, Values).

%! '$bias_demand'(+Body, +Facts, +HeadTypes, +Types, -Demand)
%  The constraint ":- Body" amounts to these demands on a clause: at_most_one(Type), at_least_one(Type)
%  or uses(Argument). It fails if the constraint means something else.
%  A clause is made up as a list of changes to a plain one, which has a variable of each type.
'$bias_demand'(Body, Facts, HeadTypes, Types0, Demand) :-
    \+ ( bias_atom(Body, Atom), \+ bias_knows(Atom, Facts) ),
    sort(Types0, Types),
    Question = question(Body, Facts, HeadTypes, Types),
    \+ bias_rejects(Question, []),
    findall(Change, bias_change(HeadTypes, Types, Change), Changes),
    findall(Broken, ( member(Change, Changes), bias_rejects(Question, [Change]), bias_breaks(Change, Broken) ), All),
    sort(All, Demands),
    forall(( append(_, [First|Later], Changes), ( Made = [First] ; member(Second, Later), Made = [First, Second] ),
             \+ Made = [count(Type, _), count(Type, _)] ),
           (   member(Change, Made), bias_breaks(Change, Broken), memberchk(Broken, Demands)
           ->  bias_rejects(Question, Made)
           ;   \+ bias_rejects(Question, Made)
           )),
    member(Demand, Demands).

bias_atom(Variable, Variable) :- var(Variable), !.
bias_atom((A, B), Atom) :- !, ( bias_atom(A, Atom) ; bias_atom(B, Atom) ).
bias_atom(\+ Goal, Atom) :- !, bias_atom(Goal, Atom).
bias_atom(Test, Atom) :- bias_is_test(Test), !, sub_term(Count, Test), subsumes_term(count^{_ :- _}, Count),
    Count = count^{_ :- Body}, bias_atom(Body, Atom).
bias_atom(Atom, Atom).

bias_knows(Atom, Facts) :-
    callable(Atom), functor(Atom, Name, Arity), functor(General, Name, Arity),
    ( memberchk(General, [clause(_), clause_var(_, _), head_var(_, _), body_var(_, _), var_type(_, _, _)]) -> true
    ; memberchk(General, Facts) ).

bias_change(HeadTypes, Types, count(Type, Count)) :-
    member(Type, Types), member(Count, [0, 2, 3]), \+ ( Count == 0, memberchk(Type, HeadTypes) ).
bias_change(HeadTypes, _, unused(Argument)) :- nth0(Argument, HeadTypes, _).

bias_breaks(count(Type, Count), Demand) :- ( Count == 0 -> Demand = at_least_one(Type) ; Demand = at_most_one(Type) ).
bias_breaks(unused(Argument), uses(Argument)).

bias_rejects(question(Body, Facts, HeadTypes, Types), Changes) :-
    findall(Type, ( member(Type, Types), ( memberchk(count(Type, Count), Changes) -> true ; Count = 1 ),
                    aggregate_all(count, member(Type, HeadTypes), InHead), Own is Count - InHead,
                    between(1, Own, _) ), BodyTypes),
    append(HeadTypes, BodyTypes, Variables), length(HeadTypes, Arity),
    findall(Fact, ( nth0(Variable, Variables, Type),
                    ( Fact = clause_var(0, Variable) ; Fact = var_type(0, Variable, Type)
                    ; Variable < Arity, Fact = head_var(0, Variable)
                    ; \+ memberchk(unused(Variable), Changes), Fact = body_var(0, Variable) ) ), Clause),
    findall(Fact, ( bias_atom(Body, Fact), member(Fact, Facts) ), Used),
    append([clause(0)|Clause], Used, Model),
    \+ \+ bias_holds(Body, Model).

%! '$bias_is_about_a_clause'(+Body, +Facts, -Used)
%  The constraint ":- Body" speaks of one clause at a time, and of those of the Facts that are in Used.
'$bias_is_about_a_clause'(Body, Facts, Used) :-
    \+ ( bias_atom(Body, Atom), \+ bias_describes(Atom), \+ bias_knows(Atom, Facts) ),
    comma_list(Body, Goals), member(Goal, Goals), bias_describes(Goal), arg(1, Goal, Clause), var(Clause),
    \+ ( bias_atom(Body, Atom), bias_describes(Atom), arg(1, Atom, Other), Other \== Clause ), !,
    findall(Fact, ( bias_atom(Body, Fact), member(Fact, Facts) ), Used).

bias_describes(Atom) :-
    callable(Atom), functor(Atom, Name, Arity),
    memberchk(Name/Arity, [clause/1, clause_var/2, head_var/2, body_var/2, var_type/3, body_size/2,
                           head_literal/4, body_literal/4, var_in_literal/4]).

%! '$bias_forbids'(+Constraints, +Name, +Arity, +Types, +Literals)
%  However the variables outside the head are numbered, the clause breaks one of the Constraints, which
%  are pairs Body-Facts. Its variables have these Types, and each literal is Name-Variables.
'$bias_forbids'(Constraints, Name, Arity, Types, Literals) :-
    findall(Variable, nth0(Variable, Types, _), Variables),
    length(Head, Arity), append(Head, Others, Variables),
    \+ ( permutation(Others, Renumbered), append(Head, Renumbered, Numbers),
         findall(Fact, bias_clause_fact(Name-Head, Types, Literals, Numbers, Fact), Clause),
         \+ ( member(Body-Facts, Constraints), append(Clause, Facts, Model), bias_holds(Body, Model) ) ).

bias_clause_fact(_, _, Literals, _, Fact) :- ( Fact = clause(0) ; length(Literals, Size), Fact = body_size(0, Size) ).
bias_clause_fact(_, Types, _, Numbers, Fact) :-
    nth0(Variable, Types, Type), nth0(Variable, Numbers, Number),
    ( Fact = clause_var(0, Number) ; Fact = var_type(0, Number, Type) ).
bias_clause_fact(Head, _, Literals, Numbers, Fact) :-
    ( Head = Name-Variables, Kinds = head_literal-head_var ; member(Name-Variables, Literals), Kinds = body_literal-body_var ),
    findall(Number, ( member(Variable, Variables), nth0(Variable, Numbers, Number) ), Own),
    length(Own, Arity), ( Own == [] -> Tuple = [] ; comma_list(Tuple, Own) ), Kinds = Literal-Var,
    (   Fact =.. [Literal, 0, Name, Arity, Tuple]
    ;   member(Number, Own), ( Fact =.. [Var, 0, Number] ; Fact = var_in_literal(0, Name, Tuple, Number) )
    ).
