//! Every predicate, called with a seeded mix of wrong arguments. None may crash or hang.
//!
//! `ROUNDS=300 SEED=2 cargo test --test suite wrong_arguments` looks further.

use crate::support::{Scratch, reference};

/// These end the run, wait, or change how the test's own goals are run.
const LEFT_OUT: &[&str] = &["halt", "abort", "sleep", "trace", "spy"];

const DRIVER: &str = r#"
    :- set_prolog_flag(memory_limit, 8000000).
    fact(a, 1).
    example(yes, [a = 1, b = x]).  example(no, [a = 2, b = y]).
    pos(target(a)).  neg(target(b)).

    leaves([_, a, '', [], 'é\0\x', "text", "", 0, 1, 2, -1, 1114112, 9223372036854775807,
            -9223372036854775808, 100000000000000000000000, 0.5, -0.0, 1.0e308, true, fail, user_input,
            '$stream'(99), '$clause'(1, 2, 3), '$VAR'(-1), fact/2, fact(_, _), target/1, '~w~a~*c', id3, foil,
            [a, b], [3, 1, 2], [a-1, b-2], [a = 1], leaf(yes), example(yes, [a = 1]), t]).

    argument(Term) :- random_between(1, 22, Kind), argument(Kind, Term).
    argument(1, Term) :- !, Term = f(Term).
    argument(2, Term) :- !, argument(Head), Term = [Head|Term].
    argument(3, Term) :- !, Term = (true, Term).
    argument(4, [Head|_]) :- !, argument(Head).
    argument(5, [Head|Tail]) :- !, argument(Head), argument(Tail).
    argument(6, [A, B]) :- !, argument(A), argument(B).
    argument(7, [A]) :- !, argument(A).
    argument(8, Term) :- !,
        random_member(Name, [-, /, :, =, ',', ;, :-, ^, +, tree]), argument(A), argument(B),
        Term =.. [Name, A, B].
    argument(9, Term) :- !,
        random_member(Name, [-, \+, atom, seed, max_depth, alias, leaf, why, c45]), argument(A), Term =.. [Name, A].
    argument(Kind, _) :- Kind < 13, !.
    argument(_, Term) :- leaves(Leaves), random_member(Term, Leaves).

    % Imports the library that has a predicate. A grammar rule has two more arguments.
    reach(Name, Least, Arity) :-
        member(Library, [lists, clpfd, dcg/basics, dcg/high_order]), use_module(library(Library)),
        member(More, [0, 2]), Arity is Least + More,
        functor(Goal, Name, Arity), predicate_property(Goal, defined), !.

    try(Name, Arity, Seed, Rounds) :-
        forall(between(1, Rounds, Round), try(Name, Arity, Seed * 1000000 + Round)).
    try(Name, Arity, Expression) :-
        Seed is Expression, set_random(seed(Seed)),
        length(Arguments, Arity), maplist(argument, Arguments), Goal =.. [Name|Arguments],
        format(user_error, '~N> ~W~n', [Goal, [quoted(true), max_depth(8)]]),
        catch(call_with_inference_limit(forall(limit(3, Goal), true), 5000, _), _, true),
        !.
    try(_, _, _).
"#;

/// The name and arity in a template such as `maplist(:Goal, ?List)`.
fn indicator(template: &str) -> (&str, usize) {
    let (name, arguments) = template.split_once('(').unwrap_or((template, ""));
    let arity = arguments
        .split(',')
        .filter(|argument| argument.trim().starts_with(['+', '-', '?', '@', ':']));
    (name.trim_matches('\''), arity.count())
}

#[test]
fn no_predicate_crashes() {
    let setting = |name, default: &str| std::env::var(name).unwrap_or(default.into());
    let (seed, rounds, reference) = (setting("SEED", "1"), setting("ROUNDS", "25"), reference());
    let headings = reference.lines().filter_map(|line| line.strip_prefix("#### "));
    let all = headings.flat_map(|heading| heading.split('`').skip(1).step_by(2)).map(indicator);
    let tried: Vec<_> =
        all.filter(|(name, arity)| *arity > 0 && !LEFT_OUT.contains(name)).collect();
    assert!(tried.len() > 400);

    let mut crashes = String::new();
    for (name, arity) in tried {
        // A predicate that is not defined here would raise its error, and so pass.
        let name = format!("'{}'", name.replace('\\', "\\\\"));
        let goal = format!("reach({name}, {arity}, N), try({name}, N, {seed}, {rounds}), halt(42)");
        let run = Scratch::new().with("driver.pl", DRIVER).run(&["driver.pl", "-g", &goal], "");
        if run.status != Some(42) {
            crashes +=
                &format!("{:?} at {}\n", run.status, run.stderr.rsplit("\n> ").next().unwrap());
        }
    }
    assert!(crashes.is_empty(), "{crashes}");
}
