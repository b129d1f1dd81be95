//! Where the engine could be silently wrong, lose something, or grow without need.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::support::{Scratch, check_answers, check_goals, repository_file, session};

#[test]
fn each_case_prints_its_line() {
    let mut count = 0;
    for entry in std::fs::read_dir(repository_file("tests/suite/engine")).unwrap() {
        let program = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let expected = program.lines().find_map(|line| line.strip_prefix("% Prints: ")).unwrap();
        // Millions of collections would take too long, and one case reads the clock.
        let args =
            ["case.pl", "--memory-limit", "32M", "-g", "set_prolog_flag(collect_always, false), t"];
        let run = Scratch::new().with("case.pl", &program).run(&args, "");
        assert_eq!(run.stdout.trim_end(), expected, "{program}{}", run.stderr);
        count += 1;
    }
    assert_eq!(count, 17);
}

#[test]
fn attributes_have_hooks_and_are_shown() {
    let program = "
        among(X, Values) :- put_attr(Y, among, Values), X = Y.
        among:attr_unify_hook(Values, Other) :-
            (   get_attr(Other, among, Own)
            ->  intersection(Values, Own, Both), Both \\== [], put_attr(Other, among, Both)
            ;   var(Other) -> put_attr(Other, among, Values)
            ;   memberchk(Other, Values)
            ).
        among:attribute_goals(X) --> { get_attr(X, among, Values) }, [among(X, Values)].
        only(1) :- !.
        tested(X, Y) :- X = 1, Y > 1, !.";
    check_answers(
        program,
        &[
            ("among(X, [a, b]), member(X, [c, b])", "X = b"),
            ("among(X, [a, b]), among(X, [b, c])", "among(X, [b])"),
            ("among(X, [a]), among(X, [b])", "false"),
            ("put_attr(X, plain, 1)", "put_attr(X, plain, 1)"),
            ("among(_X, [a]), copy_term(_X, Y, Goals), _X = a", "Goals = [among(Y, [a])]"),
            (
                "among(X, [a]), term_attvars(f(X, _), [Y]), del_attr(Y, among), \\+ attvar(X)",
                "X = Y",
            ),
            ("freeze(X, member(Y, [1, 2, 3])), only(X)", "X = 1, Y = 1"),
            ("freeze(X, member(Y, [1, 2, 3])), tested(X, Y)", "X = 1, Y = 2"),
            ("freeze(X, write(a)), freeze(Y, write(b)), X = Y, X = 1", "ab X = 1, Y = 1"),
            ("dif(f(X, Y), f(1, 2)), Y = 3", "Y = 3"),
            ("dif(f(X, Y), f(Y, X)), X = Y", "false"),
            ("assertz(d(1)), assertz(d(2)), dif(X, 1), retract(d(X)), d(Y)", "X = 2, Y = 1"),
            ("dif(X, a), catch(throw(t(X)), t(Y), true), Y = a", "false"),
        ],
    );
}

#[test]
fn indexes_look_inside_terms_and_at_several_arguments() {
    let program = "
        :- dynamic seen/1, at/2, grid/3.
        :- forall(( between(1, 30, X), between(1, 30, Y) ),
                  ( assertz(seen([X, Y])), assertz(at(pos(X, Y), X-Y)), assertz(grid(X, Y, cell)) )).";
    // An answer that ends without `false` has left no choice.
    check_answers(
        program,
        &[
            ("seen([7, 9])", "true"),
            ("at(pos(7, 9), V)", "V = 7-9"),
            ("retract(seen([7, 9])), \\+ seen([7, 9])", "true"),
            ("aggregate_all(count, at(pos(7, _), _), N)", "N = 30"),
            (
                "asserta(at(pos(_, 9), any)), assertz(at(_, all)), at(pos(7, 9), V)",
                "V = any ; V = 7-9 ; V = all",
            ),
            ("findall(V, ( grid(3, 4, V), assertz(grid(3, 4, new)) ), L)", "L = [cell]"),
        ],
    );
}

