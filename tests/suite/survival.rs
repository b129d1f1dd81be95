//! Runaway and huge goals give an answer or a catchable error, and the next goal still runs.

use std::process::{Command, Stdio};

use crate::support::{check_goals, session};

const PROGRAM: &str = "
    recurse(N) :- M is N + 1, recurse(M), M > 0.
    grow(T) :- grow(f(T)).
    branch :- branch.
    branch.
    exhausts(Goal) :- catch((Goal, fail), error(resource_error(_), _), true).
    survives(Goal) :- catch(Goal, error(_, _), true).
    left(0, 1) :- !.
    left(N, T + 1) :- M is N - 1, left(M, T).
    right(0, 1) :- !.
    right(N, 1 + T) :- M is N - 1, right(M, T).
    doubled(0, a) :- !.
    doubled(N, f(T, T)) :- M is N - 1, doubled(M, T).
    handles(T, Sum) :-
        copy_term(T, C), C = T, compare(=, C, T), Sum =:= T,
        assertz(kept(T)), retract(kept(K)), K == T,
        term_string(T, Text), term_string(Read, Text), Read == T.
";

#[test]
fn runaway_goals_raise_resource_errors() {
    check_goals(
        PROGRAM,
        &[
            "set_prolog_flag(memory_limit, 16000000)",
            "exhausts(recurse(0))",
            "exhausts(grow(a))",
            "exhausts(branch)",
            "exhausts(findall(x, repeat, _))",
            "exhausts(_ is 2 ** (2 ** 40))",
            "exhausts(_ is 1 << (1 << 40))",
            "exhausts(functor(_, f, 500000000))",
            "exhausts(format(atom(_), '~*c', [1000000000000, 0'a]))",
            "exhausts(tab(1000000000000))",
            "doubled(60, T), exhausts(term_string(T, _))",
        ],
    );
}

#[test]
fn terms_a_million_deep() {
    check_goals(
        PROGRAM,
        &["left(1000000, T), handles(T, 1000001)", "right(1000000, T), handles(T, 1000001)"],
    );
}

#[test]
fn a_list_of_five_million() {
    check_goals(PROGRAM, &["numlist(1, 5000000, L), copy_term(L, C), C == L, length(C, 5000000)"]);
}

#[test]
fn cyclic_terms() {
    check_goals(
        PROGRAM,
        &[
            "X = f(X), Y = f(Y), X = Y, X == Y, copy_term(X, C), cyclic_term(C)",
            "X = f(X), term_to_atom(X, A), A == 'f(...)'",
            "X = [a|X], term_to_atom(X, A), A == '[a|...]'",
            "X = X + 1, survives(_ is X), survives(assertz(kept(X))), survives(portray_clause(X))",
            "X = [a|X], survives(atom_chars(_, X)), survives(length(X, _)), survives(msort(X, _))",
        ],
    );
}

#[test]
fn malformed_text_loses_only_its_own_clause() {
    let run = session("a(1).\na(\0).\na('open).\na(2).\n/* open", "findall(X, a(X), L).\n");
    assert_eq!((run.stdout.as_str(), run.status), ("L = [1, 2].\n", Some(1)));
    assert_eq!(run.stderr.matches("syntax error").count(), 3, "{}", run.stderr);
}

#[test]
fn a_closed_standard_output_raises_an_error() {
    let goal = "catch((repeat, write(more), nl, fail), error(io_error(write, _), _), halt(7))";
    let mut command = Command::new(env!("CARGO_BIN_EXE_hornbeam"));
    command.args(["-g", goal]).stdin(Stdio::null()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().code(), Some(7));
}
