//! Relational problems mean what their authors meant: Aleph's files, Popper's, and databases.

use crate::support::{Run, Scratch, check_goals, repository_file, session};

/// Runs a goal, which must succeed, on one of the problems beside this file.
#[track_caller]
fn on_case(name: &str, goal: &str) -> Run {
    let path = repository_file("tests/suite/problems").join(name);
    succeeds(&Scratch::new(), path.to_str().unwrap(), goal)
}

#[track_caller]
fn succeeds(scratch: &Scratch, file: &str, goal: &str) -> Run {
    let run = scratch.run(&[file, "-g", goal, "-t", "halt"], "");
    assert_eq!(run.status, Some(0), "{file}: {goal}\n{}{}", run.stdout, run.stderr);
    run
}

#[track_caller]
fn says(run: &Run, text: &str) {
    assert!(run.stderr.contains(text) || run.stdout.contains(text), "{}{}", run.stdout, run.stderr);
}

#[test]
fn each_case_gives_its_clauses() {
    let chain = "[(t(A) :- e(A, B), e(B, C), e(C, D), e(D, E), z(E))]";
    let both = "[(t(A) :- b(A), c(A))]";
    for (case, goal, clauses) in [
        ("numbered_examples", "learn(foil, M)", "[(f(A) :- red(A), big(A))]"),
        ("residue.pl", "learn(foil, M)", "[(good(A) :- residue(A, 0))]"),
        (
            "unknown_number.pl",
            "learn(foil, M), \\+ big(e0)",
            "[(big(A) :- val(A, B), number(B), B > 10)]",
        ),
        ("prune.b", "induce(M)", both),
        ("prune.b", "learn(foil([comparisons(false)]), M)", both),
        ("prune.b", "learn(smallest, M)", both),
        ("constraint_helper.b", "induce(M)", both),
        ("no_mode.b", "induce(M)", both),
        ("bias_rule", "induce(M)", both),
        ("background_pos.b", "induce(M), pos(7)", "[(t(A) :- pos(A))]"),
        ("lazy.b", "induce(M)", "[(t(A) :- lteq(A, 3.5))]"),
        ("infinite_settings.b", "induce(M), setting(nodes, inf)", "[(t(A) :- a(A))]"),
        ("pack.pl", "induce(M)", "[(t(A) :- a(A))]"),
        ("positives_only", "induce(M)", "[(gp(A, B) :- par(A, C), par(C, B))]"),
        ("long_chain", "induce(M)", chain),
        ("long_chain", "learn(progol, M)", chain),
        ("example_rules", "findall(X, pos(t(X)), [1, 2, 3]), induce(M)", "[(t(A) :- a(A))]"),
    ] {
        on_case(case, &format!("{goal}, M =@= {clauses}"));
    }
    on_case("side_effect.pl", "learn(foil, _), findall(X, stock(X), [1, 2])");
    on_case("two_targets.b", "induce, dad(a, c), mum(b, d), forget(dad/2), mum(b, c)");
    on_case("two_heads", "induce, forall(pos(E), E), \\+ (neg(E), E)");
    on_case("two_heads", "cross_validate(smallest, 2, R), memberchk(examples(13), R)");
    for learner in ["smallest", "progol"] {
        on_case(
            "no_directions",
            &format!("learn({learner}, [(_ :- add(_, _, _), add(_, _, _))]), total(2, 3, 4, 9)"),
        );
    }
}

#[test]
fn a_column_is_learned_from_the_other_tables() {
    let toys = "once((orders(_, K, P, Amount), product(P, toy), Amount > 50))";
    let right = format!(
        "forall(customer(K, _, V), (findall(W, churn(K, W), [V]), ({toys} -> V = yes ; V = no)))"
    );
    on_case("shop", &format!("learn(foil([target(customer:churn)]), _), {right}"));
    on_case(
        "shop",
        "cross_validate(foil([target(customer:churn)]), 10, R), memberchk(accuracy(A), R), A > 0.8",
    );
    let run = on_case("shop", "catch(learn(foil([target(customer:chrun)]), _), E, print(E))");
    says(&run, "did you mean churn?");

    let rows = (0..60).map(|it| {
        format!("{it};{};{}\n", it * 7 % 60, ["low", "mid", "top", "top"][it * 7 % 60 / 15])
    });
    let scratch = Scratch::new()
        .with("a.pl", "")
        .with("x.csv", format!("id;size;band\n{}", String::from_iter(rows)));
    let goal = "load_relation('x.csv', [as(item)]), learn(foil([target(item:band)]), _)";
    succeeds(
        &scratch,
        "a.pl",
        &format!("{goal}, forall(item(K, _, V), findall(W, band(K, W), [V]))"),
    );
}