#[test]
fn long_clauses_keep_their_cuts_and_variables() {
    let joined =
        |text: fn(usize) -> String, with| (0..900).map(text).collect::<Vec<_>>().join(with);
    let program = format!(
        "chain(V0, V900) :- {}.
         pick(X, Y) :- ( {} ; Y = none ).
         cut(X) :- ( {} ), X > 700, {}, !.
         cut(later).",
        joined(|n| format!("succ(V{n}, V{})", n + 1), ", "),
        joined(|n| format!("X =:= {n} -> Y = n{n}"), " ; "),
        joined(|n| format!("X = {n}"), " ; "),
        joined(|_| "integer(X)".into(), ", "),
    );
    check_answers(
        &program,
        &[
            ("chain(0, N)", "N = 900"),
            ("pick(899, A), pick(900, B)", "A = n899, B = none"),
            ("cut(X)", "X = 701"),
        ],
    );
}

#[test]
fn cleanup_runs_on_abort_and_at_a_limit() {
    let run =
        session("", "setup_call_cleanup(true, call_cleanup(abort, write(inner)), write(outer)).");
    assert_eq!(run.stdout, "innerouter\n");
    let limited = "call_with_inference_limit(call_cleanup((repeat, fail), write(done)), 500, R)";
    check_answers("", &[(limited, "done R = inference_limit_exceeded")]);
}

#[test]
fn code_that_is_running_outlives_its_replacement() {
    let filler: String =
        (0..200).map(|n| format!("filler({n}, X) :- atom(X), X \\== {n}.\n")).collect();
    let program = format!(
        "{filler}
         loop(0) :- !.
         loop(N) :- consult(program), filler(_, a), !, M is N - 1, loop(M), write(N).
         either(X) :- ( X = 1 ; X = 2 )."
    );
    let run = session(&program, "either(X), loop(9), X == 2.");
    assert_eq!(run.stdout, "123456789123456789\nX = 2.\n");
}

#[test]
fn assignments_for_good_pin_no_garbage() {
    let program = ":- set_prolog_flag(collect_always, false).\n".to_owned()
        + &":- numlist(1, 2000, L), nb_setval(k, L).\n".repeat(500);
    check_goals(
        &program,
        &["nb_getval(k, L), sum_list(L, 2001000), statistics(globalused, B), B < 500000"],
    );
}

#[test]
fn a_finished_line_comes_out_while_the_run_goes_on() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hornbeam"));
    let command = command.args(["-g", "writeln(started), repeat, fail"]).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let line = BufReader::new(child.stdout.take().unwrap()).lines().next();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(line.unwrap().unwrap(), "started");
}

#[test]
#[cfg(target_os = "linux")]
fn a_failed_flush_is_reported() {
    let run = Scratch::new().run(&["-g", "open('/dev/full', write, S), write(S, x), halt(0)"], "");
    assert!(
        run.status == Some(2) && run.stderr.contains("could not write to /dev/full"),
        "{}",
        run.stderr
    );
}

#[test]
fn small_things_are_as_in_swi_prolog() {
    check_answers(
        "cycle(X, f(X)).",
        &[
            ("is_assoc(t(a, b, c, d, e))", "false"),
            ("X is max(1, nan), Y is max(nan, 1), X =\\= X, Y =\\= Y -> fail ; true", "false"),
            ("current_predicate(append/3)", "false"),
            ("use_module(library(lists)), current_predicate(append/3)", "true"),
            ("X is 2 ^ -1, format('~d', [1 + 2])", "3 X = 0.5"),
            (
                "sub_string(\"héllo wörld\", 6, 2, _, S), string_length(\"é😀\", N)",
                "S = \"wö\", N = 2",
            ),
            (
                "set_prolog_flag(occurs_check, true), ( cycle(X, X) ; Y = f(Y) ; member(Z, [g(Z)]) )",
                "false",
            ),
            (
                "set_prolog_flag(occurs_check, error), catch(cycle(X, X), error(occurs_check(_, _), _), true)",
                "true",
            ),
        ],
    );
}

