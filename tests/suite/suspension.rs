//! A top level whose reads and tracer wait for the user without blocking.

use hornbeam::{Status, Toplevel, Wanted, Wish};

use crate::front_end::{Screen, toplevel_with};

const TERM: Status = Status::NeedsInput(Wanted::Term);
const LINE: Status = Status::NeedsInput(Wanted::Line);
const STEP: Status = Status::NeedsInput(Wanted::Step);

fn suspending(contents: &[(&str, &str)]) -> (Toplevel, Screen) {
    let (mut toplevel, screen, _) = toplevel_with(contents);
    toplevel.suspend_reads();
    toplevel.ask("prompt(_, '')");
    screen.take();
    (toplevel, screen)
}

/// Types each line when it is asked for, and gives the last status.
fn type_in(toplevel: &mut Toplevel, mut status: Status, lines: &[&str]) -> Status {
    for line in lines {
        assert!(matches!(status, Status::NeedsInput(_)), "{status:?} before {line}");
        status = toplevel.input(Some(line));
    }
    status
}

#[test]
fn every_kind_of_read_waits_under_every_control_construct() {
    let (mut toplevel, screen) = suspending(&[]);
    let cases: &[(&str, &[&str], &str)] = &[
        ("read(X), read(Y), read(Z)", &["a. f(b)", "", "c % why"], "X = a,\nY = f(b),\nZ = c.\n"),
        ("read(X), read(Y)", &["[a,", "b", "]", "c :- % if", "d"], "X = [a, b],\nY = (c:-d).\n"),
        ("peek_char(C), read(X)", &["yes"], "C = y,\nX = yes.\n"),
        ("read(X), read_line_to_string(user_input, S)", &["a.\tb"], "X = a,\nS = \"\\tb\".\n"),
        ("catch(read(X), _, fail)", &["a."], "X = a.\n"),
        ("catch(read(_), error(syntax_error(_), _), read(X))", &["a b", "c"], "X = c.\n"),
        ("findall(_X, (between(1, 2, _), read(_X)), L)", &["a", "b"], "L = [a, b].\n"),
        ("forall(member(_X, [a, b]), read(_X))", &["a", "c"], "false.\n"),
        ("freeze(X, read(Y)), read(X)", &["a", "b"], "X = a,\nY = b.\n"),
        ("with_output_to(atom(A), (write(a), read(_X), write(_X)))", &["b"], "A = ab.\n"),
        ("read_line_to_string(user_input, S)", &["no stop"], "S = \"no stop\".\n"),
        ("read_string(user_input, 4, S)", &["a", "bc"], "S = \"a\\nbc\".\n"),
        ("peek_char(A), get_code(B), get_code(C)", &["x"], "A = x,\nB = 120,\nC = 10.\n"),
        ("get_single_char(A), get_single_char(B)", &[" ", ""], "A = 32,\nB = 10.\n"),
        ("read(X). read(Y).", &["a", "b"], "X = a.\nY = b.\n"),
    ];
    for (query, lines, printed) in cases {
        let status = toplevel.ask(query);
        assert_eq!(type_in(&mut toplevel, status, lines), Status::Ready, "{query}");
        assert_eq!(screen.take(), *printed, "{query}");
    }
}

#[test]
fn the_end_of_input_holds_for_one_read_and_typed_text_for_one_query() {
    let (mut toplevel, screen) = suspending(&[]);
    assert_eq!(toplevel.ask("read(X), read(Y)"), TERM);
    assert_eq!(toplevel.input(None), TERM);
    assert_eq!(toplevel.input(Some("a. unread.")), Status::Ready);
    assert_eq!(screen.take(), "X = end_of_file,\nY = a.\n");
    assert_eq!(toplevel.ask("member(N, [1, 2, 3]), read(X)"), TERM);
    assert_eq!(toplevel.input(Some("a")), Status::Waiting);
    let status = toplevel.reply(Wish::All);
    assert_eq!(type_in(&mut toplevel, status, &["b", "c"]), Status::Ready);
    assert_eq!(screen.take(), "N = 1,\nX = a ;\nN = 2,\nX = b ;\nN = 3,\nX = c.\n");
}

