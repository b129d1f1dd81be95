//! The relational learners, on small problems whose answers are known.

use crate::support::{Scratch, check_answers, check_goals, example, session, swipl};

/// The family example, with some strangers to be added after learning.
fn family() -> String {
    let example = example("family.pl");
    format!(
        ":- dynamic children/3, female/1.\n{example}\nmeet :- maplist(assertz, [
        children(p, q, [r, s]), children(r, t, [u, v]), children(u, w, [x]),
        female(p), female(r), female(u), female(x)]).\n"
    )
}

const LISTS: &str = "
    sample(L) :- between(1, 3, N), length(L, N), maplist(element, L).
    head([H|_], H).
    tail([_|T], T).
    pos(member(X, L)) :- sample(L), element(X), once(append(_, [X|_], L)).
    neg(member(X, L)) :- ( L = [] ; sample(L) ), element(X), \\+ append(_, [X|_], L).
    element(a). element(b). element(c).
    knows_lists :- findall(X, member(X, [p, q, r, s, t]), [p, q, r, s, t]), \\+ member(z, [p, q]).
";

#[test]
fn foil_learns_a_family_and_answers_for_strangers() {
    check_goals(
        &family(),
        &[
            "foil_gain(1, 15, 1, 2, 1, G), abs(G - 2.4150) < 0.0001",
            "foil(granddaughter/2, [parent/2, female/1, male/1], [C]), \
             D = (granddaughter(X, Y) :- parent(Y, Z), parent(Z, X), female(X)), \
             theta_subsumes(C, D), theta_subsumes(D, C)",
            "foil(ancestor/2, [parent/2, ancestor/2], [(_ :- parent(_, _)), (_ :- _, ancestor(_, \
             _))])",
            "meet, setof(X-Y, granddaughter(X, Y), Pairs), subtract([u-p, u-q, x-r, x-t], Pairs, \
             []), \\+ granddaughter(v, p)",
            "setof(X, ancestor(X, x), [p, q, r, t, u, w]), \\+ ancestor(x, _)",
        ],
    );
}

#[test]
fn each_learner_finds_member_recursively() {
    let modes = ":- modeh(*, member(-item, +list)). :- modeb(1, head(+list, -item)). \
        :- modeb(1, tail(+list, -list)). :- modeb(*, member(-item, +list)).";
    for (declarations, learning) in [
        ("", "foil(member/2, [head/2, tail/2, member/2], Cs)"),
        (modes, "learn(progol, Cs)"),
        ("", "learn(cigol([background([member/2])]), Cs)"),
    ] {
        let goal = format!(
            "{learning}, length(Cs, 2), knows_lists, forget(member/2), \\+ learned(_), knows_lists"
        );
        let program = format!("{LISTS}{declarations}");
        let run = check_goals(&program, &[&goal]);
        assert!(run.stderr.contains("The learned member/2 hides the library's"), "{}", run.stderr);
    }
}

#[test]
fn progol_learns_ancestor_recursively() {
    let modes = ":- modeh(*, ancestor(+person, -person)). :- modeb(*, parent(+person, -person)). \
        :- modeb(*, ancestor(+person, -person)).";
    check_goals(
        &(family() + modes),
        &["learn(progol([target(ancestor/2)]), [_, _]), meet, \
             setof(X, ancestor(p, X), [r, s, u, v, x])"],
    );
}

#[test]
fn foil_uses_negation_equality_constants_and_thresholds() {
    let program = "
        n(N) :- between(1, 40, N).
        id(N, X) :- n(N), atom_concat(x, N, X).
        weight(X, W) :- id(N, X), W is N * 1.5.
        colour(X, C) :- id(N, X), I is N mod 3, nth0(I, [red, green, blue], C).
        broken(X) :- id(N, X), N mod 4 =:= 0.
        thing(X) :- id(_, X).
        pos(heavy(X)) :- weight(X, W), W > 30.
        pos(sound(X)) :- thing(X), \\+ broken(X).
        pos(ripe(X)) :- colour(X, red).
        pos(same(X, X)) :- thing(X).
    ";
    check_goals(
        program,
        &[
            "foil(heavy/1, [weight/2, broken/1], [C]), C =@= (heavy(X) :- weight(X, W), W > 30.0)",
            "foil(sound/1, [weight/2, broken/1], [C]), C =@= (sound(X) :- \\+ broken(X))",
            "foil(ripe/1, [colour/2, broken/1], [C]), C =@= (ripe(X) :- colour(X, red))",
            "foil(same/2, [thing/1], [C]), C =@= same(X, X)",
        ],
    );
}

