//! Tabled predicates.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::{check_answers, check_goals, session};

const GRAPH: &str = "
    edge(a, b, 1). edge(b, c, 2). edge(c, a, 3). edge(a, c, 9).
    :- table path/2, cost(_, _, min), route(_, _, lattice(shorter/3)), sum//1.
    path(X, Y) :- path(X, Z), edge(Z, Y, _).
    path(X, Y) :- edge(X, Y, _).
    cost(X, Y, C) :- edge(X, Y, C).
    cost(X, Y, C) :- cost(X, Z, A), edge(Z, Y, B), C is A + B.
    route(X, Y, [X, Y]) :- edge(X, Y, _).
    route(X, Y, [X|Rest]) :- edge(X, Z, _), route(Z, Y, Rest).
    shorter(A, B, C) :- length(A, M), length(B, N), ( M =< N -> C = A ; C = B ).
    sum(N) --> sum(A), [+], [B], { N is A + B }.
    sum(N) --> [N].";

#[test]
fn recursion_ends_and_modes_keep_the_best() {
    check_answers(
        &format!(
            "{GRAPH} :- table high(max), early(first), late(last).
                  high(X) :- member(X, [2, 3, 1]).  early(X) :- member(X, [2, 3, 1]).
                  late(X) :- member(X, [2, 3, 1])."
        ),
        &[
            ("setof(Y, path(a, Y), L)", "L = [a, b, c]"),
            ("cost(a, c, C), cost(a, a, D)", "C = 3, D = 6"),
            ("cost(a, c, 9)", "false"),
            ("route(b, b, R)", "R = [b, c, a, b]"),
            ("phrase(sum(N), [1, +, 2, +, 3])", "N = 6"),
            ("high(A), early(B), late(C)", "A = 3, B = 2, C = 1"),
        ],
    );
}

#[test]
fn no_table_is_left_half_filled_or_stale() {
    let program = "
        :- dynamic armed/0, base/1.
        armed. base(0).
        :- table n/1, endless/1.
        n(X) :- base(X).
        n(X) :- n(Y), Y < 3, X is Y + 1, ( X =:= 2, retract(armed) -> throw(stop) ; true ).
        endless(0).
        endless(X) :- endless(Y), X is Y + 1.";
    check_answers(
        program,
        &[
            ("catch(n(_), stop, true), findall(X, n(X), L)", "L = [0, 1, 2, 3]"),
            ("assertz(base(7)), once((n(Y), Y == 7))", "Y = 7"),
            ("call_with_inference_limit(endless(_), 5000, R)", "R = inference_limit_exceeded"),
            (
                "set_prolog_flag(collect_always, false), set_prolog_flag(memory_limit, 4000000), \
                 catch(endless(_), error(E, _), true), once(n(_))",
                "E = resource_error(memory)",
            ),
            ("assertz(base(8)), consult(program), retract(armed), once((n(X), X == 8))", "X = 8"),
        ],
    );
}

#[test]
fn negation_needs_a_complete_table() {
    let program = format!(
        "{GRAPH} :- table apart/2, odd/0, all/1, cut/1.
         apart(X, Y) :- member(X-Y, [a-b, a-z]), \\+ path(X, Y).
         odd :- \\+ odd.
         all(L) :- findall(X, all(X), L).
         cut(0).
         cut(X) :- cut(Y), Y < 2, member(Z, [1, 5]), !, X is Y + Z."
    );
    check_answers(
        &program,
        &[
            ("apart(X, Y)", "X = a, Y = z"),
            (
                "catch(odd, error(E, _), true)",
                "E = permission_error(negate, incomplete_table, odd/0)",
            ),
            (
                "catch(all(_), error(E, _), true)",
                "E = permission_error(negate, incomplete_table, all/1)",
            ),
            ("setof(X, cut(X), L)", "L = [0, 1, 2]"),
        ],
    );
}

#[test]
fn a_tabled_goal_has_a_proof_and_a_trace() {
    let run = session(GRAPH, "why(path(b, a)).\ntrace, once(path(a, b)).");
    let proof = "path(b, a)  [program.pl:4]\n├─ path(b, c)  [program.pl:5]\n\
                 │  └─ edge(b, c, 2)  [program.pl:2]\n└─ edge(c, a, 3)  [program.pl:2]\n";
    assert_eq!(run.stdout, format!("{proof}true.\ntrue.\n"));
    assert!(run.stderr.contains("Exit: (2) path(a, b)"), "{}", run.stderr);
}