#[test]
fn a_depth_limit_holds_inside_the_library() {
    check_goals(
        "s(L, R) :- s(L, R).",
        &["call_with_depth_limit(phrase(s, []), 9, depth_limit_exceeded)"],
    );
    let program = "down(0). down(N) :- N > 0, M is N - 1, down(M).
        loop :- loop.  np --> np, [and], np.  np --> [cats].
        through(G) :- call(G, 50).  pair(1, a). pair(2, b).
        exceeds(G) :- findall(R, call_with_depth_limit(G, 20, R), [depth_limit_exceeded]).
        q(1) :- loop.  q(2).  q(3).";
    check_goals(
        program,
        &[
            "maplist(exceeds, [once(loop), call(down, 50), maplist(down, [1, 50]), catch(loop, _, true),
                 through(down), through(user:down), through([N]>>down(N)), setof(X, Y^(down(50), X = Y), _),
                 phrase((np, [x]), [cats]), apply(down, [50]), forall(true, loop)])",
            "maplist(exceeds, [distinct(loop), distinct(_, loop), _^loop, call_dcg((np, [x]), [cats], _),
                 scanl([N, _, _]>>down(N), [50], 0, _), map_list_to_pairs([N, _]>>down(N), [50], _)])",
            "call_with_depth_limit(findnsols(2, x, loop, L), 20, 21), L == []",
            "exceeds(maplist(call, [call_with_depth_limit(once(true), 99, _), down(50)]))",
            "call_with_depth_limit(max_member(@=<, M, [1, 3, 2]), 20, _), M == 3",
            "call_with_depth_limit(through(down), 60, 52), call_with_depth_limit(through(integer), 9, 2)",
            "call_with_depth_limit(setof(X, Y^pair(X, Y), L), 9, _), L == [1, 2]",
            "call_with_depth_limit(setof(X, user:(Y^pair(X, Y)), L), 9, _), L == [1, 2]",
            "findall(Y-L, call_with_depth_limit(bagof(X, pair(X, Y), L), 9, _), [a-[1], b-[2]])",
            "call_with_depth_limit(foldl([X, A, B]>>(B is A + X), [1, 2], 0, S), 9, _), S == 3",
            "call_with_depth_limit(aggregate_all(count, X, pair(X, _), N), 9, _), N == 2",
            "call_with_depth_limit(findall(x, loop, L), 20, R), L-R == []-21",
            "findall(X-R, call_with_depth_limit(q(X), 20, R), [2-21, 3-1])",
            "catch(call_with_depth_limit(through(_), 9, _), error(instantiation_error, _), true)",
            "call_with_inference_limit(format(\"~@\", [loop]), 1000, inference_limit_exceeded)",
        ],
    );
}

#[test]
fn a_depth_limit_counts_static_and_dynamic_calls_alike() {
    let clauses =
        |name: &str| format!("{name}(0).\n{name}(N) :- N > 0, M is N - 1, {name}(M), !.\n");
    let program = format!(":- dynamic changing/1.\n{}{}", clauses("fixed"), clauses("changing"));
    let goals = ["fixed", "changing"].map(|name| {
        format!(
            "call_with_depth_limit({name}(5), 10, 6), \
             call_with_depth_limit({name}(5), 5, depth_limit_exceeded), \
             \\+ call_with_depth_limit({name}(-1), 5, _)"
        )
    });
    check_goals(&program, &[&goals[0], &goals[1]]);
}

#[test]
fn a_long_part_of_a_string_is_the_string_of_its_characters() {
    check_goals(
        "",
        &["forall(( member(S, [\"abcdefghijklmnopqrstuvwxyz\", \"aébcdefghijklmnopqrstuvwxyz😀\"]),
                    sub_atom(S, B, L, _, Atom) ),
                  ( sub_string(S, B, L, _, Part), atom_string(Atom, Same), Part == Same ))"],
    );
}

#[test]
fn short_atoms_can_be_made_after_long_ones_have_filled_the_table() {
    let program = "fill(Size) :- format(atom(Long), '~*c', [Size, 0'x]), between(1, inf, N),
        catch(( atom_concat(N, Long, _), fail ), error(resource_error(atoms), _), true), !.";
    let goal = "maplist(fill, [1000000, 300]), forall(between(1, 10000, N), atom_concat(a, N, _))";
    check_goals(program, &[goal]);
}