#[test]
fn learning_again_replaces_only_what_was_learned() {
    let program =
        "p(a). p(b). p(c). p(d). q(e). q(f). t(mine). pos(t(X)) :- p(X). neg(t(X)) :- q(X).";
    check_answers(
        program,
        &[
            ("foil(t/1, [p/1], _, [assert(false)]), learned(_)", "false"),
            (
                "foil(t/1, [p/1], _), foil(t/1, [p/1], _), findall(X, t(X), L)",
                "L = [mine, a, b, c, d]",
            ),
            ("forget(t/1), findall(X, t(X), L)", "L = [mine]"),
            ("assert_model([(t(X) :- q(X))]), findall(Y, t(Y), L)", "L = [mine, e, f]"),
        ],
    );
}

#[test]
fn reported_coverage_is_what_the_asserted_clauses_prove() {
    // A seeded random graph with random labels, some of them noise.
    let program = "
        :- dynamic edge/2, red/1, pos/1, neg/1.
        :- modeh(1, t(+n)). :- modeb(*, edge(+n, -n)). :- modeb(1, red(+n)). :- set(noise, 2).
        node(N) :- between(1, 24, I), atom_concat(n, I, N).
        problem(Seed) :-
            set_random(seed(Seed)), maplist(retractall, [edge(_, _), red(_), pos(_), neg(_)]),
            forall((node(A), node(B), random(R), R < 0.07), assertz(edge(A, B))),
            forall((node(A), random(R), R < 0.4), assertz(red(A))),
            forall(node(A), ( ( edge(A, B), red(B) ; random(R), R < 0.2 ) -> assertz(pos(t(A))) ; \
                assertz(neg(t(A))) )).
        count(Goal, N) :- aggregate_all(count, Goal, N).
        agrees(Learner) :-
            One =.. [Learner, [threads(1)]], Three =.. [Learner, [threads(3)]],
            learn(One, Cs), learn(Three, Same), Cs =@= Same,
            findall(pos(E), pos(E), Examples, Negatives), findall(neg(E), neg(E), Negatives),
            evaluate(Cs, Examples, Report), memberchk(confusion([pos-[P, _], neg-[N, _]]), Report),
            count((pos(E), once(E)), P), count((neg(E), once(E)), N).
    ";
    check_goals(
        program,
        &["forall(between(1, 8, Seed), (problem(Seed), agrees(foil), agrees(progol), \
             agrees(cigol)))"],
    );
}

#[test]
fn validation_asserts_nothing_and_keeps_test_facts_from_training() {
    // Nothing but the facts themselves could tell these positives from the negatives.
    let program = "thing(N) :- between(1, 20, I), atom_concat(x, I, N).
        t(x1). t(x2). t(x3). t(x4). t(x5). t(x6). t(x7). t(x8).";
    let learner = "foil([target(t/1), background([thing/1, t/1])])";
    check_goals(
        program,
        &[&format!(
            "cross_validate({learner}, 4, R), memberchk(recall(0.0), R), \
             memberchk(examples(20), R), \\+ learned(_)"
        )],
    );
    let learner = "foil([target(granddaughter/2), background([parent/2, female/1])])";
    check_goals(
        &family(),
        &[
            &format!(
                "holdout({learner}, 0.7, R), memberchk(accuracy(1.0), R), memberchk(size(1), R)"
            ),
            &format!(
                "cross_validate({learner}, 3, [threads(1)], R), \
                 cross_validate({learner}, 3, [threads(2)], R), memberchk(f_measure(1.0), R)"
            ),
        ],
    );
}