#[test]
fn learners_use_tabled_background_on_any_thread() {
    let program = "
        :- table linked/2.
        linked(X, Y) :- linked(X, Z), next(Z, Y).
        linked(X, Y) :- next(X, Y).
        next(a, b). next(b, c). next(c, a). next(c, d). next(e, f).
        pos(t(a, d)). pos(t(b, a)). pos(t(a, a)). pos(t(e, f)). pos(t(b, d)). pos(t(c, b)).
        neg(t(d, a)). neg(t(a, e)). neg(t(f, e)). neg(t(e, a)). neg(t(b, f)). neg(t(d, d)).";
    let learn = |threads| {
        format!(
            "foil(t/2, [linked/2], Cs, [threads({threads})]), Cs =@= [(t(A, B) :- linked(A, B))]"
        )
    };
    check_goals(program, &[&learn(1), &learn(2)]);
}

/// A predicate and its two variables, each by number.
type Literal = [usize; 3];

fn fixpoint(mut facts: BTreeSet<Literal>, rules: &[Vec<Literal>]) -> BTreeSet<Literal> {
    loop {
        let mut larger = facts.clone();
        for (rule, binding) in rules.iter().flat_map(|rule| (0..256).map(move |it| (rule, it))) {
            let ground =
                |&[name, a, b]: &Literal| [name, binding >> (2 * a) & 3, binding >> (2 * b) & 3];
            if rule[1..].iter().all(|literal| facts.contains(&ground(literal))) {
                larger.insert(ground(&rule[0]));
            }
        }
        if larger == facts {
            return facts;
        }
        facts = larger;
    }
}

