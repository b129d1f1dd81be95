//! `library(clpfd)`.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::{check_answers, check_goals, seeds, session};

const IMPORT: &str = ":- use_module(library(clpfd)).\n";

#[test]
fn propagation_never_walks_through_a_wide_domain_unchecked() {
    let length = "len([], 0). len([_|T], N) :- N #> 0, N #= M + 1, len(T, M).";
    check_goals(
        &format!("{IMPORT}{length}"),
        &[
            "\\+ ( X #>= 0, Y #>= 0, 4*X + 6*Y #= 1000000000001 )",
            "[X, Y] ins 0..1000000000000, 2*X #= 2*Y + Z, \\+ Z = 1",
            "1000000000039 mod X #= 0, X in 2..1000000000000, \\+ X = 2",
            "(2^80 + 1) mod X #= 0, X #> 1, X #< 2^79, \\+ X = 2",
            "\\+ ( X in 1..1000000000000, X mod Y #> X, Y = 10 )",
            "X rem 1000000000000 #> X, \\+ X = 5",
            "\\+ ( Y #= X * (X + 1), Y in 9223372036854775803..9223372036854775807, X in -4..0 )",
            "[X, Y] ins 2..1000000000000, X * Y #= 99991 * 99989, X #< Y, label([X]), X == 99989",
            "91 mod X #= 0, X in -90..90, findall(X, label([X]), [-13, -7, -1, 1, 7, 13])",
            "[X, Y] ins 0..1000000000000,
             call_with_inference_limit((X #< Y, Y #< X), 100000, inference_limit_exceeded)",
            "length(L, 300), len(L, N), N == 300",
        ],
    );
}

#[test]
fn propagation_narrows_and_answers_show_what_is_left() {
    check_answers(
        IMPORT,
        &[
            ("X #> 3", "X in 4..sup"),
            ("X in 1..5, X #\\= 3", "X in 1..2\\/4..5"),
            ("X in 1\\/5, Y #= X + 2", "X in 1\\/5, Y#=X+2, Y in 3\\/7"),
            ("X #< Y", "X#<Y"),
            ("X #= 1 #\\/ X #= 3", "X in 1\\/3"),
            ("X * X #= 144", "X in -12\\/12, X^2#=144"),
            ("X #\\= Y, X = Y", "false"),
            ("[X, Y, Z] ins 1..2, all_distinct([X, Y, Z])", "false"),
            (
                "[X, Y] ins 0..1, all_different([X, Y])",
                "X in 0..1, all_different([X, Y]), Y in 0..1",
            ),
            ("B #<==> X // 0 #= 1, X = 1", "B = 0, X = 1"),
            ("zcompare(O, X, 3), X = 5", "O = (>), X = 5"),
            (
                "_X in 1..3\\/7, fd_dom(_X, D), fd_size(_X, S), fd_sup(_X, M), _X = 1",
                "D = 1..3\\/7, S = 4, M = 7",
            ),
            ("findall(X, X in 1..2, [Y]), label([Y])", "Y = 1 ; Y = 2"),
            ("X in 1..3, dif(X, 1), freeze(X, write(X)), X #< 3, label([X])", "2 X = 2"),
            ("\\+ \\+ (X #> Y, Y #> X, X #> 0)", "true"),
            ("catch((X #> 0, label([X])), error(E, _), true)", "E = instantiation_error"),
            ("catch(_ #= a + 1, error(E, _), true)", "E = domain_error(clpfd_expression, a)"),
            ("transpose([[1, 2], [3, 4]], T)", "T = [[1, 3], [2, 4]]"),
        ],
    );
}

/// The domains are SWI-Prolog's. The usual model of the queens needs the first.
#[test]
fn a_distance_leaves_holes() {
    let goals = [
        ("abs(X - Y) #\\= 2", "1\\/3..5\\/7..8"),
        ("abs(X - Y) #= 1", "3\\/5"),
        ("abs(X - Y) #> 1", "1..2\\/6..8"),
        ("abs(X - Y) #= Z, Z #\\= 2", "1\\/3..5\\/7..8"),
    ]
    .map(|(model, left)| format!("[X, Y] ins 1..8, {model}, X = 4, fd_dom(Y, D), D == {left}"));
    check_goals(IMPORT, &goals.each_ref().map(String::as_str));
}

#[test]
fn random_labelling_finds_each_solution_once() {
    let goal = "[X, Y] ins 1\\/3..4, X #< Y, Options = [random_variable(1), random_value(2)], \
                findall(X-Y, labeling(Options, [X, Y]), All), msort(All, [1-3, 1-4, 3-4])";
    check_goals(IMPORT, &[goal]);
}

#[test]
fn integers_may_be_of_any_size() {
    let program = "factorial(0, 1).
                   factorial(N, F) :- N #> 0, M #= N - 1, F #= N * G, factorial(M, G).";
    check_goals(
        &format!("{IMPORT}{program}"),
        &[
            "factorial(25, F), F == 15511210043330985984000000",
            "factorial(N, 15511210043330985984000000), N == 25",
            "X + 5 #= 2 ^ 100, X =:= 2 ^ 100 - 5",
            "B is 10 ^ 30, X #> B, \\+ X = B, \\+ X = 7, X is B + 1",
            "B is 10 ^ 30, X in 0..B, \\+ X is B + 1, X = B",
            "B is 10 ^ 30, X #\\= B, \\+ X = B, X is B + 1",
        ],
    );
}

#[test]
fn long_propagation_can_be_stopped() {
    let goal =
        "catch(call_with_time_limit(0.05, ([X, Y] ins 0..1000000000000, X #< Y, Y #< X)), E, true)";
    check_answers(IMPORT, &[(goal, "E = time_limit_exceeded")]);
}

#[test]
fn the_operators_come_only_with_the_import() {
    let run = session("a(X) :- X #= 1.\nb(X) :- X in 1..2.\nin(own, name).", "in(X, _).");
    assert_eq!(run.stdout, "X = own.\n");
    assert_eq!(
        run.stderr.matches("add `:- use_module(library(clpfd)).`").count(),
        1,
        "{}",
        run.stderr
    );
}

fn pick(random: &mut ChaCha8Rng, choices: &[&'static str]) -> &'static str {
    choices.choose(random).unwrap()
}

fn expression(random: &mut ChaCha8Rng, depth: usize) -> String {
    if depth == 0 || random.random_ratio(1, 3) {
        return pick(random, &["X", "Y", "Z", "X", "Y", "Z", "0", "1", "2", "3", "(-2)"]).into();
    }
    let (a, b) = (expression(random, depth - 1), expression(random, depth - 1));
    match pick(
        random,
        &["+", "-", "*", "+", "*", "//", "div", "mod", "rem", "^", "min", "max", "abs"],
    ) {
        "abs" => format!("abs({a})"),
        "^" => format!("({a} ^ {})", expression(random, 0)),
        name => format!("{name}({a}, {b})"),
    }
}

fn formula(random: &mut ChaCha8Rng, depth: usize) -> String {
    if depth > 0 && random.random_ratio(1, 3) {
        let (p, q) = (formula(random, depth - 1), formula(random, depth - 1));
        return match pick(random, &["#<==>", "#==>", "#<==", "#/\\", "#\\/", "#\\", "not"]) {
            "not" => format!("(#\\ {p})"),
            connective => format!("({p} {connective} {q})"),
        };
    }
    match pick(random, &["#=", "#=", "#\\=", "#<", "#>", "#=<", "#>=", "in"]) {
        "in" => format!("({} in -3..0 \\/ 2)", pick(random, &["X", "Y", "Z"])),
        name => format!("({} {name} {})", expression(random, 2), expression(random, 1)),
    }
}

const GLOBALS: &[&str] = &[
    "all_different([X, Y, Z])",
    "all_distinct([X, Y, 1, Z])",
    "sum([X, Y], #=<, Z)",
    "scalar_product([2, -3], [X, Y], #=, Z)",
    "element(X, [2, Y, -1], Z)",
    "tuples_in([[X, Y]], [[1, 2], [2, 2], [0, -3], [3, 1]])",
    "global_cardinality([X, Y, Z], [1-1, 2-_, 0-_])",
    "circuit([X, Y, Z, 3])",
    "chain([X, Y, Z], #>=)",
    "lex_chain([[X, Y], [Y, Z]])",
    "X = Y",
];

/// What each constraint means on integers, in plain Prolog.
const MEANING: &str = r"
    holds(P #<==> Q) :- !, ( holds(P) -> holds(Q) ; \+ holds(Q) ).
    holds(P #==> Q) :- !, ( holds(P) -> holds(Q) ; true ).
    holds(P #<== Q) :- !, holds(Q #==> P).
    holds(P #/\ Q) :- !, holds(P), holds(Q).
    holds(P #\/ Q) :- !, ( holds(P) -> true ; holds(Q) ).
    holds(P #\ Q) :- !, \+ holds(P #<==> Q).
    holds(#\ P) :- !, \+ holds(P).
    holds(X in _) :- !, memberchk(X, [-3, -2, -1, 0, 2]).
    holds(X = Y) :- !, X == Y.
    holds(all_different(L)) :- !, is_set(L).
    holds(all_distinct(L)) :- !, is_set(L).
    holds(sum([X, Y], _, Z)) :- !, X + Y =< Z.
    holds(scalar_product(_, [X, Y], _, Z)) :- !, 2 * X - 3 * Y =:= Z.
    holds(element(I, L, E)) :- !, I >= 1, nth1(I, L, E).
    holds(tuples_in([T], Rows)) :- !, memberchk(T, Rows).
    holds(global_cardinality(L, _)) :- !, selectchk(1, L, Rest), subset(Rest, [0, 2]).
    holds(circuit(L)) :- !, foldl([_, N, M]>>(N >= 1, nth1(N, L, M)), L, 1, 1),
        scanl([_, N, M]>>nth1(N, L, M), L, 1, Path), sort(Path, [1, 2, 3, 4]).
    holds(chain([X, Y, Z], _)) :- !, X >= Y, Y >= Z.
    holds(lex_chain([A, B])) :- !, A @=< B.
    holds(Comparison) :-
        Comparison =.. [Name, A, B], value(A, U), value(B, V), compare(Order, U, V),
        memberchk(Name-Orders, [(#=)-[=], (#\=)-[<, >], (#<)-[<], (#>)-[>], (#=<)-[<, =], (#>=)-[=, >]]),
        memberchk(Order, Orders).
    value(N, N) :- integer(N), !.
    value(E, V) :- E =.. [F|As], maplist(value, As, Vs), G =.. [F|Vs], catch(V is G, _, fail), integer(V).
    agree(Vars, Constraints, Options, Cost) :-
        findall(Vars, ( maplist(between(-4, 4), Vars), maplist(holds, Constraints) ), Expected),
        findall(Vars, ( Vars ins -4..4, maplist(call, Constraints), labeling(Options, Vars) ), Before),
        msort(Before, Expected),
        findall(Vars, ( maplist(call, Constraints), maplist(between(-4, 4), Vars) ), Expected),
        findall(C-Vars, ( maplist(call, Constraints), Vars ins -4..4, labeling([min(Cost)], Vars), C is Cost ), Ranked),
        msort(Ranked, Ranked), same_length(Ranked, Expected).
";

#[test]
fn labelling_finds_what_brute_force_does() {
    let random = &mut ChaCha8Rng::seed_from_u64(5);
    let goal = |_| {
        let mut constraints: Vec<String> =
            (0..random.random_range(1..3)).map(|_| formula(random, 2)).collect();
        constraints.extend(random.random_ratio(1, 2).then(|| pick(random, GLOBALS).into()));
        let options = [
            &["leftmost", "ff", "ffc", "min", "max"][..],
            &["up", "down"],
            &["step", "enum", "bisect"],
        ];
        let options = options.map(|choices| pick(random, choices)).join(", ");
        format!("agree([X, Y, Z], [{}], [{options}], abs(X - Y) + Z)", constraints.join(", "))
    };
    let goals: Vec<String> = seeds(150).map(goal).collect();
    check_goals(
        &format!("{IMPORT}{MEANING}"),
        &goals.iter().map(String::as_str).collect::<Vec<_>>(),
    );
}

#[test]
fn compiled_constraints_agree_with_called_ones() {
    let random = &mut ChaCha8Rng::seed_from_u64(6);
    let (mut program, mut goals) = (format!("{IMPORT}:- style_check(-singleton).\n"), Vec::new());
    for case in 0..100 {
        let body =
            format!("Z {} {}", pick(random, &["#=", "#=", "#\\=", "#<"]), expression(random, 2));
        program += &format!("c{case}(X, Y, Z) :- {body}.\n");
        goals.push(format!(
            "forall((between(-2, 2, X), member(Y, [0, 3, _]), member(Z, [1, _])), \
             (findall(Y-Z, (c{case}(X, Y, Z), [Y, Z] ins -3..3, label([Y, Z])), L), \
              findall(Y-Z, ({body}, [Y, Z] ins -3..3, label([Y, Z])), L)))"
        ));
    }
    check_goals(&program, &goals.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn clauses_of_several_constraints_agree_with_called_ones() {
    let random = &mut ChaCha8Rng::seed_from_u64(7);
    let (mut program, mut goals) = (format!("{IMPORT}:- style_check(-singleton).\n"), Vec::new());
    for case in seeds(100) {
        // `Z` is first met in the body, and `W` gives it back.
        let [a, b, c, d] = [(); 4].map(|()| {
            let side = if random.random_ratio(1, 2) { "Z".into() } else { expression(random, 1) };
            let relation = pick(random, &["#=", "#=", "#=", "#\\=", "#<", "#>="]);
            format!("{side} {relation} {}", expression(random, 1))
        });
        let body = match case % 4 {
            0 => format!("{a}, {b}, {c}"),
            1 => format!("( {a} -> {b} ; {c} ), {d}"),
            2 => format!("{a}, ( {b} ; {c} ), {d}"),
            _ => format!("{a}, \\+ ( {b}, fail ), !, {c}"),
        };
        program += &format!("c{case}(X, Y, W) :- {body}, W = Z.\n");
        goals.push(format!(
            "forall((between(-2, 2, X), member(Y, [0, 3, -1])), \
             (findall(Z, (c{case}(X, Y, Z), Z in -9..9, label([Z])), L), \
              Goal = ({body}), findall(Z, (Goal, Z in -9..9, label([Z])), L)))"
        ));
    }
    check_goals(&program, &goals.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn bounds_of_any_size_prune_and_label() {
    check_answers(
        IMPORT,
        &[
            ("X #> 10^20, X #< 10^20 + 2", "X = 100000000000000000001"),
            ("X #>= 10^20", "X in 100000000000000000000..sup"),
            ("X #> 10^20, X = 5", "false"),
            ("X #> 10^20, Y #< 10^19, X = Y", "false"),
            ("_X #> 10^20, _X #< 10^19 #<==> B", "B = 0, _X in 100000000000000000001..sup"),
            ("_X * _X #= 10^40, _X #> 0, Y is _X // 10^19", "Y = 10"),
            ("findall(S, (X // 10^20 #= 5, fd_size(X, S)), L)", "L = [100000000000000000000]"),
            ("_X in 0..200, 2^_X #= 2^150, Y = _X", "Y = 150"),
            (
                "_B is 10^20, tuples_in([[X, Y]], [[_B, 1], [3, 2]]), X #> 3",
                "X = 100000000000000000000, Y = 1",
            ),
            (
                "_B is 2^70, _C is _B + 1, _X in _B.._C, all_different([_B, _X]), D is _X - _B",
                "D = 1",
            ),
            ("X #> 1, X #> X * X, X = 2", "false"),
        ],
    );
}

/// The solutions near a big number, by labelling, are those that trying each value finds.
#[test]
fn labelling_near_big_numbers_agrees_with_arithmetic() {
    let program = format!(
        "{IMPORT}agree(A, B, X, Y, Z, Constraint, Test) :-
            A0 is A - 3, A1 is A + 3, B0 is B - 3, B1 is B + 3,
            findall(X-Y-Z, ( between(0, 6, I), between(0, 6, J), X is A0 + I, Y is B0 + J,
                             catch(Test, error(evaluation_error(_), _), fail) ), Expected),
            findall(X-Y-Z, ( Constraint, X in A0..A1, Y in B0..B1, label([X, Y, Z]) ), Found),
            Found == Expected."
    );
    let centres = ["0", "2^31", "2^60", "-(2^60)", "2^63", "10^20", "-(10^20)", "2^127", "7^90"];
    let functions = ["X + Y", "3 * X - Y", "X * Y", "X // Y", "X div Y", "X mod Y", "X rem Y"];
    let functions = [&functions[..], &["min(X, Y)", "max(X, -Y)", "abs(X - Y)", "X^3"]].concat();
    let relations = [("#=", "=:="), ("#\\=", "=\\="), ("#<", "<"), ("#>=", ">=")];
    let goal = |seed| {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let [a, b] = [(); 2].map(|()| centres.choose(random).unwrap());
        let (function, (posted, tested)) =
            (functions.choose(random).unwrap(), relations.choose(random).unwrap());
        let aim = function.replace('X', &format!("({a})")).replace('Y', &format!("({b} + 1)"));
        format!(
            "agree({a}, {b}, X, Y, Z, (Z #= {function}, Z {posted} {aim}), \
             (Z is {function}, Z {tested} {aim}))"
        )
    };
    let goals: Vec<String> = seeds(150).map(goal).collect();
    check_goals(&program, &goals.iter().map(String::as_str).collect::<Vec<_>>());
}