#[test]
fn a_faulty_background_costs_one_proof_and_is_named_once() {
    let program = "
        :- modeh(1, t(+x)). :- modeb(1, loops(+x)). :- modeb(1, throws(+x)). \
            :- modeb(1, calls_missing(+x)).
        :- modeb(1, absent(+x)). :- modeb(1, good(+x)). :- modeb(1, good(+orphan)). \
            :- modeb(1, counts(+x)).
        :- dynamic seen/1.
        loops(X) :- loops(X). throws(X) :- _ is X + 1. calls_missing(X) :- missing(X).
        counts(X) :- assertz(seen(X)).
        good(a). good(b). good(c). good(d). good(e).
        pos(t(X)) :- good(X).
        neg(t(X)) :- member(X, [f, g, h, i, j]).
    ";
    for learner in ["foil", "progol"] {
        let run =
            check_goals(program, &[&format!("learn({learner}, [C]), C =@= (t(X) :- good(X))")]);
        for named in ["of loops/1", "of throws/1", "missing/1", "absent/1", "takes +orphan"] {
            assert_eq!(
                run.stderr.lines().filter(|line| line.contains(named)).count(),
                1,
                "{named}: {}",
                run.stderr
            );
        }
    }
}

#[test]
fn trouble_with_a_problem_is_named() {
    for (program, query, message) in [
        ("pos(t(a)). neg(t(a)). p(a).", "learn(foil, _).", "both positive and negative: t(a)"),
        ("pos(t(_)).", "learn(foil, _).", "an example may have no variables"),
        ("p(a).", "foil(t/1, [p/1], _).", "give pos/1 facts for t/1"),
        ("pos(t(a)). neg(t(b)).", "learn(progol, _), \\+ t(a).", "no background predicates"),
        ("pos(t(a)).", "learn(progol([noize(1)]), _).", "did you mean noise?"),
        ("pos(t(a)).", "learn(fiol, _).", "did you mean foil?"),
        (":- set(verbosity, 0).", "", "set(verbosity, 0) is ignored"),
        (
            "n(N) :- between(1, 200, N). pos(t(N, N)) :- n(N).",
            "foil(t/2, [n/1], _).",
            "the negatives are a sample",
        ),
    ] {
        let run = session(program, query);
        assert!(run.stderr.contains(message), "{query} said {}", run.stderr);
    }
}

const BACKGROUND: &str = "wings(tit). wings(owl). wings(emu). wings(bat). light(tit). light(owl). \
    light(bat). light(rat).\n";

#[test]
fn alephs_files_load_as_they_are() {
    let declarations =
        ":- modeh(1, flies(+a)). :- modeb(1, wings(+a)). :- modeb(1, light(+a)). :- [facts].\n";
    let scratch = Scratch::new()
        .with("p/facts.pl", BACKGROUND)
        .with("p/fly.b", declarations)
        .with("p/fly.f", "\u{feff}flies(tit).\r\n\r\nflies(owl). % hoots\r\nflies(bat).")
        .with("p/fly.n", "flies(emu).\nflies(rat).\n");
    let run = scratch.run(&["p/fly.b", "-g", "induce", "-t", "halt"], "");
    assert!(
        run.stdout.contains(
            "% Covers 3 positives and 0 negatives.\nflies(A) :-\n    wings(A),\n    light(A).\n"
        ),
        "{}{}",
        run.stdout,
        run.stderr
    );
    let run = scratch.run(&[], "read_examples('p/fly', [pos(flies(tit)), _, _, _, Last]).");
    assert_eq!(run.stdout, "Last = neg(flies(rat)).\n");

    let constraint =
        "false :- hypothesis(_, (wings(_), _), _).\nfalse :- hypothesis(_, (_, wings(_)), _).";
    let scratch = scratch.with("p/fly.b", format!("{declarations}{constraint}"));
    assert_eq!(scratch.run(&[], "read_all('p/fly'), learn(progol, Cs).").stdout, "Cs = [].\n");
}

