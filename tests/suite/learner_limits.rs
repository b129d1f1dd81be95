//! Learners inside limits and modules. Each endless background would hang its test.

use crate::support::{Scratch, check_answers, check_goals};

const ENDLESS: &str = "
    spin(_) :- repeat, numlist(1, 20000, L), msort(L, _), fail.
    stubborn(X) :- catch(spin(X), _, stubborn(X)).
    :- table tabled/1.
    tabled(X) :- spin(X).
    pos(p(X)) :- between(1, 200, X).
    neg(p(X)) :- between(201, 400, X).
    each(Goal, Learner, Options) :-
        forall(( member(Name, [foil, progol, smallest]), member(Slow, [spin, stubborn, tabled]) ),
               ( Learner =.. [Name, [background([Slow/1])|Options]], Goal )).";

#[test]
fn a_time_limit_ends_a_proof_of_the_background() {
    let run = check_goals(ENDLESS, &["each(learn(L, _), L, [time_limit(0.05)])"]);
    // The inference limit may end the others first, but not the filling of a table.
    assert!(run.stderr.matches("time_limit cut the search short").count() >= 3, "{}", run.stderr);
}

#[test]
fn the_background_cannot_catch_the_alarm() {
    let stopped =
        "catch((call_with_time_limit(0.05, learn(L, _)), fail), time_limit_exceeded, true)";
    check_goals(ENDLESS, &[&format!("each({stopped}, L, [])")]);
}

#[test]
fn a_learner_works_in_its_callers_module() {
    check_answers(
        "m:pos(p(1)). m:pos(p(2)). m:neg(p(3)). m:small(1). m:small(2). small(3).
         m:go(Learner, Clauses) :- m:learn(Learner, Clauses).
         m:fitness([X], X). fitness([X], Y) :- Y is 10 - X.",
        &[
            ("forall(member(L, [foil, progol, smallest]), m:go(L, [(p(X) :- small(X))]))", "true"),
            ("findall(X, m:p(X), Xs)", "Xs = [1, 2]"),
            ("m:evolve([[1, 2, 3]], fitness, Best, [])", "Best = [3]"),
            ("evolve([[1, 2, 3]], m:fitness, Best, [])", "Best = [3]"),
            ("m:evolve([[1, 2, 3]], user:fitness, Best, [])", "Best = [1]"),
        ],
    );
}

#[test]
fn a_time_limit_ends_any_goal_that_a_learner_calls() {
    let program = format!(
        "{ENDLESS} endless(_, _) :- stubborn(_).
         score([X], X) :- flag(calls, N, N + 1), ( N < 5 -> true ; stubborn(_) ).
         example(a, [x = 1]). example(b, [x = 2]). m:example(_, _) :- stubborn(_).
         stops(Goal) :- catch((Goal, fail), error(resource_error(time_limit), _), true)."
    );
    check_goals(
        &program,
        &[
            "stops(m:learn(c45([time_limit(0.05)]), _))",
            "stops(learn(prolog(endless, endless, [time_limit(0.05)]), _))",
            "stops(evolve([[1, 2]], endless, _, [time_limit(0.05)]))",
            "numlist(1, 99, L), evolve([L], score, [_], [time_limit(0.5)])",
        ],
    );
}

#[test]
fn the_background_may_limit_its_own_inferences() {
    let program = "count(0). count(N) :- N > 0, M is N - 1, count(M).
        quick(N) :- call_with_inference_limit(count(N), 100, Outcome), Outcome \\== inference_limit_exceeded.
        pos(t(1)). pos(t(5)). pos(t(9)). neg(t(500)). neg(t(700)).";
    let goal = "learn(smallest([background([quick/1])]), M), M =@= [(t(A) :- quick(A))]";
    Scratch::new().with("p.pl", program).prove(&["p.pl"], goal);
}
