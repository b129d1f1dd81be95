//! The learner `smallest`, on each kind of program.

use crate::support::{Scratch, check_goals, example, shared, swipl};

pub const SIZE: &str = "
    literals(Clauses, Size) :- aggregate_all(count, (member(Clause, Clauses), literal(Clause)), \
        Size).
    literal((A :- B)) :- !, ( literal(A) ; literal(B) ).
    literal((A, B)) :- !, ( literal(A) ; literal(B) ).
    literal(once(A)) :- !, literal(A).
    literal((:- _)) :- !, fail.
    literal(_).
    errors(Missed, Wrong) :-
        aggregate_all(count, (pos(E), \\+ E), Missed), aggregate_all(count, (neg(E), once(E)), \
            Wrong).
";

#[test]
fn it_learns_a_function_from_rules_with_no_modes_on_any_number_of_threads() {
    let program = "
        first([X|_], X). rest([_|T], T). nil([]).
        pos(final(L, X)) :- member(L, [[a], [b, c], [c, a, b], [d, b, c, a], [a, b, c, d, e]]), \
            last(L, X).
        neg(final(L, X)) :- pos(final(L, Y)), member(X, L), X \\== Y.
    ";
    let learn = |threads| {
        format!(
            "smallest(final/2, [first/2, rest/2, nil/1, final/2], M{threads}, [threads({threads})])"
        )
    };
    let goal = format!(
        "{}, {}, M1 =@= M3, literals(M1, 7), findall(X, final([p, q, r, s, t, u, v], X), [v])",
        learn(1),
        learn(3)
    );
    let run = check_goals(&format!("{program}{SIZE}"), &[&goal]);
    assert!(run.stderr.contains("It is the smallest."), "{}", run.stderr);
}

#[test]
fn it_invents_a_predicate() {
    let learn =
        "smallest(great_grandparent/2, [mother/2, father/2], M, [invent(true), max_clauses(3)])";
    check_goals(
        &(example("invention.pl") + SIZE),
        &[&format!(
            "{learn}, literals(M, 8), forall(pos(E), E), forget(great_grandparent/2), \
             \\+ learned(_)"
        )],
    );
}

const CYCLES: &str = "
    edge(a, b). edge(b, c). edge(c, d). edge(d, e). edge(e, f). edge(f, a). edge(f, g). \
        edge(h, i). edge(i, h).
    pos(reach(X, Y)) :- member(X, [a, b, c, d, e, f]), member(Y, [a, b, c, d, e, f, g]).
    pos(reach(X, Y)) :- member(X, [h, i]), member(Y, [h, i]).
    count :- findall(X-Y, reach(X, Y), L), length(L, N), print(N), nl.
";

fn saved_cyclic_theory() -> Scratch {
    let scratch = Scratch::new().with("graph.pl", CYCLES);
    let goal = "smallest(reach/2, [edge/2, reach/2], M), M = [(:- table reach/2), _, _], count, \
                evaluate(M, [neg(reach(a, h))], R), memberchk(accuracy(1.0), R), \
                save_learned('theory.pl')";
    let run = scratch.run(&["graph.pl", "-g", goal, "-t", "halt"], "");
    assert_eq!((run.stdout.as_str(), run.status), ("46\n", Some(0)), "{}", run.stderr);
    scratch
}

#[test]
fn recursion_over_cyclic_facts_is_tabled() {
    let run =
        saved_cyclic_theory().run(&["graph.pl", "theory.pl", "-g", "count", "-t", "halt"], "");
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("46\n", ""));
}

#[test]
#[ignore = "needs ../shared or swipl"]
fn a_tabled_theory_answers_the_same_in_swipl() {
    let arguments = ["-q", "-g", "count", "-t", "halt", "graph.pl", "theory.pl"];
    assert_eq!(swipl(&saved_cyclic_theory(), &arguments), "46\n");
}

#[test]
#[ignore = "needs ../shared or swipl"]
fn public_programs_are_no_larger_than_those_known() {
    for (name, known) in [
        ("list-sum", 8),
        ("kin-forebear", 10),
        ("zendo1", 6),
        ("iggp-buttons-next", 52),
        ("iggp-gt-chicken-goal", 6),
    ] {
        let path = shared(&format!("data/programs/{name}"));
        check_goals(
            SIZE,
            &[&format!(
                "load_problem('{path}'), induce(M), literals(M, S), S =< {known}, errors(0, 0)"
            )],
        );
    }
}

/// Learns from `program` with default options, and checks `goal` on the model `M`. Gives the messages.
#[track_caller]
fn learns(program: &str, learn: &str, goal: &str) -> String {
    let scratch = Scratch::new().with("program.pl", program).with("size.pl", SIZE);
    scratch.prove(&["program.pl", "size.pl"], &format!("{learn}, ( {goal} -> true ; throw(M) )"))
}

