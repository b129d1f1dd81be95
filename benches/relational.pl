% One run of benches/relational.rs: learns from a problem, and prints how many test examples were
% right, how many there were, and the theory's clauses and literals.

run(Learner, Problem, Test, HeldOut) :-
    load_problem(Problem),
    read_examples(Test, Tests),
    (   HeldOut == fold
    ->  read_examples(Problem, All),
        subtract(All, Tests, Training),
        learn(Learner, Training, Model)
    ;   learn(Learner, Model)
    ),
    evaluate(Model, Tests, Report),
    memberchk(accuracy(Accuracy), Report),
    length(Tests, Total),
    Right is round(Accuracy * Total),
    findall(Clause, learned(Clause), Clauses),
    length(Clauses, Count),
    aggregate_all(count, ( member(Clause, Clauses), literal(Clause) ), Literals),
    format("~w ~w ~w ~w~n", [Right, Total, Count, Literals]).

literal((A :- B)) :- !, ( literal(A) ; literal(B) ).
literal((A, B)) :- !, ( literal(A) ; literal(B) ).
literal(_).
