//! Control, the database, memory and coroutines.

use crate::support::{check_answers, check_goals};

#[test]
fn cut_and_conditionals() {
    let program = "
        m(1). m(2). m(3).
        first(X) :- m(X), !.
        in_branch(X) :- ( m(X), X > 1, ! ; X = none ).
        in_branch(later).
        in_condition(X) :- ( m(X), !, X > 1 -> true ; X = local ).
        soft(X) :- ( m(X) *-> true ; X = none ).
        soft_else(X) :- ( fail *-> X = then ; X = else ).
        sign(N, S) :- ( N < 0 -> T = minus ; N =:= 0 -> T = zero ; T = plus ), S = sign(T).
        undone(X, Y) :- ( X = 1, Y = 2, X > Y -> true ; var(X), var(Y), X = free ).
        swap(A, B, C, R) :- triple(B, C, A, R).
        triple(A, B, C, [A, B, C]).
        through_call(X) :- G = (m(X), !), call(G).
        through_call(next).
        late_cut(X) :- G = !, m(X), G.";
    check_answers(
        program,
        &[
            ("first(X)", "X = 1"),
            ("in_branch(X)", "X = 2"),
            ("in_condition(X)", "X = local"),
            ("soft(X)", "X = 1 ; X = 2 ; X = 3"),
            ("soft_else(X)", "X = else"),
            (
                "sign(-2, A), sign(0, B), sign(0.5, C)",
                "A = sign(minus), B = sign(zero), C = sign(plus)",
            ),
            ("undone(X, _)", "X = free"),
            ("swap(a, b, c, R)", "R = [b, c, a]"),
            ("through_call(X)", "X = 1 ; X = next"),
            ("late_cut(X)", "X = 1 ; X = 2 ; X = 3"),
            ("\\+ m(4), not(m(5))", "true"),
        ],
    );
}

#[test]
fn exceptions_and_cleanup() {
    check_answers(
        "m(1). m(2).",
        &[
            ("catch(catch(throw(a), b, X = inner), a, X = outer)", "X = outer"),
            ("catch((catch(m(_), _, X = exited), throw(a)), a, X = outer)", "X = outer"),
            ("catch((m(X), X > 1, throw(got(X))), got(Y), true)", "Y = 2"),
            ("catch(missing, error(E, _), true)", "E = existence_error(procedure, missing/0)"),
            ("findall(X, catch(findall(_, throw(a), _), a, m(X)), L)", "L = [1, 2]"),
            ("setup_call_cleanup(true, m(X), write(done)), write(X), !", "1done X = 1"),
            ("setup_call_cleanup(true, fail, write(done))", "done false"),
            (
                "catch((setup_call_cleanup(true, m(_), write(done)), throw(a)), a, true)",
                "done true",
            ),
            ("call_with_inference_limit(m(X), 100, R)", "X = 1, R = true ; X = 2, R = !"),
            (
                "call_with_inference_limit((between(1, inf, _), fail), 1000, R)",
                "R = inference_limit_exceeded",
            ),
        ],
    );
}

#[test]
fn logical_update_view() {
    check_answers(
        ":- dynamic p/1, self/1.
         p(1). p(2).
         self(X) :- retract((self(_) :- _)), !, garbage_collect, X = survived.",
        &[
            ("findall(X, (p(X), assertz(p(3))), L)", "L = [1, 2]"),
            ("findall(X, (p(X), retractall(p(_))), L)", "L = [1, 2, 3, 3]"),
            ("p(_)", "false"),
            ("asserta(p(b)), asserta(p(a)), assertz(p(c)), findall(X, p(X), L)", "L = [a, b, c]"),
            ("self(X)", "X = survived"),
        ],
    );
}

#[test]
fn the_last_match_on_any_argument_leaves_no_choice() {
    check_answers(
        ":- forall(between(1, 100, N), (M is N * N, assertz(square(N, M)))).
         colour(_, red). colour(_, green).",
        &[("square(N, 49)", "N = 7"), ("colour(x, red)", "true")],
    );
}

#[test]
fn a_users_name_hides_the_librarys() {
    check_answers(
        "append(mine, mine, mine).
         not(mine).
         uses_not :- not(mine).",
        &[
            ("append(X, _, _)", "X = mine"),
            (
                "findall(P, permutation([a, b], P), L), flatten([[a], [b]], F)",
                "L = [[a, b], [b, a]], F = [a, b]",
            ),
            ("uses_not", "true"),
            ("length([a], A), assertz(length(_, own)), length([a], B)", "A = 1, B = own"),
            ("abolish(length/2), length([a], N)", "N = 1"),
        ],
    );
}