#[test]
fn structure_gives_append_and_addition_with_no_background() {
    let lists = "
        pair(A, B) :- member(A, [[], [a], [b, c], [d, a, e]]), member(B, [[], [c], [e, b]]).
        pos(app(A, B, C)) :- pair(A, B), append(A, B, C).
        neg(app(A, B, C)) :- pair(A, B), pair(D, E), append(D, E, C), \\+ append(A, B, C).";
    let clauses = "[app([], A, A), (app([B|C], D, [B|E]) :- app(C, D, E))]";
    learns(lists, "smallest(app/3, [], M)", &format!("M =@= {clauses}"));
    let numerals = "
        numeral(0, z) :- !.
        numeral(N, s(T)) :- M is N - 1, numeral(M, T).
        sum(A, B, C, Z) :- between(0, 3, X), between(0, 3, Y), between(0, 6, Z0), Z is Z0 - X - Y,
            maplist(numeral, [X, Y, Z0], [A, B, C]).
        pos(add(A, B, C)) :- sum(A, B, C, 0).
        neg(add(A, B, C)) :- sum(A, B, C, Z), Z =\\= 0.";
    let holds = "maplist(numeral, [7, 5, 12], [A, B, C]), findall(S, add(A, B, S), [C])";
    learns(numerals, "smallest(add/3, [], M)", &format!("length(M, 2), {holds}"));
}

#[test]
fn a_constant_is_found_in_a_large_domain_and_inside_a_recursion() {
    let program = "
        word(N, K, W) :- between(1, 12, K), Code is (N * 7919 + K * 104729) mod 1000003, atom_concat(w, Code, W).
        text(N, Text) :- findall(W, word(N, _, W), Text).
        pos(halts(T)) :- between(1, 12, N), text(N, T0), nth1(N, T, stop, T0).
        neg(halts(T)) :- between(13, 24, N), text(N, T).
        first([X|_], X). rest([_|T], T).";
    let messages = learns(
        program,
        "smallest(halts/1, [first/2, rest/2, halts/1], M, [constants(true), structure(false)])",
        "M =@= [(halts(A) :- first(A, stop)), (halts(B) :- rest(B, C), halts(C))]",
    );
    assert!(!messages.contains("widened"), "{messages}");
}

#[test]
fn sums_and_products_are_fitted() {
    let grid = "
        point(X, Y) :- between(0, 12, A), between(0, 12, B), X is 5 * A + B mod 3, Y is 7 * B + A mod 4.
        pos(below(X, Y)) :- point(X, Y), 3 * X + Y =< 130.
        neg(below(X, Y)) :- point(X, Y), 3 * X + Y > 140.";
    let far = "below(0, 120), below(41, 0), \\+ below(0, 155), \\+ below(50, 0)";
    learns(grid, "smallest(below/2, [], M)", &format!("M = [_], errors(0, 0), {far}"));
    let line = "
        pos(scaled(X, Y)) :- between(1, 9, X), Y is 12 * X.
        neg(scaled(X, Y)) :- between(1, 9, X), member(D, [-1, 12]), Y is 12 * X + D.";
    learns(line, "smallest(scaled/2, [], M)", "M =@= [(scaled(A, B) :- B is A * 12)]");
}

/// Each box has three parts. Every part of a light box weighs under 40, but one label in 13 is wrong.
const BOXES: &str = "
    :- modeh(1, light(+box)). :- modeb(*, part(+box, -part)). :- modeb(1, weight(+part, -number)).
    part(Box, p(Box, K)) :- between(1, 3, K).
    weight(p(b(N), K), W) :- W is (N * N * 31 + N * K * 17 + K * K * 7) mod 53.
    truly(N) :- forall((part(b(N), P), weight(P, W)), W < 40).
    labelled(N) :- ( truly(N) -> N mod 13 =\\= 0 ; N mod 13 =:= 0 ).
    pos(light(b(N))) :- between(1, 150, N), labelled(N).
    neg(light(b(N))) :- between(1, 150, N), \\+ labelled(N).
";

#[test]
fn a_negated_invention_has_a_threshold_under_noise() {
    let agrees = "forall(between(151, 400, N), ( truly(N) -> light(b(N)) ; \\+ light(b(N)) ))";
    let messages = learns(BOXES, "learn(smallest([effort(0.3)]), M)", agrees);
    assert!(messages.contains("look noisy") && messages.contains("invention"), "{messages}");
}

