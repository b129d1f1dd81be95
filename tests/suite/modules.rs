//! Modules, and the unit tests that stand on them.

use crate::support::{Run, Scratch, check_answers, session};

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
fn what_is_not_exported_is_unknown_and_its_module_is_named() {
    let run = with_shapes(":- use_module(shapes, [area/2]).", "hidden(_).\nremember(1).");
    for advice in ["the module shapes has hidden/1: export it", "remember/1: import it"] {
        assert!(run.stdout.is_empty() && run.stderr.contains(advice), "{}", run.stderr);
    }
}

#[test]
fn a_module_changes_users_facts_only_once_it_has_called_them() {
    check_answers(
        ":- dynamic count/1. count(0).",
        &[
            ("assertz(a:count(1)), retractall(b:count(_)), \\+ c:retract(count(_))", "true"),
            ("findall(X, count(X), L), findall(X, a:count(X), M)", "L = [0], M = [1]"),
            ("d:(count(_N), retract(count(_N)), assertz(count(5))), count(X)", "X = 5"),
        ],
    );
}

#[test]
fn operators_and_flags_stay_in_their_module_or_unit() {
    let scratch = Scratch::new()
        .with("fd.pl", ":- module(fd, [big/1]). :- use_module(library(clpfd)). big(X) :- X #> 9.")
        .with("lax.pl", ":- module(lax, [try/0]). :- set_prolog_flag(unknown, fail). try :- nope.")
        .with(
            "main.pl",
            ":- use_module([fd, lax]).
             :- begin_tests(u). :- op(700, xfx, likes). test(a) :- compound(a likes b).
             :- end_tests(u).",
        );
    let queries = "big(10), \\+ try, \\+ current_op(_, _, #>), \\+ current_op(_, _, likes).
        current_op(P, _, fd:(#>)), current_prolog_flag(unknown, U), run_tests.";
    let run = scratch.run(&["-q", "main.pl"], queries);
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("true.\nP = 700,\nU = error.\n", ""));
}

#[test]
fn a_script_in_a_module_need_not_export_main() {
    let script = ":- module(s, []). :- initialization(main, main). main([A]) :- writeln(A).";
    assert_eq!(Scratch::new().with("s.pl", script).run(&["s.pl", "--", "hi"], "").stdout, "hi\n");
}

#[test]
fn two_modules_can_include_one_file() {
    let scratch = Scratch::new()
        .with("common.pl", "shared(1).")
        .with("a.pl", ":- module(a, []). :- include(common).")
        .with("b.pl", ":- module(b, []). :- include(common).");
    let run = scratch.run(&["--all", "a.pl", "b.pl"], "[a], a:shared(X), b:shared(Y).");
    assert_eq!(run.stdout, "X = 1,\nY = 1.\n");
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

#[test]
fn a_wrong_answer_or_a_lost_assertion_fails_its_test() {
    let program = ":- begin_tests(g).
        test(a, [V = fail, nondet]) :- V = true.
        test(b, throws(_)) :- assertion(fail).
        test(c, fail) :- catch(assertion(atom_length(_, _)), _, fail).
        test(d, V = false) :- V = false.
        :- end_tests(g).";
    let run = session(program, "run_tests.");
    assert!(run.stderr.contains("3 failed, 1 passed"), "{}", run.stderr);
}

#[test]
fn a_meta_predicate_of_user_gets_its_module_from_user_too() {
    let program = ":- meta_predicate home(0, -). home(Module:_, Module). own(M) :- home(true, M).";
    let goal = "own(user), home(true, user), G = home(true), call(G, user), home(m:true, m)";
    Scratch::new().with("p.pl", program).prove(&["p.pl"], goal);
}

#[test]
fn load_files_reads_a_stream_into_a_module() {
    let load = |text| {
        format!(
            "open_string(\"who({text}).\", S{text}), load_files(sub, [stream(S{text}), module(m)])"
        )
    };
    let goal = format!(
        "{}, {}, findall(X, m:who(X), [2]), \\+ current_predicate(who/1)",
        load(1),
        load(2)
    );
    Scratch::new().with("sub.pl", "who(disk).").prove(&[], &goal);
}