#[test]
fn poppers_files_load_as_they_are() {
    let bias = "head_pred(flies,1).\nbody_pred(wings,1). % a comment\nbody_pred(light,1).\n\
        type(flies,(a,)).\ntype(wings,(a,)).\ntype(light,(a,)).\n:- clause(C), \
        #count{V : var(C,V)} != 1.\n";
    let examples = "pos(flies(tit)). pos(flies(owl)). neg(flies(emu)). neg(flies(rat)).";
    let scratch = Scratch::new()
        .with("p/bk.pl", BACKGROUND)
        .with("p/bias.pl", bias)
        .with("p/exs.pl", examples);
    let run = scratch.run(&["p"], "learn(progol, _), findall(X, flies(X), L).");
    assert_eq!(run.stdout, "L = [tit, owl, bat].\n");
    assert!(run.stderr.contains("bias.pl:7: skipped"), "{}", run.stderr);
}

#[test]
fn cigol_invents_a_predicate_and_obeys_its_oracle() {
    let program = example("cigol.pl") + "doubter((_ :- _)) :- fail.";
    check_goals(
        &program,
        &[
            "learn(cigol, Cs), length(Cs, 3), grandparent_1(ada, cora), \
             grandparent_1(bert, cora), forall(pos(E), E)",
            "learn(cigol([oracle(teacher)]), _), parent(bert, cora), \
             \\+ learned((grandparent_1(_, _) :- _))",
            "learn(cigol([oracle(doubter)]), Cs), \\+ member((grandparent(_, _) :- _), Cs), \
             \\+ learned((parent(_, _) :- _))",
        ],
    );
}

#[test]
fn explanations_show_the_steps() {
    let run = session(&family(), "foil(ancestor/2, [parent/2, ancestor/2], _, [explain(true)]).");
    // Of the 29 × 29 pairs, 100 are ancestors, and 40 of those are parents.
    assert!(run.stdout.contains("has 100 positive and 741 negative bindings"), "{}", run.stdout);
    let gain = format!("{:.3}", 40.0 * (842.0f64 / 101.0).log2());
    assert!(
        run.stdout.lines().any(|line| line.split_whitespace().eq([
            "parent(A,",
            "B)",
            "40",
            "0",
            &gain
        ])),
        "{}",
        run.stdout
    );
    let run = session(&example("progol.pl"), "learn(progol([explain(true)]), _).");
    assert!(run.stdout.starts_with("The bottom clause of needs_van(p1) is"), "{}", run.stdout);
}

const ANSWERS: &str = "findall(X-Y, ancestor(X, Y), L), length(L, N), print(N), nl";

fn saved_theory() -> Scratch {
    let scratch = Scratch::new().with("family.pl", example("family.pl"));
    scratch.run(
        &["family.pl"],
        "foil(ancestor/2, [parent/2, ancestor/2], _), save_learned('theory.pl').",
    );
    scratch
}

#[test]
fn a_saved_theory_loads_again() {
    let run = saved_theory().run(&["family.pl", "theory.pl", "-g", ANSWERS, "-t", "halt"], "");
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("100\n", ""));
}

#[test]
#[ignore = "needs ../shared or swipl"]
fn a_saved_theory_answers_the_same_in_swipl() {
    assert_eq!(
        swipl(&saved_theory(), &["-q", "-g", ANSWERS, "-t", "halt", "family.pl", "theory.pl"]),
        "100\n"
    );
}

#[test]
#[ignore = "needs ../shared or swipl"]
fn public_problems_are_learned() {
    let path = |name: &str| crate::support::shared(&format!("data/relational/{name}"));
    let scores = |learner: &str, problem: &str, test: &str, least: f64| {
        let (problem, test) = (path(problem), path(test));
        format!(
            "load_problem('{problem}'), learn({learner}, Cs), read_examples('{test}', Es), \
             evaluate(Cs, Es, R), memberchk(accuracy(A), R), A >= {least}"
        )
    };
    for goal in [
        scores("progol", "trains/trains", "trains/trains", 1.0) + ", Cs = [_]",
        scores("foil", "krk/krk.b", "krk/krk_test", 0.99),
        scores("progol", "krk/krk.b", "krk/krk_test", 0.99),
        scores("foil", "trains1000", "trains1000/test.pl", 1.0),
        scores("progol", "finddupl", "finddupl/test.pl", 0.99),
    ] {
        check_goals("", &[&goal]);
    }
}