#[test]
fn noise_is_assumed_only_where_it_shortens_the_program_and_is_not_forbidden() {
    let program = example("smallest_noise.pl");
    let learn = |options| {
        format!("smallest(lucky/1, [even/1, third/1, fifth/1], M, [invent(false){options}])")
    };
    let messages = learns(&program, &learn(""), "errors(45, 9)");
    assert!(messages.contains("look noisy") && !messages.contains("Warning"), "{messages}");
    learns(&program, &learn(", noisy(false), effort(0.01)"), "errors(_, 0)");
    // One exception is no sign of noise.
    let rare = "a(N) :- between(1, 100, N). b(200).
        pos(t(N)) :- a(N) ; b(N).
        neg(t(N)) :- between(300, 400, N).";
    learns(rare, "smallest(t/1, [a/1, b/1], M)", "length(M, 2), errors(0, 0)");
}

#[test]
fn negations_nest() {
    let program = "
        by4(Y) :- Y mod 4 =:= 0. by100(Y) :- Y mod 100 =:= 0. by400(Y) :- Y mod 400 =:= 0.
        year(Y) :- between(150, 260, N), ( Y is 10 * N ; Y is 10 * N + 2 ).
        truly(Y) :- by400(Y) ; by4(Y), \\+ by100(Y).
        pos(leap(Y)) :- year(Y), once(truly(Y)).
        neg(leap(Y)) :- year(Y), \\+ truly(Y).";
    let learn = "smallest(leap/1, [by4/1, by100/1, by400/1], M)";
    learns(program, learn, "forall(between(1, 3000, Y), ( truly(Y) -> leap(Y) ; \\+ leap(Y) ))");
}

#[test]
fn the_librarys_higher_order_predicates_take_inventions() {
    let background = "even(X) :- integer(X), X mod 2 =:= 0. zero(0).
        add(X, Y, Z) :- integer(X), integer(Y), Z is X + Y. square(X, Y) :- integer(X), Y is X * X.
        list(L) :- member(L, [[3], [2, 5], [4, 1, 6], [7, 8, 2, 9], [6, 2]]).";
    for (examples, named, check) in [
        (
            "pos(t(L)) :- list(L), maplist(even, L). pos(t([8])). pos(t([4, 4, 2])).
             neg(t(L)) :- list(L), \\+ maplist(even, L). neg(t([2, 4, 3])).",
            "t/1, [maplist/2, even/1]",
            "t([10, 12, 14, 16]), \\+ t([10, 12, 14, 15])",
        ),
        (
            "pos(t(L, E)) :- list(L), include(even, L, E). neg(t([2, 5], [2, 5])). neg(t([4, 1, 6], [4])).",
            "t/2, [include/3, even/1]",
            "t([11, 12, 13, 14], [12, 14])",
        ),
        (
            "pos(t(L, S)) :- list(L), aggregate_all(sum(X * X), member(X, L), S). neg(t([2, 5], 7)). neg(t([3], 3)).",
            "t/2, [foldl/4, zero/1, add/3, square/2]",
            "t([10, 20, 30], S), S == 1400",
        ),
    ] {
        learns(&format!("{background}\n{examples}"), &format!("smallest({named}, M)"), check);
    }
}

#[test]
fn inventions_take_no_name_of_the_users_and_go_with_their_target() {
    let program = example("smallest_negation.pl") + "vegan_1(mine, all, mine).";
    let learn = "smallest(vegan/1, [dish/1, uses/2, plant/1], M)";
    let goal = "M = [_, (vegan_2(_) :- _)], findall(D, vegan(D), [_, _, _, _]), forget(vegan/1), \
        \\+ learned(_), vegan_1(_, _, _)";
    learns(&program, learn, goal);
}

#[test]
fn the_same_program_comes_on_any_number_of_threads_when_the_budget_ends_the_search() {
    let learn =
        |threads| format!("learn(smallest([effort(0.02), threads({threads})]), M{threads})");
    learns(BOXES, &format!("{}, {}, M = M1-M3", learn(1), learn(3)), "M1 =@= M3");
}

#[test]
#[ignore = "needs ../shared or swipl"]
fn saved_programs_answer_the_same_in_swipl() {
    for (name, learn) in [
        (
            "negation",
            "smallest(vegan/1, [dish/1, uses/2, plant/1], _), smallest(flies/1, [bird/1, penguin/1], _)",
        ),
        ("numbers", "learn(smallest, _)"),
        ("structure", "smallest(occurs/2, [], _), smallest(green/1, [], _)"),
        ("higher_order", "smallest(recode/2, [maplist/3, double/2, next/2], _)"),
    ] {
        let scratch = Scratch::new().with("data.pl", example(&format!("smallest_{name}.pl")));
        scratch.prove(&["data.pl"], &format!("{learn}, save_learned('theory.pl')"));
        let check = "forall(pos(E), E), forall(neg(E), \\+ E), write(right)";
        assert_eq!(
            swipl(&scratch, &["-q", "-g", check, "-t", "halt", "data.pl", "theory.pl"]),
            "right"
        );
    }
}