#[test]
fn learning_changes_nothing_but_a_named_memo_table() {
    let program = "
        :- dynamic stock/1, memo/1.
        stock(a). stock(b). good(a). good(b).
        sells(X) :- nonvar(X), maplist(retract, [stock(X)]).
        shouts(X) :- nonvar(X), good(X), G = write(noise), call(G).
        cached(X) :- memo(X) -> true ; good(X), assertz(memo(X)).
        pos(t(a)). pos(t(b)). neg(t(c)).
    ";
    let run = check_goals(
        program,
        &[
            "learn(progol, _), findall(X, stock(X), [a, b]), \\+ memo(_)",
            "foil(t/1, [sells/1], []), findall(X, stock(X), [a, b])",
            "foil(t/1, [shouts/1], [_])",
            "foil(t/1, [cached/1], [_]), memo(a)",
        ],
    );
    says(&run, "sells/1 is left out of the background, since it calls retract/1");
    assert!(!run.stdout.contains("noise"));
}

#[test]
fn foil_does_not_cut_on_the_numbers_of_examples() {
    let facts =
        (0..20).map(|it| format!("colour({it}, {}).\n", if it < 10 { "red" } else { "blue" }));
    let examples = "pos(t(N)) :- between(0, 9, N).\nneg(t(N)) :- between(10, 19, N).\n";
    check_goals(
        &(String::from_iter(facts) + examples),
        &[
            "foil(t/1, [colour/2], M), M =@= [(t(A) :- colour(A, red))]",
            "foil(t/1, [], M), M =@= [(t(A) :- A =< 9)]",
        ],
    );
}

#[test]
fn negatives_are_made_up_only_where_that_is_expected() {
    let run = on_case("positives_only", "learn(progol, M), show(M)");
    says(&run, "0 of 0 negatives");
    says(&run, "negatives(closed_world)");
    says(
        &on_case("positives_only", "learn(progol([negatives(closed_world)]), M), show(M)"),
        "of 62 negatives",
    );
    says(&session("p(a). q(b). t(a).", "foil(t/1, [p/1], _)."), "in a closed world");
    check_goals("p(a). p(b). t(a).", &["foil(t/1, [p/1], [t(_)], [negatives(none)])"]);
}

const ALEPH: &str = "
    :- modeh(1, t(+o)). :- modeb(1, a(+o)). :- modeb(1, b(+o)). :- modeb(1, c(+o)).
    a(1). a(2). a(3). b(1). b(2). b(3). b(4). c(1). c(2). c(3). c(5). o(N) :- between(1, 20, N).
";

fn aleph(more: &str) -> Scratch {
    let scratch = Scratch::new().with("p.b", format!("{ALEPH}{more}"));
    scratch
        .with("p.f", "t(1). t(2). t(3).")
        .with("p.n", "t(4). t(5). t(6).")
        .with("other.f", "t(1). t(9).")
}

