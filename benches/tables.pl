% The goals that benches/tables.rs runs. Each prints one line of figures.

% Mean accuracy in percent, mean size, and CPU seconds a fold, over 10 folds for each seed.
validated(Learner, Seeds) :-
    statistics(process_cputime, Start),
    reports(Learner, Seeds, Reports),
    statistics(process_cputime, End),
    aggregate_all(sum(A), (member(Report, Reports), memberchk(accuracy(A), Report)), Accuracy),
    aggregate_all(sum(S), (member(Report, Reports), memberchk(size(S), Report)), Size),
    figures([100 * Accuracy / Seeds, Size / Seeds, (End - Start) / (10 * Seeds)]).

% Mean R², likewise.
explained(Learner, Seeds) :-
    reports(Learner, Seeds, Reports),
    aggregate_all(sum(R), (member(Report, Reports), memberchk(r2(R), Report)), Sum),
    figures([Sum / Seeds]).

reports(Learner, Seeds, Reports) :-
    findall(Report,
            ( between(1, Seeds, Seed), cross_validate(Learner, 10, [seed(Seed)], Report) ),
            Reports).

% CPU seconds to learn, and then the accuracy and the size on a test file, if there is one.
trained(Learner, Tests) :-
    statistics(process_cputime, Start),
    learn(Learner, Model),
    statistics(process_cputime, End),
    (   Tests = [File]
    ->  read_table(File, Examples, []),
        evaluate(Model, Examples, Report),
        memberchk(accuracy(Accuracy), Report),
        memberchk(size(Size), Report),
        figures([End - Start, 100 * Accuracy, Size])
    ;   figures([End - Start])
    ).

% CPU seconds for the best tree of depth 4, its errors and its splits.
optimal(Cost) :-
    statistics(process_cputime, Start),
    learn(optimal_tree([split_cost(Cost), max_thresholds(4), budget(1000000)]), _),
    statistics(process_cputime, End),
    aggregate_all(count, (example(Class, Object), \+ class_of(Object, Class)), Errors),
    aggregate_all(count, learned(_), Leaves),
    figures([End - Start, Errors, Leaves - 1]).

% Writes the table with tabs, and the class last.
exported(File) :-
    tell(File),
    forall(example(Class, Object),
           ( forall(member(_ = Value, Object), format("~w\t", [Value])), writeln(Class) )),
    told.

% The two address bits choose which of the four data bits is the class.
multiplexer :-
    forall(( Data = [D0, D1, D2, D3], maplist(between(0, 1), [A0, A1|Data]) ),
           ( Address is 2 * A0 + A1,
             nth0(Address, Data, Class),
             assertz(example(Class, [a0 = A0, a1 = A1, d0 = D0, d1 = D1, d2 = D2, d3 = D3])) )).

% On how many seeds evolve/4 finds the best of 3^30 strings, in which each gene scores by itself.
separable(Seeds) :-
    length(Domains, 30),
    maplist(=([0, 1, 2]), Domains),
    findall(Gene, (between(1, 30, Place), Gene is Place * Place mod 7 mod 3), Optimum),
    aggregate_all(count,
                  ( between(1, Seeds, Seed),
                    evolve(Domains, likeness(Optimum), Optimum, [seed(Seed)]) ),
                  Found),
    figures([Found]).

likeness(Optimum, Genes, Score) :- foldl(gene_score, Optimum, Genes, 0, Score).

gene_score(Best, Gene, Score0, Score) :- Score is Score0 + (Gene - Best + 2) mod 3.

% How many satisfiable random 3-SAT formulas of 20 variables and 80 clauses evolve_sat/3 solves.
three_sat(Formulas) :-
    set_random(seed(1)),
    aggregate_all(count,
                  ( between(1, Formulas, _),
                    satisfiable(Formula),
                    evolve_sat(Formula, Assignment, []),
                    sat_fitness(Formula, Assignment, Fitness),
                    Fitness =:= 1 ),
                  Solved),
    figures([Solved]).

satisfiable(Formula) :-
    repeat,
    length(Clauses, 80),
    maplist(random_clause, Clauses),
    functor(Values, values, 20),
    maplist(satisfied(Values), Clauses),
    !,
    maplist(disjunction, Clauses, [First|Rest]),
    foldl([Next, SoFar, (SoFar, Next)]>>true, Rest, First, Formula).

random_clause([A-X, B-Y, C-Z]) :-
    numlist(1, 20, Variables),
    random_permutation(Variables, [A, B, C|_]),
    maplist(random_between(0, 1), [X, Y, Z]).

satisfied(Values, [Variable-Wanted|Literals]) :-
    arg(Variable, Values, Value),
    (   Value = Wanted
    ;   Value is 1 - Wanted,
        satisfied(Values, Literals)
    ).

disjunction(Clause, (A ; B ; C)) :- maplist(literal, Clause, [A, B, C]).

literal(Variable-1, Atom) :- atom_concat(x, Variable, Atom).
literal(Variable-0, \+ Atom) :- atom_concat(x, Variable, Atom).

figures(Expressions) :-
    forall(member(Expression, Expressions), format("~4f ", [Expression])),
    nl.
