//! The crate as a library.

use std::io::Read;

use hornbeam::{BigInt, Engine, Error, Kind, Query, Reply, Term};

use crate::support::Scratch;

fn first(engine: &mut Engine, goal: &str) -> Result<Term, Error> {
    Ok(engine.query(goal)?.next().unwrap()?["X"].clone())
}

#[test]
fn errors_are_values_and_the_engine_goes_on() {
    let mut engine = Engine::new();
    engine.set_memory_limit(1 << 22);
    engine.consult("grow(T) :- grow(f(T)).").unwrap();
    assert!(matches!(first(&mut engine, "p(("), Err(Error::Syntax { .. })));
    assert!(matches!(first(&mut engine, "halt(3)"), Err(Error::Halted(3))));
    assert!(matches!(engine.consult(":- halt."), Err(Error::Halted(0))));
    assert!(
        matches!(first(&mut engine, "throw(up(1))"), Err(Error::Exception { ball, .. }) if ball.to_string() == "up(1)")
    );
    assert!(
        first(&mut engine, "grow(a)").unwrap_err().to_string().contains("grow/1 was recursing")
    );
    assert!(matches!(engine.load("absent.pl"), Err(Error::Exception { .. })));
    assert!(
        matches!(engine.consult("a b. c d."), Err(Error::Load { messages, .. }) if messages.len() == 2)
    );
    assert!(matches!(
        engine.query_with("true", &[("X", &Term::from(1))]),
        Err(Error::NoSuchVariable { .. })
    ));
    assert_eq!(first(&mut engine, "X is 6 * 7.").unwrap(), Term::from(42));
}

#[test]
fn answers_are_lazy_and_dropping_them_cleans_up() {
    let mut engine = Engine::new();
    let answers = engine.query("setup_call_cleanup(true, between(1, inf, X), assertz(done(yes)))");
    let numbers: Vec<_> =
        answers.unwrap().take(3).map(|answer| answer.unwrap()["X"].as_i64()).collect();
    assert_eq!(numbers, [Some(1), Some(2), Some(3)]);
    assert_eq!(first(&mut engine, "done(X)").unwrap(), Term::atom("yes"));
}

#[test]
fn streams_can_be_redirected_and_engines_sent_to_other_threads() {
    let ((mut output, output_end), (mut errors, errors_end)) =
        (std::io::pipe().unwrap(), std::io::pipe().unwrap());
    let (mut engine, scratch) =
        (Engine::new(), Scratch::new().with("echo.pl", "echo(Unused) :- read(X), print(X)."));
    engine.set_input(&b"'a b'."[..]);
    engine.set_output(output_end);
    engine.set_error_output(errors_end);
    engine.load(scratch.path().join("echo.pl")).unwrap();
    assert_eq!(
        std::thread::spawn(move || engine.query("echo(_)").unwrap().count()).join().unwrap(),
        1
    );
    let [mut written, mut warned] = [String::new(), String::new()];
    output.read_to_string(&mut written).and(errors.read_to_string(&mut warned)).unwrap();
    assert!(
        written == "'a b'" && warned.contains("singleton variable Unused"),
        "{written}{warned}"
    );
}

#[test]
fn deep_cyclic_and_huge_terms_come_out() {
    let mut engine = Engine::new();
    let deep =
        first(&mut engine, "numlist(1, 200000, L), foldl([_, T, s(T)]>>true, L, z, X)").unwrap();
    assert_eq!(deep.to_string().len(), 3 * 200_000 + 1);
    let cyclic = first(&mut engine, "X = [1.5, \"text\", _|X]").unwrap();
    assert!(cyclic.as_list().is_none() && cyclic == cyclic.clone());
    assert_eq!(cyclic.as_compound().unwrap().1[0].as_f64(), Some(1.5));
    let huge = first(&mut engine, "X is 2 ** 64").unwrap();
    assert_eq!((huge.as_i64(), huge.to_string().as_str()), (None, "18446744073709551616"));
}

/// A query for the values of `X`.
fn open(engine: &Engine, goal: &str) -> Query {
    let (goal, variables) = engine.read(goal).unwrap();
    Query::new(&goal, &[variables["X"].clone()])
}

fn next(engine: &mut Engine, query: &mut Query) -> Option<String> {
    query.next(engine).unwrap().map(|answer| answer[0].to_string())
}