#[test]
fn random_datalog_has_the_answers_of_a_naive_fixpoint() {
    let random = &mut ChaCha8Rng::seed_from_u64(4);
    let (mut program, mut goals) =
        (":- style_check(-singleton), style_check(-discontiguous).\n".to_owned(), Vec::new());
    for case in 0..150 {
        let mut literal = || [(); 3].map(|()| random.random_range(0..4usize));
        let facts: BTreeSet<Literal> = (0..6).map(|_| literal()).collect();
        let mut rules: Vec<Vec<Literal>> =
            (0..6).map(|n| (0..2 + n % 3).map(|_| literal()).collect()).collect();
        for rule in &mut rules {
            (rule[0][1], rule[0][2]) = (rule[1][1 + rule[0][1] % 2], rule[rule.len() - 1][2]);
        }
        let text =
            |mark: &str, &[name, a, b]: &Literal| format!("p{case}_{name}({mark}{a}, {mark}{b})");
        program.extend((0..4).map(|name| format!(":- table p{case}_{name}/2.\n")));
        for rule in &rules {
            let body: Vec<String> = rule[1..].iter().map(|literal| text("V", literal)).collect();
            program += &format!("{} :- {}.\n", text("V", &rule[0]), body.join(", "));
        }
        program.extend(facts.iter().map(|fact| text("", fact) + ".\n"));
        let all = fixpoint(facts, &rules);
        for [name, first, mode] in [literal(), literal(), literal()] {
            let answers = all.iter().filter(|it| it[0] == name && (mode < 2 || it[1] == first));
            let answers: Vec<String> = answers.map(|it| format!("{}-{}", it[1], it[2])).collect();
            let bound = if mode < 2 { "true".into() } else { format!("X = {first}") };
            let goal = format!(
                "findall(X-Y, ({bound}, p{case}_{name}(X, Y)), L), msort(L, [{}])",
                answers.join(", ")
            );
            goals.push(goal);
        }
    }
    check_goals(&program, &goals.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn a_throw_after_a_suspension_undoes_the_bindings_inside_its_catch() {
    check_answers(
        ":- table p/1, q/1.
         p(0).
         p(X) :- catch(( X = lost, p(Y), Y == 0, throw(ball(Y)) ), ball(Z), X = caught(Z)).
         q(0).
         q(X) :- catch(catch(( first(Y), throw(outer(Y)) ), inner, fail), outer(0), X = 1).
         first(Y) :- q(Y), Y == 0, member(_, [a, b]), !.",
        &[("setof(X, p(X), L)", "L = [0, caught(0)]"), ("setof(X, q(X), L)", "L = [0, 1]")],
    );
}

#[test]
fn tables_follow_the_facts_that_they_read() {
    check_answers(
        ":- table reach/1 as incremental. :- dynamic edge/2, other/1, runs/1.
         edge(a, b).
         reach(a) :- assertz(runs(x)).
         reach(Y) :- reach(X), edge(X, Y).
         all(L-N) :- setof(X, reach(X), L), aggregate_all(count, runs(_), N).",
        &[
            ("forall(between(1, 99, _), edge(_, _)), all(A)", "A = [a, b]-1"),
            ("assertz(other(1)), assertz(new(1)), all(A)", "A = [a, b]-1"),
            ("assertz(edge(b, c)), all(A)", "A = [a, b, c]-2"),
            ("findall(X, ( reach(X), retractall(edge(_, _)), reach(a) ), L)", "L = [a, b, c]"),
            ("all(L-_)", "L = [a]"),
        ],
    );
}

#[test]
fn a_sum_is_right_or_refused() {
    check_answers(
        ":- table paths(_, sum).
         e(a, d). e(a, b). e(b, c). e(c, d). e(d, f).
         paths(a, 1).
         paths(Y, N) :- e(X, Y), paths(X, N).
         :- table total(sum), count/1.
         total(1). total(N) :- total(N).
         count(0). count(N) :- aggregate_all(count, count(_), N).
         refuses(Goal) :- catch((Goal, fail), error(permission_error(_, _, _), _), true).",
        &[("paths(f, N)", "N = 2"), ("refuses(total(_)), refuses(count(_))", "true")],
    );
}

#[test]
fn counting_the_answers_of_an_incomplete_table_is_refused() {
    check_answers(
        ":- table p/2, q/1.
         p(_, 0).
         p(How, Y) :- counting(How, ( X = 0 ; p(How, X) )), X < 5, Y is X + 1.
         counting(limit, Goal) :- limit(3, Goal).
         counting(offset, Goal) :- offset(1, Goal).
         counting(nth, Goal) :- call_nth(Goal, _).
         counting(distinct, Goal) :- distinct(Goal).
         q(0).
         q(Y) :- limit(2, member(Step, [2, 3, 1])), q(X), Y is X + Step, Y < 5.
         refuses(How) :- catch((p(How, _), fail), error(permission_error(_, _, _), _), true).",
        &[
            ("maplist(refuses, [limit, offset, nth, distinct])", "true"),
            (
                "setof(X, q(X), L), aggregate_all(count, limit(3, q(_)), N)",
                "L = [0, 2, 3, 4], N = 3",
            ),
        ],
    );
}

#[test]
fn a_table_that_asked_about_a_predicate_follows_it() {
    check_answers(
        ":- table holds/1.
         holds(Goal) :- Goal.
         follows(Goal, Fact) :- \\+ holds(Goal), assertz(Fact), holds(Goal).",
        &[
            ("follows(current_predicate(a/1), a(1))", "true"),
            ("follows(clause(b(_), true), b(1))", "true"),
            ("follows(predicate_property(c(_), dynamic), c(1))", "true"),
            ("follows(predicate_property(c(_), number_of_clauses(2)), c(2))", "true"),
        ],
    );
}

#[test]
fn abolishing_a_goal_forgets_just_the_calls_that_unify_with_it() {
    check_answers(
        ":- table k/2.
         k(Key, _) :- nb_getval(calls, N), M is N + 1, nb_setval(calls, M),
             member(Key, [1, 2, f(1), 1.5]).
         calls(Count) :- nb_setval(calls, 0), forall(member(K, [1, 2, f(1), 1.5, _]), k(K, _)),
             nb_getval(calls, Count).
         after(Key, Count) :- calls(_), abolish_table_subgoals(k(Key, _)), calls(Count).",
        &[("maplist(after, [1, 3, f(_), 1.5, _], Counts)", "Counts = [2, 1, 2, 2, 5]")],
    );
}
