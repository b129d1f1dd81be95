//! The learner `smallest`: against brute force, and on recursion and invention.

use std::collections::HashMap;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::{Scratch, check_goals, example, shared, swipl};

const CONSTANTS: usize = 4;
const VARIABLES: usize = 4;
const MAX_BODY: usize = 3;
const PREDICATES: [(&str, usize); 4] = [("p", 1), ("q", 1), ("r", 2), ("s", 2)];

/// A predicate's number, and its constants or variables.
type Atom = (usize, Vec<usize>);

struct Problem {
    facts: Vec<Atom>,
    arity: usize,
    /// Arguments, and whether they are a positive's.
    examples: Vec<(Vec<usize>, bool)>,
    /// Whether the first argument of each background predicate is an input.
    is_directed: bool,
    is_noisy: bool,
}

fn tuples(length: usize, values: usize) -> Vec<Vec<usize>> {
    let digits =
        |number: usize| (0..length).map(|it| number / values.pow(it as u32) % values).collect();
    (0..values.pow(length as u32)).map(digits).collect()
}

fn atoms(values: usize) -> Vec<Atom> {
    let of = |predicate: usize| {
        tuples(PREDICATES[predicate].1, values).into_iter().map(move |it| (predicate, it))
    };
    (0..PREDICATES.len()).flat_map(of).collect()
}

impl Problem {
    fn random(seed: u64) -> Problem {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let facts = atoms(CONSTANTS)
            .into_iter()
            .filter(|it| random.random_bool(0.6 / it.1.len() as f64))
            .collect();
        let arity = if seed.is_multiple_of(4) { 1 } else { 2 };
        let mut examples: Vec<_> =
            tuples(arity, CONSTANTS).into_iter().map(|it| (it, random.random_bool(0.5))).collect();
        examples.retain(|_| arity == 1 || random.random_bool(0.7));
        (examples[0].1, examples[1].1) = (true, false);
        Problem { facts, arity, examples, is_directed: seed % 2 == 1, is_noisy: seed % 5 == 2 }
    }

    fn files(&self, scratch: Scratch, folder: &str) -> Scratch {
        let args =
            |args: &[usize]| args.iter().map(|it| format!("c{it}")).collect::<Vec<_>>().join(",");
        let mut bias =
            format!("max_vars({VARIABLES}). max_body({MAX_BODY}). head_pred(t,{}).\n", self.arity);
        let mut facts = String::from(":- dynamic p/1, q/1, r/2, s/2.\n");
        for (name, arity) in PREDICATES {
            bias += &format!("body_pred({name},{arity}).\n");
            if self.is_directed {
                bias +=
                    &format!("direction({name},(in,{})).\n", if arity == 2 { "out" } else { "" });
            }
        }
        facts.extend(
            self.facts.iter().map(|it| format!("{}({}).\n", PREDICATES[it.0].0, args(&it.1))),
        );
        let line = |it: &(Vec<usize>, bool)| {
            format!("{}(t({})).\n", if it.1 { "pos" } else { "neg" }, args(&it.0))
        };
        let files =
            [("bias", bias), ("bk", facts), ("exs", self.examples.iter().map(line).collect())];
        files.iter().fold(scratch, |scratch, (name, text)| {
            scratch.with(&format!("{folder}/{name}.pl"), text)
        })
    }

    /// Whether the body uses the head's variables, and can be ordered so that each literal is
    /// ready.
    fn allows(&self, body: &[&Atom]) -> bool {
        let mut bound: Vec<usize> = (0..self.arity).collect();
        let is_ready = |it: &Atom, bound: &[usize]| {
            it.1[..if self.is_directed { 1 } else { it.1.len() }]
                .iter()
                .any(|it| bound.contains(it))
        };
        for literal in body.iter().cycle().take(MAX_BODY * MAX_BODY) {
            if is_ready(literal, &bound) {
                bound.extend(&literal.1);
            }
        }
        body.iter().all(|it| is_ready(it, &bound))
            && (0..self.arity).all(|variable| body.iter().any(|it| it.1.contains(&variable)))
    }

    fn covered(&self, body: &[&Atom]) -> u32 {
        let mut covered = 0;
        for values in tuples(VARIABLES, CONSTANTS) {
            let holds = |it: &&Atom| {
                self.facts
                    .iter()
                    .any(|fact| fact.0 == it.0 && it.1.iter().map(|&it| &values[it]).eq(&fact.1))
            };
            if let Some(example) = self.examples.iter().position(|it| it.0 == values[..self.arity])
                && body.iter().all(holds)
            {
                covered |= 1 << example;
            }
        }
        covered
    }

    fn cost(&self, size: usize, missed: usize, wrong: usize) -> usize {
        if self.is_noisy { size + missed + wrong } else { size + 1000 * missed + 1_000_000 * wrong }
    }

    /// The least cost of any union of any rules.
    fn brute_force(&self) -> usize {
        let literals: Vec<Atom> = atoms(VARIABLES)
            .into_iter()
            .filter(|it| it.1.len() == 1 || it.1[0] != it.1[1])
            .collect();
        let mut rules: HashMap<u32, usize> = HashMap::new();
        for length in 1..=MAX_BODY {
            for choice in
                tuples(length, literals.len()).iter().filter(|it| it.is_sorted_by(|a, b| a < b))
            {
                let body: Vec<&Atom> = choice.iter().map(|&it| &literals[it]).collect();
                if self.allows(&body) {
                    rules.entry(self.covered(&body)).or_insert(length + 1);
                }
            }
        }
        let mut sizes = vec![1000; 1 << self.examples.len()];
        sizes[0] = 0;
        for union in 0..sizes.len() {
            for (&covered, size) in &rules {
                sizes[union | covered as usize] =
                    sizes[union | covered as usize].min(sizes[union] + size);
            }
        }
        let errors = |union: usize, sign| {
            (0..self.examples.len())
                .filter(|&it| self.examples[it].1 == sign && (union >> it & 1 == 1) != sign)
                .count()
        };
        let reachable = sizes.iter().enumerate().filter(|it| *it.1 < 1000);
        reachable
            .map(|(union, &size)| self.cost(size, errors(union, true), errors(union, false)))
            .min()
            .unwrap()
    }
}