#[test]
fn woken_goals_run_before_a_cut_or_a_test() {
    check_answers(
        "kind(a, first) :- !.
         kind(_, other).
         test(X, Y) :- ( X = a -> Y = then ; Y = else ).
         delayed(Z) :- freeze(X, Y = 1), X = go, Z is Y + 1.",
        &[
            ("dif(X, a), kind(X, K)", "K = other, dif(X, a)"),
            ("dif(X, a), test(X, Y)", "Y = else, dif(X, a)"),
            ("delayed(Z)", "Z = 2"),
            ("dif(f(X, Y), f(1, 2)), X = 1, member(Y, [2, 3])", "X = 1, Y = 3"),
            ("dif(X, Y), X = Y", "false"),
        ],
    );
}

#[test]
fn clauses_beyond_the_compilers_limits_still_run() {
    let list = |name: &str, count: usize| {
        (0..count).map(|n| format!("{name}{n}")).collect::<Vec<_>>().join(", ")
    };
    let calls: String = (0..300).map(|n| format!("succ({n}, V{n}), ")).collect();
    let program = format!(
        "many(no) :- fail.
         many(Sum) :- {calls} !, sum_list([{}], Sum).
         many(never).
         wide({}).
         last_of_wide(X) :- wide({}, X).",
        list("V", 300),
        list("a", 300),
        list("_", 299),
    );
    check_answers(&program, &[("many(Sum)", "Sum = 45150"), ("last_of_wide(X)", "X = a299")]);
}

#[test]
fn collection_keeps_what_choicepoints_and_assignments_need() {
    let program = "
        garbage(0) :- !.
        garbage(N) :- length(_, 50), M is N - 1, garbage(M).
        pick(T) :- T = f(X, 1.5, \"text\", Y), member(X, [a, b]), garbage(100), garbage_collect, X == b, Y = 123456789012345678901234567890.";
    check_goals(
        program,
        &[
            "pick(T), T == f(b, 1.5, \"text\", 123456789012345678901234567890)",
            "functor(T, f, 1), setarg(1, T, g(old)), ( setarg(1, T, g(new)), garbage_collect, fail ; T == f(g(old)) )",
            "b_setval(v, g(X)), garbage(100), garbage_collect, X = 1, b_getval(v, g(Y)), Y == 1",
            "set_prolog_flag(memory_limit, 4000000), garbage(20000)",
        ],
    );
}

/// The machine goes back to its faster loop once backtracking has undone every attribute.
#[test]
fn attributes_that_come_back_from_a_record_still_wake() {
    let program = "
        spin :- \\+ ( between(1, 5000, _), fail ).
        fill(0, []) :- !.
        fill(N, [N|Ns]) :- M is N - 1, fill(M, Ns).
        is_a(a).
    ";
    crate::support::check_goals(
        program,
        &[
            "findall(X, dif(X, a), [Y]), fill(3000, _), \\+ is_a(Y)",
            "findall(X, (dif(X, a) ; spin, fail), [Y]), fill(3000, _), \\+ is_a(Y)",
            "( dif(X, a), nb_setval(k, X), fail ; fill(3000, _), nb_getval(k, Y), \\+ is_a(Y) )",
            "catch((dif(X, a), throw(b(X))), b(Y), (fill(3000, _), \\+ is_a(Y)))",
            "( dif(_, a), fail ; fill(9, _), dif(Y, a), fill(300000, _), \\+ is_a(Y) )",
            "dif(Y, a), ( dif(_, b), fail ; fill(3000, _), \\+ is_a(Y) )",
        ],
    );
}

#[test]
fn when_ground_follows_new_variables_and_shows_its_whole_condition() {
    let partly = "when(ground(f(X, Y)), Z = 1), X = g(W), Y = 2, var(Z), \
                  copy_term(W, V, [when(ground(f(g(V), 2)), _)]), W = 3, Z == 1";
    crate::support::check_goals(
        "",
        &[
            partly,
            "T = f(X, Y), when(ground(T), Z = 1), X = 1, setarg(1, T, W), Y = 2, var(Z), W = 1, Z == 1",
            "\\+ \\+ (X = f(X, Y), when((ground(X), nonvar(Y)), Z = 1), Y = 1, Z == 1)",
            "\\+ \\+ (C = (nonvar(_), C), catch((when(C, true), fail), error(type_error(_, _), _), true))",
        ],
    );
}
