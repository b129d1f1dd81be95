//! Genetic algorithms and classifier systems.

use crate::support::{check_goals, example, session};

#[test]
fn the_worked_examples_hold() {
    let program = "
formula(((x1 ; x2), (x3 ; \\+ x4), \\+ x1)).
fitness([A, B, C, D], Fitness) :- formula(F), sat_fitness(F, [x1 = A, x2 = B, x3 = C, x4 = D], \
    Fitness).
near(X, Y) :- abs(X - Y) < 0.0001.";
    check_goals(
        program,
        &[
            "forall(member(Bits-N, [[1,0,1,1]-2, [0,0,1,0]-2, [1,0,0,1]-1, [1,1,0,1]-1]), \
             (fitness(Bits, F), near(F, N / 3)))",
            "length(Bits, 4), findall(Bits, (maplist(between(0, 1), Bits), fitness(Bits, 1.0)), \
             [[0,1,0,0], [0,1,1,0], [0,1,1,1]])",
            "formula(F), evolve_sat(F, Assignment, []), sat_fitness(F, Assignment, 1.0)",
            "crossover([1,1,0,1,0,1], [0,1,0,0,1,1], 3, [1,1,0,0,1,1], [0,1,0,1,0,1]), \
             crossover('110101', '010011', 3, '110011', '010101')",
            "set_random(seed(1)), findall(X, (between(1, 5000, _), roulette([a-30, b-60, c-10], \
             X)), Xs), msort(Xs, Sorted), clumped(Sorted, [a-A, b-B, c-C]), abs(A - 1500) < 120, \
             abs(B - 3000) < 120, abs(C - 500) < 120",
            "classifier_fires('11#10#1':'000#1##', '1101011', '0001111'), \
             \\+ classifier_fires('0#':'##', '10', _)",
            "classifier_fires(['1#', '00']:'##', ['00', '11'], '11'), \
             \\+ classifier_fires(['1#', '00']:'##', ['11'], _)",
            "classifier_cycle(state(['1':'0' = 100, '0':'1' = 100], ['1']), state([_ = Fired, _ = \
             Idle], _), [bid(0.1), tax(0.01), reward(['0'-5])]), Fired =:= 94, Idle =:= 99",
            "forall(between(1, 20, _), (mutate([[a, b], [a, b], [a, b]], [a, a, a], M), msort(M, \
             [a, a, b])))",
        ],
    );
}

#[test]
fn evolve_finds_the_optimum_whatever_the_sign_of_the_fitness() {
    check_goals(
        "domains(N, Ds) :- length(Ds, N), maplist(=([0, 1, 2]), Ds).
         below(Genes, Score) :- sum_list(Genes, Sum), Score is Sum - 1000.
         zero(_, 0).",
        &[
            "domains(30, Ds), forall(between(1, 3, Seed), (evolve(Ds, sum_list, Best, \
             [seed(Seed), target(60)]), sum_list(Best, 60)))",
            "domains(4, Ds), forall(member(How, [roulette, tournament(2), truncation]), \
             evolve(Ds, below, [2, 2, 2, 2], [selection(How)]))",
            "domains(4, Ds), evolve(Ds, zero, Best, [selection(roulette)]), \
             evolve(Ds, zero, Best, [selection(roulette), threads(1)])",
        ],
    );
}

#[test]
fn credit_flows_back_along_a_chain() {
    check_goals(
        &example("classifier_system.pl"),
        &["strengths_after(30, [First, _, _, Nowhere]), First > 100, Nowhere < 100"],
    );
}

#[test]
fn a_classifier_system_learns_the_multiplexer() {
    check_goals(
        &example("classifier_system.pl"),
        &["learn(classifier_system, _), aggregate_all(count, (example(C, O), class_of(O, C)), \
             N), N >= 61"],
    );
}

#[test]
fn evolution_never_loses_what_it_started_from() {
    let score = "score(L, A) :- learn(L, M), findall(example(C, O), example(C, O), Es), \
        evaluate(M, Es, R), memberchk(accuracy(A), R).";
    check_goals(
        &(example("insurance.pl") + score),
        &[
            "score(c45, Start), forall(member(N, [0, 1, 20]), (score(genetic_rules([start(c45), \
             rules(1), generations(N)]), A), A >= Start))",
            "score(beagle([generations(50)]), 1.0), score(genetic_rules([generations(200)]), 1.0)",
            "learn(genetic_rules([fitness(rule_sum), ignore([claims]), generations(50)]), M), \
             \\+ (sub_term(X, M), X == claims)",
        ],
    );
}

#[test]
fn trouble_shows_the_individual() {
    let program = "fails(_, _) :- fail. throws(_, _) :- atom_length(_, _). wordy(_, high).";
    for (query, cause) in [
        ("evolve([[g7]], fails, _, []).", "[g7]"),
        ("evolve([[g7]], throws, _, []).", "[g7]"),
        ("evolve([[g7]], wordy, _, []).", "[g7]"),
        ("evolve([[]], wordy, _, []).", "domain"),
        ("evolve([[1]], sum_list, _, [mutation(2)]).", "mutation(2)"),
        ("crossover([a], [b, c], 1, _, _).", "length"),
        ("classifier_fires('1#':'0', '11', _).", "length"),
        ("evolve_sat((a, \\+ a), _, [generations(3)]).", "satisf"),
    ] {
        let run = session(program, query);
        assert!(run.stderr.contains(cause), "{query} gave {}", run.stderr);
    }
}