const SIZE: &str = "
    literals(Clauses, Size) :- aggregate_all(count, (member(Clause, Clauses), literal(Clause)), \
        Size).
    literal((A :- B)) :- !, ( literal(A) ; literal(B) ).
    literal((A, B)) :- !, ( literal(A) ; literal(B) ).
    literal((:- _)) :- !, fail.
    literal(_).
    errors(Missed, Wrong) :-
        aggregate_all(count, (pos(E), \\+ E), Missed), aggregate_all(count, (neg(E), once(E)), \
            Wrong).
";

#[test]
fn its_cost_is_that_of_a_brute_force_search() {
    for seed in 0..40 {
        let problem = Problem::random(seed);
        let learner = format!("smallest([noisy({})])", problem.is_noisy);
        let goal = format!(
            "learn({learner}, M), literals(M, S), errors(A, B), format('~w ~w ~w', [S, A, B])"
        );
        let scratch = problem.files(Scratch::new().with("size.pl", SIZE), "p");
        let run = scratch.run(&["size.pl", "p", "-g", &goal, "-t", "halt"], "");
        let found: Vec<usize> =
            run.stdout.split(' ').map(|it| it.parse().expect(&run.stderr)).collect();
        assert_eq!(
            problem.cost(found[0], found[1], found[2]),
            problem.brute_force(),
            "seed {seed}"
        );
        assert!(!run.stderr.contains("may not be"), "seed {seed}: {}", run.stderr);
    }
}

#[test]
fn it_learns_a_function_from_rules_with_no_modes_on_any_number_of_threads() {
    let program = "
        first([X|_], X). rest([_|T], T). nil([]).
        pos(final(L, X)) :- member(L, [[a], [b, c], [c, a, b], [d, b, c, a], [a, b, c, d, e]]), \
            last(L, X).
        neg(final(L, X)) :- pos(final(L, Y)), member(X, L), X \\== Y.
    ";
    let learn = |threads| {
        format!(
            "smallest(final/2, [first/2, rest/2, nil/1, final/2], M{threads}, [threads({threads})])"
        )
    };
    let goal = format!(
        "{}, {}, M1 =@= M3, literals(M1, 7), findall(X, final([p, q, r, s, t, u, v], X), [v])",
        learn(1),
        learn(3)
    );
    let run = check_goals(&format!("{program}{SIZE}"), &[&goal]);
    assert!(run.stderr.contains("It is the smallest."), "{}", run.stderr);
}

#[test]
fn it_invents_a_predicate() {
    let learn =
        "smallest(great_grandparent/2, [mother/2, father/2], M, [invent(true), max_clauses(3)])";
    check_goals(
        &(example("invention.pl") + SIZE),
        &[&format!(
            "{learn}, literals(M, 8), forall(pos(E), E), forget(great_grandparent/2), \
             \\+ learned(_)"
        )],
    );
}

const CYCLES: &str = "
    edge(a, b). edge(b, c). edge(c, d). edge(d, e). edge(e, f). edge(f, a). edge(f, g). \
        edge(h, i). edge(i, h).
    pos(reach(X, Y)) :- member(X, [a, b, c, d, e, f]), member(Y, [a, b, c, d, e, f, g]).
    pos(reach(X, Y)) :- member(X, [h, i]), member(Y, [h, i]).
    count :- findall(X-Y, reach(X, Y), L), length(L, N), print(N), nl.
";

fn saved_cyclic_theory() -> Scratch {
    let scratch = Scratch::new().with("graph.pl", CYCLES);
    let goal = "smallest(reach/2, [edge/2, reach/2], M), M = [(:- table reach/2), _, _], count, \
                evaluate(M, [neg(reach(a, h))], R), memberchk(accuracy(1.0), R), \
                save_learned('theory.pl')";
    let run = scratch.run(&["graph.pl", "-g", goal, "-t", "halt"], "");
    assert_eq!((run.stdout.as_str(), run.status), ("46\n", Some(0)), "{}", run.stderr);
    scratch
}

#[test]
fn recursion_over_cyclic_facts_is_tabled() {
    let run =
        saved_cyclic_theory().run(&["graph.pl", "theory.pl", "-g", "count", "-t", "halt"], "");
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("46\n", ""));
}

#[test]
#[ignore = "needs ../shared or swipl"]
fn a_tabled_theory_answers_the_same_in_swipl() {
    let arguments = ["-q", "-g", "count", "-t", "halt", "graph.pl", "theory.pl"];
    assert_eq!(swipl(&saved_cyclic_theory(), &arguments), "46\n");
}

#[test]
#[ignore = "needs ../shared or swipl"]
fn public_programs_are_no_larger_than_those_known() {
    for (name, known) in [
        ("list-sum", 8),
        ("kin-forebear", 10),
        ("zendo1", 6),
        ("iggp-buttons-next", 52),
        ("iggp-gt-chicken-goal", 6),
    ] {
        let path = shared(&format!("data/programs/{name}"));
        check_goals(
            SIZE,
            &[&format!(
                "load_problem('{path}'), induce(M), literals(M, S), S =< {known}, errors(0, 0)"
            )],
        );
    }
}