#[test]
fn alephs_commands_and_settings_work() {
    let (a, both) = ("M =@= [(t(A) :- a(A))]", "M =@= [(t(A) :- b(A), c(A))]");
    for evaluation in ["mestimate", "wracc", "posonly"] {
        succeeds(&aleph(""), "p.b", &format!("set(evalfn, {evaluation}), induce(M), {a}"));
    }
    let cost = ":- set(evalfn, user).\n\
        cost((_ :- Body), _, Cost) :- Body = (b(_), c(_)) -> Cost = 0 ; Cost = 1.";
    succeeds(&aleph(cost), "p.b", &format!("induce(M), {both}"));
    let constraint =
        "false :- hypothesis(_, Body, _), has_a(Body).\nhas_a(Body) :- in(Body, a(_)).";
    succeeds(&aleph(constraint), "p.b", &format!("induce(M), {both}"));
    says(&succeeds(&aleph("false :- missing."), "p.b", "induce"), "missing/0");
    says(
        &succeeds(&aleph(""), "p.b", "sat(2), show(bottom), reduce, \\+ learned(_)"),
        "t(A) :-\n    a(A).",
    );
    succeeds(
        &aleph(""),
        "p.b",
        "induce_cover, induce_max, show(theory), test('other.f', noshow, 1, 2)",
    );
    succeeds(
        &aleph(""),
        "p.b",
        "set(noise, 3), setting(noise, 3), noset(noise), setting(noise, 0)",
    );
    succeeds(
        &aleph(":- set(train_pos, 'other.f')."),
        "p.b",
        "findall(X, pos(t(X)), [1, 9]), neg(t(4))",
    );
    says(&succeeds(&aleph(":- set(test_pos, 'other.f')."), "p.b", "induce"), "On the test set");
    let near = ":- modeb(1, near(+o, +o)). :- modeb(1, next(+o, -o)). :- commutative(near/2).
        next(X, Y) :- Y is X + 1. near(X, Y) :- abs(X - Y) =:= 1.";
    let count = "bottom_clause(t(1), C), aggregate_all(count, (sub_term(G, C), \
        subsumes_term(near(_, _), G)), 1)";
    succeeds(&aleph(near), "p.b", count);
    for (goal, name) in [
        ("set(search, rls)", "stochastic"),
        ("induce_features", "feature"),
        ("set(abduce, true)", "abduction"),
    ] {
        says(&aleph("").run(&["p.b", "-g", goal, "-t", "halt"], ""), name);
    }
}

#[test]
fn poppers_bias_is_evaluated_and_its_examples_are_a_program() {
    let bias = "#const n = 2.\nmax_body(n).\nhead_pred(t,2).\nbody_pred(has,2;kind,2).\n\
        constant((k1;k2),k).
        body_pred(P,1) :- constant(P,_), P != k2.\ntype(P,(T,)) :- constant(P,T).\n\
            type(t,(ex,k)).\ntype(has,(ex,k)).
        :- clause(C), #count{V : var_type(C,V,ex)} != 1.\n:- not body_var(_,1).\n\
            :- clause(0), not clause(1).\n";
    let scratch = Scratch::new()
        .with("p/bias.pl", bias)
        .with(
            "p/bk.pl",
            "# A title\nhas(e1, a). has(e2, b). has(e3, a). has(e3, b). k1(a). k2(b). kind(z, z).",
        )
        .with(
            "p/exs.pl",
            "pos(t(e1, a)).\npos(t(e3, a).\nneg(t(e2, b)).\nneg(t(e2, X)) :- k1(X).\npos(t(_, a)).",
        );
    for learner in ["smallest", "progol"] {
        let run =
            succeeds(&scratch, "p", &format!("learn({learner}, _), t(e3, a), \\+ (neg(E), E)"));
        for warning in ["exs.pl:2: left out", "exs.pl:5: pos(t(_", "bias.pl:12: skipped"] {
            says(&run, warning);
        }
        assert_eq!(run.stderr.matches("skipped").count(), 1, "{}", run.stderr);
    }
    assert!(!succeeds(&scratch, "p", "set(nodes, 50), induce").stderr.contains("smallest"));
}

#[test]
fn a_search_that_stops_early_says_why() {
    says(&on_case("long_chain", "learn(progol([nodes(2)]), [])"), "stopped by nodes 2");
    for learner in ["foil", "progol", "smallest"] {
        says(&on_case("long_chain", &format!("learn({learner}([effort(0)]), [])")), "effort(N)");
    }
}

#[test]
fn every_meta_call_sees_the_theory_that_is_scored() {
    let goals = [
        "once(q(X))",
        "maplist(q, [X])",
        "findall(x, q(X), [_])",
        "apply_to(q, \
        X)",
    ]
    .map(|goal| {
        format!(
            "evaluate([(t(X) :- {goal}), q(a)], [pos(t(a)), neg(t(b))], R), \
            memberchk(accuracy(1.0), R), q(b), \\+ q(a)"
        )
    });
    check_goals(
        "q(b). apply_to(P, X) :- G =.. [P, X], call(G).",
        &goals.each_ref().map(String::as_str),
    );
}

#[test]
fn a_time_limit_replaces_the_budget() {
    for learner in ["foil", "progol", "smallest"] {
        let goal = format!("learn({learner}([effort(0), time_limit(600)]), [_])");
        assert!(!on_case("example_rules", &goal).stderr.contains("budget"));
    }
}
