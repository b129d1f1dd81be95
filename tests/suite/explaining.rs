//! The tracer, `why/1`, `why_not/1` and `listing/1`.

use crate::support::{Scratch, session};

const PROGRAM: &str = "\
parent(tom, bob).
parent(tom, liz).
parent(bob, ann).
female(liz).
female(ann).
daughter(Child, Elder) :- parent(Elder, Child), female(Child).
childless(X) :- \\+ parent(X, _).
sign(N, Sign) :- N > 0, !, Sign = positive.
sign(_, negative).
sign(zero, none).
late(X) :- parent(tom, X), trace, female(X), notrace.
";

#[track_caller]
fn check_trace(queries: &str, expected: &str) {
    assert_eq!(session(PROGRAM, queries).stderr, expected.trim_start_matches('\n'));
}

#[track_caller]
fn check_output(query: &str, expected: &str) {
    assert_eq!(session(PROGRAM, query).stdout, expected.trim_start_matches('\n'));
}

#[test]
fn the_four_ports_come_in_order() {
    check_trace(
        "trace, daughter(D, tom).",
        "
 Call: (1) daughter(D, tom)
   Call: (2) parent(tom, Child)
   Exit: (2) parent(tom, bob)
   Call: (2) female(bob)
   Fail: (2) female(bob)
   Redo: (2) parent(tom, bob)
   Exit: (2) parent(tom, liz)
   Call: (2) female(liz)
   Exit: (2) female(liz)
 Exit: (1) daughter(liz, tom)
",
    );
}

#[test]
fn tracing_lasts_until_notrace_and_sees_inside_the_library() {
    check_trace(
        "female(liz).\ntrace.\nmaplist(female, [ann]).\nnotrace.\nfemale(liz).",
        "
 Call: (1) maplist(female, [ann])
   Call: (2) female(ann)
   Exit: (2) female(ann)
 Exit: (1) maplist(female, [ann])
",
    );
}

#[test]
fn a_clause_can_start_the_tracer() {
    check_trace(
        "late(X).",
        "
 Call: (1) female(bob)
 Fail: (1) female(bob)
 Call: (1) female(liz)
 Exit: (1) female(liz)
",
    );
}

#[test]
fn a_spy_point_shows_only_its_predicate() {
    check_trace(
        "spy(female/1).\ndaughter(ann, bob).\nnospy(female).\ndaughter(ann, bob).",
        "
% Spy point on female/1.
*  Call: (2) female(ann)
*  Exit: (2) female(ann)
",
    );
}

#[test]
fn tracing_changes_no_answer() {
    let queries = "
        daughter(X, Y).
        sign(1, S).
        findall(X, (parent(X, _) ; X = z), L).
        ( parent(tom, X) *-> true ; X = none ).
        ( parent(tom, X), ! ; X = none ).
        catch((parent(X, _), throw(X)), Ball, true).
        setof(C, parent(P, C), Cs).
        dif(X, bob), parent(tom, X).
        assertz(n(1)), assertz(n(2)), n(X), retractall(n(_)).
        set_prolog_flag(iso, true), childless(ann).
    ";
    let answers = |first: &str| {
        let scratch = Scratch::new().with("program.pl", PROGRAM);
        let stdout = scratch.run(&["--all", "program.pl"], &format!("{first}.{queries}")).stdout;
        // Whether a last answer is known to be the last depends on the indexing.
        stdout.replace(" ;\nfalse.", ".")
    };
    assert!(answers("true").ends_with("X = 1 ;\nX = 2.\ntrue.\n"));
    assert_eq!(answers("trace"), answers("true"));
}

#[test]
fn why_prints_each_proof() {
    check_output(
        "why(daughter(D, _)), why(childless(D)).\n;\n",
        "
daughter(liz, tom)  [program.pl:6]
├─ parent(tom, liz)  [program.pl:2]
└─ female(liz)  [program.pl:4]
childless(liz)  [program.pl:7]
└─ \\+parent(liz, _)
D = liz ;
daughter(ann, bob)  [program.pl:6]
├─ parent(bob, ann)  [program.pl:3]
└─ female(ann)  [program.pl:5]
childless(ann)  [program.pl:7]
└─ \\+parent(ann, _)
D = ann.
",
    );
}

#[test]
fn why_not_finds_the_goal_that_fails() {
    check_output(
        "why_not(daughter(bob, E)).\nwhy_not(childless(bob)).\nwhy_not(sign(1, negative)).\n\
         why_not(female(X)).",
        "
daughter(bob, _) fails
└─ clause 1 [program.pl:6] fails at female(bob)
   └─ no clause of female/1 matches
true.
childless(bob) fails
└─ clause 1 [program.pl:7] fails at \\+parent(bob, _)
   └─ parent(bob, ann) succeeds
true.
sign(1, negative) fails
├─ clause 1 [program.pl:8] fails at negative=positive
├─ its cut keeps the later clauses from being tried
└─ the head of the other clause does not match
true.
female(liz) succeeds: why/1 shows how
true.
",
    );
}

#[test]
fn a_deep_proof_is_cut_short() {
    let run = session("down(0).\ndown(N) :- N > 0, M is N - 1, down(M).", "why(down(100000)).");
    assert!(run.stdout.lines().count() < 200 && run.stdout.contains("└─ ..."), "{}", run.stderr);
}

#[test]
fn a_learned_relation_is_marked_and_explained() {
    let program =
        "bird(tit). bird(owl). pos(flies(tit)). pos(flies(owl)). neg(flies(cod)). neg(flies(eel)).
        flies(Thing) :- Thing == kite.";
    let queries =
        "foil(flies/1, [bird/1], _).\nwhy(flies(owl)).\nwhy_not(flies(cod)).\nlisting(flies).";
    let output = session(program, queries).stdout;
    for expected in [
        "flies(owl)  [learned]\n└─ bird(owl)  [program.pl:1]\n",
        "clause 2 [learned] fails at bird(cod)\n",
        "flies(Thing) :-\n    Thing==kite.\n% Learned:\nflies(A) :-\n    bird(A).",
    ] {
        assert!(output.contains(expected), "{expected}\nis not in\n{output}");
    }
}

#[test]
fn long_clauses_are_wrapped() {
    check_output(
        "numlist(1001, 1016, L), portray_clause(wide(first(L), second)), fail.",
        "
wide(first([1001, 1002, 1003, 1004, 1005, 1006, 1007, 1008, 1009, 1010, 1011,
            1012, 1013, 1014, 1015, 1016]),
     second).
false.
",
    );
}

#[test]
fn a_cyclic_answer_goes_by_its_name() {
    check_output("X = f(X), Y = [a, X|Y].", "X = f(X),\nY = [a, f(X)|Y].\n");
}