#[test]
fn an_open_query_keeps_the_clauses_and_the_code_that_it_saw() {
    let mut engine = Engine::new();
    engine.consult(":- dynamic n/1. :- forall(between(1, 200, N), assertz(n(N))).").unwrap();
    engine.consult_as("rules", "p(X) :- n(N), X is 2 * N, X > 0.").unwrap();
    let mut query = open(&engine, "p(X)");
    for n in 1..=200 {
        assert_eq!(next(&mut engine, &mut query), Some((2 * n).to_string()));
        first(&mut engine, "retractall(n(_)), forall(between(1, 40, X), assertz(n(-1)))").unwrap();
        engine.consult_as("rules", &format!("p(X) :- n(N), X is N * {n}.")).unwrap();
        assert_eq!(first(&mut engine, "p(X)").unwrap().as_i64(), Some(-n));
    }
    assert_eq!(next(&mut engine, &mut query), None);
}

#[test]
fn open_queries_share_global_variables_but_not_backtrackable_ones() {
    let mut engine = Engine::new();
    first(&mut engine, "nb_setval(calls, count(0)), X = 0").unwrap();
    let goal = |own| {
        format!(
            "b_setval(own, {own}), repeat, nb_getval(calls, C), arg(1, C, M), N is M + 1, \
             nb_setarg(1, C, N), b_getval(own, Own), X = Own-N"
        )
    };
    let mut queries = ["a", "b", "c"].map(|own| (own, open(&engine, &goal(own))));
    for (count, at) in (1..).zip([0, 1, 0, 2, 2, 1, 0]) {
        let (own, query) = &mut queries[at];
        assert_eq!(next(&mut engine, query), Some(format!("{own}-{count}")));
    }
    drop(queries);
    assert_eq!(first(&mut engine, "nb_getval(calls, X)").unwrap().to_string(), "count(7)");
}

#[test]
fn a_dropped_query_is_cleaned_up_at_the_next_use() {
    let mut engine = Engine::new();
    let goal = "call_cleanup(member(X, [a, b]), assertz(cleaned))";
    let mut queries: Vec<Query> = (0..300).map(|_| open(&engine, goal)).collect();
    queries.iter_mut().for_each(|query| assert_eq!(next(&mut engine, query).unwrap(), "a"));
    drop(queries);
    assert_eq!(engine.query("cleaned").unwrap().count(), 300);
}

#[test]
fn a_host_predicate_may_query_throw_and_backtrack() {
    let mut engine = Engine::new();
    let factorial = |engine: &mut Engine, arguments: &[Term]| {
        let goal = "N =< 1 -> X = 1 ; M is N - 1, factorial(M, F), X is N * F";
        let answer = engine.query_with(goal, &[("N", &arguments[0])])?.next().unwrap()?;
        Ok(Reply::True(vec![answer["X"].clone()]))
    };
    engine.define("factorial", 2, factorial).unwrap();
    let expected = (1..=25).map(BigInt::from).product();
    assert_eq!(first(&mut engine, "factorial(25, X)").unwrap().kind(), Kind::BigInteger(expected));
    let error = first(&mut engine, "factorial(1000, X)").unwrap_err();
    assert!(error.to_string().contains("more than 64 deep"), "{error}");

    engine.define("up", 1, |_, arguments| Err(Error::throw(arguments[0].clone()))).unwrap();
    assert_eq!(first(&mut engine, "catch(up(f(1)), f(X), true)").unwrap().as_i64(), Some(1));

    let naturals = |_: &mut Engine, _: &[Term]| {
        let mut numbers = 0i64..;
        Ok(Reply::Each(Box::new(move |_| Ok(numbers.next().map(|n| vec![Term::from(n)])))))
    };
    engine.define("natural", 1, naturals).unwrap();
    assert_eq!(first(&mut engine, "natural(X), X * X > 50").unwrap().as_i64(), Some(8));
    let thrice = |_: &mut Engine, _: &[Term]| {
        let mut numbers = 1i64..4;
        Ok(Reply::Each(Box::new(move |_| Ok(numbers.next().map(|n| vec![Term::from(n)])))))
    };
    engine.define("natural", 1, thrice).unwrap();
    let all = first(&mut engine, "findall(N, natural(N), X)").unwrap();
    assert_eq!(all.to_string(), "[1,2,3]");
    assert!(engine.define("atom", 1, naturals).is_err());
}

#[test]
fn rows_that_do_not_fit_change_nothing() {
    let mut engine = Engine::new();
    let rows = |text| Term::parse(text).unwrap();
    engine.add_facts("edge", 2, &rows("[[a, b]]"), false).unwrap();
    let error = engine.add_facts("edge", 2, &rows("[[b, c], [d]]"), true).unwrap_err();
    assert!(error.to_string().contains("row 2 does not fit edge/2"), "{error}");
    assert_eq!(first(&mut engine, "findall(A-B, edge(A, B), X)").unwrap(), rows("[a-b]"));
}
