% The plain rules of Popper's bias files, evaluated bottom-up.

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
    bias_tests(Tests, Facts).

bias_atoms((A, B), Facts, Tests, Rest) :- !,
    bias_atoms(A, Facts, Tests, Middle),
    bias_atoms(B, Facts, Middle, Rest).
bias_atoms(Goal, _, [Goal|Rest], Rest) :-
    functor(Goal, Name, _), memberchk(Name, [\+, =, \=, <, >, =<, >=]), !.
bias_atoms(Goal, Facts, Rest, Rest) :- member(Goal, Facts).

bias_tests([], _).
bias_tests([Test|Tests], Facts) :-
    bias_value(Test, Goal), bias_test(Goal, Facts), bias_tests(Tests, Facts).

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