#[test]
#[ignore = "needs ../shared or swipl"]
fn each_small_problem_is_right_on_its_test_set() {
    for folder in std::fs::read_dir(shared("cases/programs")).unwrap() {
        let path = folder.unwrap().path().display().to_string();
        let goal = format!(
            "set(effort, 0.2), induce(M), read_examples('{path}/test.pl', T), evaluate(M, T, R), \
             memberchk(accuracy(A), R), A >= 0.97"
        );
        Scratch::new().prove(&[&path], &goal);
    }
}

/// Plain facts with no modes: 80 boxes, each with some parts that have a weight.
const PLAIN_BOXES: &str = "
    :- dynamic part/2, weight/2.
    :- forall(( between(1, 80, N), Count is 2 + N mod 3, between(1, Count, K) ),
              ( atom_concat(b, N, Box), atomic_list_concat([p, N, K], '_', Part),
                W is (N * N * 31 + N * K * 17 + K * K * 7) mod 53,
                assertz(part(Box, Part)), assertz(weight(Part, W)) )).
    box(Box) :- between(1, 80, N), atom_concat(b, N, Box).
    pos(t(Box)) :- box(Box), truly(Box).
    neg(t(Box)) :- box(Box), \\+ truly(Box).
";

#[test]
fn for_all_with_a_threshold_is_found_in_plain_facts_by_default() {
    let program = format!("{PLAIN_BOXES} truly(B) :- forall((part(B, P), weight(P, W)), W < 40).");
    let goal = "M = [_, (t_1(A) :- part(A, B), weight(B, C), C >= _)], errors(0, 0)";
    learns(&program, "smallest(t/1, [part/2, weight/2], M)", goal);
}

#[test]
fn a_threshold_tells_apart_integers_that_floats_do_not() {
    let program = "v(p(N), V) :- between(1, 40, N), V is 2 ** 60 + N.
        pos(t(p(N))) :- between(30, 40, N).
        neg(t(p(N))) :- between(1, 29, N).";
    let goal = "M = [(t(A) :- v(A, B), B >= T)], T =:= 2 ** 60 + 30";
    learns(program, "smallest(t/1, [v/2], M, [comparisons(true)])", goal);
}

#[test]
fn a_learned_function_computes_its_result() {
    let program = "pos(t(X, Y)) :- between(1, 12, X), Y is 2 * X + 3.
        neg(t(X, Y)) :- between(1, 12, X), member(D, [-2, 1, 5]), Y is 2 * X + 3 + D.";
    learns(program, "smallest(t/2, [], M)", "t(100, Y), Y == 203");
}

#[test]
fn a_negation_in_a_recursive_program_waits_for_its_variable() {
    let program = "edge(A, B) :- between(1, 11, A), B is A + 1. blocked(5). blocked(9).
        reach(A, B) :- edge(A, C), \\+ blocked(C), ( B = C ; reach(C, B) ).
        pos(t(A, B)) :- reach(A, B).
        neg(t(A, B)) :- between(1, 12, A), between(1, 12, B), \\+ reach(A, B).";
    let learn = "smallest(t/2, [edge/2, blocked/1, t/2], M, [negation(true), comparisons(false)])";
    learns(program, learn, "setof(A-B, t(A, B), All), setof(A-B, reach(A, B), All)");
}

#[test]
fn indirect_examples_give_an_exact_threshold() {
    let program = "score(N, S) :- between(1, 60, N), S is N * 37 mod 61.
        passes(N) :- t(N).
        pos(passes(N)) :- score(N, S), S >= 23.
        neg(passes(N)) :- score(N, S), S < 23.";
    let learn = "smallest(t/1, [score/2], M, [comparisons(true)])";
    learns(program, learn, "M =@= [(t(A) :- score(A, B), B >= 23)]");
}

#[test]
fn an_invention_may_have_two_negations_with_unnamed_variables() {
    let program = "hd([X|_], X). tl([_|T], T). empty([]).
        list(L) :- between(1, 40, N), Length is N mod 4, findall(X, (between(1, Length, K), X is N * K mod 7), L).
        pos(t(L)) :- list(L), forall(member(X, L), X > 2).
        neg(t(L)) :- list(L), \\+ forall(member(X, L), X > 2).";
    let learn =
        "smallest(t/1, [hd/2, tl/2, empty/1], M, [negation(true), invent(true), effort(0.05)])";
    learns(program, learn, "errors(_, _)");
}
