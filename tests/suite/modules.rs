//! Modules, and the unit tests that stand on them.

use crate::support::{Run, Scratch, session};

const SHAPES: &str = "
    :- module(shapes, [area/2, twice/1, word//1, op(700, xfx, has_area), (has_area)/2, remember/1]).
    :- meta_predicate twice(0).
    :- dynamic noted/1.
    area(Shape, Area) :- maplist(helper, [Shape], [Area]).
    Shape has_area Area :- area(Shape, Area).
    helper(square(S), A) :- A is S * S.
    twice(Goal) :- Goal, Goal.
    word(W) --> letter(W).
    letter(a) --> [a].
    remember(X) :- assertz(noted(X)).
    hidden(from_shapes).
    user:portray(secret) :- hidden(X), write(X).";

fn with_shapes(program: &str, queries: &str) -> Run {
    let scratch = Scratch::new().with("shapes.pl", SHAPES).with("main.pl", program);
    scratch.run(&["main.pl"], queries)
}

#[test]
fn a_modules_own_predicates_win_inside_it() {
    let run = with_shapes(
        ":- use_module(shapes).\nhelper(_, mine).\nletter(b) --> [b].\nhidden(from_user).",
        "square(3) has_area A, helper(x, B), phrase(word(W), [a]).
         twice((hidden(X), write(X))).
         shapes:hidden(X), M = shapes, M:helper(square(2), Y).
         remember(1), shapes:retract(noted(X)), assertz(shapes:noted(2)), clause(shapes:noted(Y), true).
         print(secret).
         why(area(square(2), _)).",
    );
    let expected = "A = 9,\nB = mine,\nW = a.\nfrom_userfrom_user\nX = from_user.\n\
                    X = from_shapes,\nM = shapes,\nY = 4.\nX = 1,\nY = 2.\nfrom_shapes\ntrue.\n\
                    area(square(2), 4)  [shapes.pl:5]\n└─ maplist(helper, [square(2)], [4])\ntrue.\n";
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), (expected, ""));
}

#[test]
fn what_is_not_exported_can_be_called_while_its_name_is_unique() {
    let run =
        with_shapes(":- use_module(shapes).", "hidden(X).\nassertz(other:hidden(2)), hidden(_).");
    assert_eq!(run.stdout, "X = from_shapes.\n");
    assert!(
        run.stderr.contains("did you mean shapes:hidden/1 or other:hidden/1?"),
        "{}",
        run.stderr
    );
}

#[test]
fn import_lists_choose_and_rename() {
    let program =
        ":- use_module(shapes, [area/2 as size]).\n:- use_module(library(lists), [last/2 as end]).
                   last(_, mine).";
    let run = with_shapes(
        program,
        "size(square(2), A), end([a, b], B), last([a], C), lists:last([a], D).",
    );
    assert_eq!(run.stdout, "A = 4,\nB = b,\nC = mine,\nD = a.\n");
}

const PASSING: &str = "
    double(X, Y) :- Y is 2 * X.
    helper(student).
    :- dynamic stored/1.
    :- begin_tests(a, [setup(assertz(stored(unit)))]).
    helper(a).
    test(plain) :- helper(a), stored(unit).
    test(value, Y == 4) :- double(2, Y).
    test(condition, true(Y > 3)) :- double(2, Y).
    test(all, all(X == [b, a])) :- member(X, [b, a]).
    test(set, set(X == [a, b])) :- member(X, [b, a, b]).
    test(fails, fail) :- double(2, 5).
    test(throws, throws(oops)) :- throw(oops).
    test(error, error(type_error(_, _))) :- double(a, _).
    test(nondet, nondet) :- member(_, [1, 2]).
    test(each, [forall(member(X-Y, [1-2, 2-4])), true(Z =:= Y)]) :- double(X, Z).
    test(around, [setup(assertz(stored(X))), cleanup(retract(stored(X)))]) :- once(stored(X)).
    test(blocked, blocked(later)) :- fail.
    test(fixme, fixme(bug)) :- fail.
    test(skipped, condition(current_prolog_flag(argv, []))) :- fail.
    :- end_tests(a).
    :- begin_tests(b).
    test(own_names) :- helper(student).
    :- end_tests(b).";

#[test]
fn a_graders_command_line_runs_the_tests() {
    let scratch = Scratch::new().with("a.pl", "").with("a.plt", PASSING);
    let words = "-f a.pl -s a.plt -g run_tests,halt -t halt(1) --on-error=status -- --all";
    let run = scratch.run(&words.split(' ').collect::<Vec<_>>(), "");
    assert_eq!(run.stderr, "% Tests: 13 passed, 1 blocked, 1 skipped, 1 fixme.\n");
    assert_eq!(run.status, Some(0));
}

#[test]
fn a_failed_test_shows_its_place_and_what_came() {
    let program = ":- begin_tests(t).
test(value, X == 3) :- X is 1 + 1.
test(fails) :- fail.
test(succeeds, fail) :- true.
test(all, all(X == [a])) :- member(X, [a, b]).
test(raises) :- atom_length(_, _).
test(quiet, throws(oops)) :- true.
test(each, forall(member(X, [1, 2]))) :- X < 2.
test(choice) :- member(_, [a, b]).
test(misspelt, nodnet) :- true.
:- end_tests(t).";
    let run = session(program, "run_tests.");
    assert_eq!(run.stdout, "false.\n");
    insta::assert_snapshot!(run.stderr);
}

#[test]
fn a_test_can_call_the_programs_own_test() {
    let program = "test(X) :- X = 1.
        :- begin_tests(own).
        test(calls) :- test(X), X == 1.
        test(raises, exception(oops)) :- throw(oops).
        test(is_checked, [occurs_check(true), fail]) :- X = f(X).
        :- end_tests(own).";
    let run = session(program, "run_tests.");
    assert!(run.stderr.contains("3 passed"), "{}", run.stderr);
}
