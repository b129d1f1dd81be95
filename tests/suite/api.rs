//! The crate as a library.

use std::io::Read;

use hornbeam::{Engine, Error, Term};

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
