//! Seeded random programs that mix the engine's features do the same however they are run.
//! `HORNBEAM_SEEDS=500` makes a long run of it.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::{Scratch, seeds, swipl};

const PREDICATES: usize = 60;
const OPERANDS: &[&str] = &["X", "Y", "Z", "X", "Y", "1", "2", "a"];
const PATTERNS: &[&str] = &["X", "X", "Y", "1", "2", "a", "f(Z)", "[Z|_]", "1.5"];

/// Each goal has the variables `X`, `Y`, `Z` and the state `S`. `$A` and `$B` stand for operands.
const GOALS: &[&str] = &[
    "$A == $B",
    "var($A)",
    "$A = $B",
    "$A = f(_)",
    "$A \\= $B",
    "!",
    "some($A)",
    "some($A)",
    "note($A)",
    "(integer($A), Z is $A + 1)",
    "memberchk($A, [2, a, f(1)])",
    "dif($A, $B)",
    "maplist(dif($A), [1, $B])",
    "freeze($A, note(woke))",
    "freeze($A, some($B))",
    "call(freeze($A), $B = 2)",
    "when((nonvar($A) ; nonvar($B)), $A \\== 2)",
    "copy_term($A, Z)",
    "($A == 1 -> throw(ball($B)) ; true)",
    "(b_setval(b, g($A)), b_getval(b, g(Z)))",
    "(b_getval(b, g(V$N)), note(V$N))",
    "(nb_getval(n, T$N), arg(1, T$N, V$N), W$N is V$N + 0.5, nb_setarg(1, T$N, W$N), note(W$N))",
    "(ground($A) -> nb_setval(k, [$A, \"s\"]) ; nb_getval(k, V$N), note(V$N))",
    "setarg(1, S, g($A))",
    "(ground($A) -> nb_setarg(2, S, g($A, 2.5)) ; true)",
    "note(S)",
    "fact($A)",
    "(ground($A) -> assertz(fact($A)) ; true)",
    "retract(fact($A))",
    "changing($A)",
    "churn(20)",
    "garbage_collect",
    "(consult(nested), loaded($A))",
];

/// `$P`, `$Q` and `$R` stand for smaller bodies.
const CONSTRUCTS: &[&str] = &[
    "($P, $Q)",
    "($P, $Q)",
    "($P, $Q, $R)",
    "($P ; $Q)",
    "($P -> $Q ; $R)",
    "($P *-> $Q ; $R)",
    "(\\+ $P)",
    "once($P)",
    "(findall($A, $P, L$N), last(L$N, $B))",
    "catch($P, ball($A), $Q)",
    "setup_call_cleanup(count(1), $P, count(-1))",
    "twice($P)",
];

const SUPPORT: &str = "
    :- style_check(-singleton), set_prolog_flag(optimise_unify, false).
    :- dynamic fact/1, changing/1.
    some(1). some(2). some(a).
    twice(Goal) :- call(Goal), ( true ; call(Goal) ).
    churn(N) :- ( N =:= 0 -> true ; length(_, 30), M is N - 1, churn(M) ).
    count(By) :- flag(open, N, N + By).
    note(Term) :- \\+ \\+ ( copy_term_nat(Term, Copy), numbervars(Copy, 0, _), print(Copy), write(' ') ).
    reset :-
        retractall(fact(_)), assertz(fact(1)), assertz(fact(a)), retractall(changing(_)),
        assertz((changing(X) :- retract((changing(_) :- _, _, _)), some(X), assertz(changing(2)))),
        nb_setval(n, total(0.0)), nb_setval(k, none).
    run(Name) :-
        reset, b_setval(b, g(none)), functor(S, state, 2), setarg(1, S, 0), nb_setarg(2, S, 0),
        write(Name), write(': '),
        catch(forall(limit(12, ( member(X, [_, 1]), call(Name, X, Y, S) )), note(X-Y-S)), E, note(E)),
        flag(open, Open, 0), write(Open), nl.
";

const NESTED: &str = "
    :- functor(T, f, 1), nb_setarg(1, T, g(1.5)), nb_setval(k, T), length(_, 50).
    loaded(X) :- X = 2.
";