#[test]
fn directives_and_initialization_goals_wait_in_nested_files() {
    let main = ":- initialization(say(last)).\nsay(N) :- read(X), print(N-X), nl.\n\
                :- say(first).\n:- [inner].\n:- read(yes).\nafter(1).\n";
    let inner = ":- initialization(say(inner)).\n:- initialization(say(main), main).\nwithin(2).\n";
    let (mut toplevel, screen) = suspending(&[("main.pl", main), ("inner.pl", inner)]);
    let status = toplevel.load("main.pl");
    assert_eq!(type_in(&mut toplevel, status, &["a", "b", "no", "c", "d"]), Status::Ready);
    let printed = screen.take();
    assert!(printed.starts_with("first-a\ninner-b\n") && printed.ends_with("last-c\nmain-d\n"));
    assert!(printed.contains("the directive read(yes) failed") && printed.contains("main.pl:5"));
    let status =
        toplevel.ask("consult([inner, user]), findall(_X, (after(_X) ; within(_X) ; own(_X)), L)");
    assert_eq!(type_in(&mut toplevel, status, &["e", "own(3)."]), LINE);
    assert_eq!(toplevel.input(None), Status::Ready);
    assert!(screen.take().ends_with("L = [1, 2, 3].\n"));
}

#[test]
fn stopping_a_read_runs_cleanups_and_ends_the_load() {
    let program =
        "before.\n:- setup_call_cleanup(true, catch(read(_), _, true), writeln(cleaned)).\nafter.";
    let (mut toplevel, screen) = suspending(&[("a.pl", program)]);
    assert_eq!(toplevel.load("a.pl"), TERM);
    assert_eq!(toplevel.reply(Wish::Next), TERM);
    assert_eq!(toplevel.reply(Wish::Stop), Status::Interrupted);
    assert!(screen.take().starts_with("cleaned\n"));
    assert_eq!(toplevel.ask("[a]"), TERM);
    toplevel.ask("before, \\+ current_predicate(after/0), \\+ prolog_load_context(file, _)");
    assert!(screen.take().ends_with("true.\n"));
}

#[test]
fn a_read_that_cannot_wait_says_so() {
    let (mut toplevel, screen) = suspending(&[("a.pl", ":- read(_).\nafter.")]);
    for query in ["format('~@', [read(_)])", "format('~@', [consult(a)])"] {
        assert!(!matches!(toplevel.ask(query), Status::NeedsInput(_)));
        assert!(screen.take().contains("cannot wait for your input"), "{query}");
    }
    assert_eq!(toplevel.ask("after"), Status::Ready);
    assert!(toplevel.engine().load("a.pl").unwrap_err().to_string().contains("cannot wait"));
}

#[test]
fn the_tracer_creeps_skips_retries_and_aborts() {
    let (mut toplevel, screen) = suspending(&[("a.pl", "p(X) :- q(X).\nq(1).")]);
    toplevel.load("a.pl");
    assert_eq!(toplevel.ask("trace, p(X)"), STEP);
    assert_eq!(type_in(&mut toplevel, STEP, &["s", "r", "", "c", "c", "c"]), Status::Ready);
    let ports = [
        " Call: (1) p(X) ? skip",
        " Exit: (1) p(1) ? retry",
        " Call: (1) p(X) ? creep",
        "   Call: (2) q(X) ? creep",
        "   Exit: (2) q(1) ? creep",
        " Exit: (1) p(1) ? creep",
        "X = 1.",
    ];
    assert_eq!(Vec::from_iter(screen.take().lines()), ports);
    assert!(toplevel.is_tracing());
    assert_eq!(toplevel.ask("p(X)"), STEP);
    assert_eq!(toplevel.input(Some("a")), Status::Raised);
    toplevel.set_tracing(false);
    assert_eq!(toplevel.ask("p(X)"), Status::Ready);
}
