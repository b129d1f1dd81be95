//! What the compiler makes of some typical predicates, so that a change shows in review.

use crate::support::session;

const PROGRAM: &str = "
    app([], L, L).
    app([H|T], L, [H|R]) :- app(T, L, R).

    larger(X, Y, Z) :- X >= Y, !, Z = X.
    larger(_, Y, Y).

    size(leaf, 0).
    size(node(L, R), N) :- size(L, A), size(R, B), N is A + B + 1.

    sign(N, S) :- ( N < 0 -> S = minus ; \\+ zero(N) -> S = plus ; S = none ).

    depth(T, 0) :- atomic(T), !.
    depth(s(T), D) :- !, depth(T, E), D is E + 1.
    depth(_, 1).

    total(0, _, Sum, Sum) :- !.
    total(N, Term, Sum0, Sum) :- M is N - 1, arg(N, Term, X), Sum1 is Sum0 + X, total(M, Term, Sum1, Sum).
";

#[test]
fn compiled_code() {
    let run = session(
        PROGRAM,
        "forall(member(P, [app/3, larger/3, size/2, sign/2, depth/2, total/4]), \
         (wam_listing(P), nl)).",
    );
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn each_pass_can_be_shown() {
    let passes = "[normalise, lower, liveness, allocate, fuse]";
    let run = session(
        PROGRAM,
        &format!("forall(member(P, {passes}), (writeln(P), wam_listing(app/3, P)))."),
    );
    insta::assert_snapshot!(run.stdout);
}