struct Generator {
    random: ChaCha8Rng,
    /// Numbers the variables that belong to one goal.
    goals: usize,
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices.choose(&mut self.random).unwrap()
    }

    /// A body that may call the predicates before `own`.
    fn body(&mut self, depth: usize, own: usize) -> String {
        let (a, b) = (self.pick(OPERANDS), self.pick(OPERANDS));
        if own > 0 && self.random.random_ratio(1, 25) {
            return format!("once(p{}({a}, {b}, S))", self.random.random_range(0..own));
        }
        let is_leaf = depth == 0 || self.random.random_ratio(1, 5);
        self.goals += 1;
        let form = self.pick(if is_leaf { GOALS } else { CONSTRUCTS });
        let mut text =
            form.replace("$A", a).replace("$B", b).replace("$N", &self.goals.to_string());
        for hole in ["$P", "$Q", "$R"].into_iter().filter(|hole| form.contains(hole)) {
            text = text.replace(hole, &self.body(depth - 1, own));
        }
        text
    }
}

/// One program as static clauses, as dynamic ones, and as terms that are called.
fn programs(seed: u64) -> [String; 3] {
    let mut generator = Generator { random: ChaCha8Rng::seed_from_u64(seed), goals: 0 };
    let [mut fixed, mut dynamic, mut called] = [(); 3].map(|()| SUPPORT.to_owned());
    for own in 0..PREDICATES {
        let mut branches = Vec::new();
        dynamic += &format!(":- dynamic p{own}/3.\n");
        for _ in 0..generator.random.random_range(1..=3) {
            let head = format!("{}, {}", generator.pick(PATTERNS), generator.pick(PATTERNS));
            let body = format!("{}, {}", generator.body(0, own), generator.body(3, own));
            let clause = format!("p{own}({head}, S) :- {body}.\n");
            fixed += &clause;
            dynamic += &clause;
            branches.push(format!("args(A, B) = args({head}), {body}"));
        }
        called += &format!("p{own}(A, B, S) :- G = ({}), call(G).\n", branches.join(" ; "));
    }
    let main = format!(
        "main :- forall(between(0, {}, N), (atom_concat(p, N, P), run(P))).\n",
        PREDICATES - 1
    );
    [fixed, dynamic, called].map(|program| program + &main)
}

fn folder(program: &str) -> Scratch {
    Scratch::new().with("program.pl", program).with("nested.pl", NESTED)
}

fn output(program: &str, setup: &str) -> String {
    let run = folder(program).run(&["program.pl", "-g", setup, "-g", "main", "-t", "halt"], "");
    assert!(run.status == Some(0) && run.stdout.lines().count() == PREDICATES, "{}", run.stderr);
    run.stdout
}

#[track_caller]
fn assert_same(expected: &str, found: &str, program: &str, seed: u64) {
    assert_eq!(found.lines().count(), PREDICATES, "seed {seed}");
    for (own, (expected, found)) in expected.lines().zip(found.lines()).enumerate() {
        let clauses = program.lines().filter(|line| line.starts_with(&format!("p{own}(")));
        assert_eq!(expected, found, "seed {seed}\n{}", clauses.collect::<Vec<_>>().join("\n"));
    }
}

#[test]
fn static_dynamic_called_and_collected_runs_agree() {
    for seed in seeds(6) {
        let [fixed, dynamic, called] = programs(seed);
        let expected = output(&fixed, "true");
        assert!(expected.lines().all(|line| line.ends_with('0')), "a cleanup did not run once");
        let collecting = "set_prolog_flag(collect_always, true)";
        for (program, setup) in
            [(&dynamic, "true"), (&called, "true"), (&fixed, collecting), (&dynamic, collecting)]
        {
            assert_same(&expected, &output(program, setup), &fixed, seed);
        }
    }
}

#[test]
#[ignore = "needs ../shared or swipl"]
fn swipl_agrees() {
    for seed in seeds(6) {
        let [fixed, ..] = programs(seed);
        let expected = swipl(&folder(&fixed), &["-q", "-g", "main", "-t", "halt", "program.pl"]);
        assert_same(&expected, &output(&fixed, "true"), &fixed, seed);
    }
}
