//! Resolution, its inverse, and the orders of generality.

use crate::support::{check_goals, session};

#[test]
fn the_worked_examples_hold() {
    check_goals(
        "father(ann, bea). father(bea, cy).",
        &[
            "findall(C, resolve((white(X) :- swan(X)), swan(fred), C), [white(fred)])",
            "inverse_resolve((pass :- study), (pass :- know), C), !, C == (know :- study)",
            "inverse_resolve(grandchild(bob, shannon), father(shannon, tom), C1), \
             inverse_resolve(C1, father(tom, bob), C2), !, C1 =@= (grandchild(bob, X) :- \
             father(X, tom)), C2 =@= (grandchild(Y, X) :- father(X, Z), father(Z, Y))",
            "findall(X-Y, grandchild(X, Y), [cy-ann]), findall(B, learned((grandchild(_, _) :- \
             B)), [_])",
            "entails([(p(f(X)) :- p(X))], (p(f(f(X))) :- p(X))), \
             \\+ theta_subsumes((p(f(X)) :- p(X)), (p(f(f(X))) :- p(X)))",
        ],
    );
}

#[test]
fn operators_keep_the_form_and_bind_no_input() {
    check_goals(
        "",
        &[
            "resolve([a, \\+ b], [b, c], [a, c]), resolve([a], [\\+ a], []), \
             resolve((false :- a), a, false)",
            "resolve((a :- b, c), (b :- d), (a :- d, c))",
            "\\+ resolve((q :- p(X, X)), p(Y, f(Y)), _)",
            "resolve((q(X) :- p(X)), p(a), _), theta_subsumes(p(X), p(a)), lgg(p(X), p(a), _), \
             var(X)",
            "\\+ theta_subsumes(p(X, X), p(Y, Z)), theta_subsumes(p(Y, Z), p(X, X)), \
             theta_subsumes(p(X), p(f(X)))",
            "lgg((p(a) :- q(a, b)), (p(c) :- q(c, d)), C), C =@= (p(X) :- q(X, _))",
            "reduce_clause((p(X) :- q(X, Y), q(X, Z), r(Z)), C), C =@= (p(X) :- q(X, Z), r(Z))",
            "entails([[a, b], [\\+ a, b], [a, \\+ b]], [a]), \\+ entails([[a, b]], [a]), \
             entails([a, (false :- a)], b)",
            "catch(lgg(3, a, _), error(type_error(callable, 3), _), true)",
            "X = f(X), catch(resolve(p(X), q, _), error(type_error(acyclic_term, _), _), true)",
        ],
    );
}

#[test]
fn entailment_says_when_it_reaches_its_bound() {
    let run = session("", "entails([(p(X) :- p(f(X))), (p(X) :- p(g(X)))], p(a)).");
    assert_eq!(run.stdout, "false.\n");
    assert!(run.stderr.contains("no proof within its bound"), "{}", run.stderr);
}

#[test]
fn only_the_current_inverse_resolvent_is_asserted() {
    check_goals(
        "",
        &[
            // Each `a` of q(a) and p(a) may be a variable, but that of p only along with that of q.
            "findall(C, inverse_resolve(p(a), q(a), C), Cs), Cs =@= [(p(X) :- q(X)), \
             (p(a) :- q(a)), (p(a) :- q(_))], \\+ learned(_)",
            "forall(inverse_resolve(p(a), q(a), C), findall(D, (learned(D), D =@= C), [_]))",
            "once(inverse_resolve(p(a), q(a), _, [assert(false)])), \\+ learned(_)",
            "assert_model([p(a), p(b)]), once((inverse_resolve(p(a), q(a), _), findall(C, \
             learned(C), [(_ :- _), p(b)]), fail ; true)), findall(C, learned(C), [p(a), p(b)])",
        ],
    );
}

/// Seeded random clauses over a few symbols.
const RANDOM: &str = "
    term(Vs, T) :- random_member(T0, [a, b, f|Vs]), ( T0 == f -> T = f(U), random_member(U, \
        [a|Vs]) ; T = T0 ).
    literal(Vs, L) :-
        random_member(A, [p(_), q(_, _)]), A =.. [_|Args], maplist(term(Vs), Args), \
            random_member(L, [A, \\+ A]).
    clause_of(Most, C) :- random_between(1, Most, N), length(Ls, N), \
        maplist(literal([_, _]), Ls), list_to_set(Ls, C).
    equivalent(C, D) :- theta_subsumes(C, D), theta_subsumes(D, C).
    each(C, D) :- set_random(seed(1)), between(1, 150, _), clause_of(3, C), clause_of(2, D).
";

#[test]
fn invariants_hold_on_random_clauses() {
    check_goals(
        RANDOM,
        &[
            "findall(C-D-E, (each(C, D), limit(20, inverse_resolve(C, D, E, [assert(false)]))), \
             All), length(All, N), N > 300, forall(member(C-D-E, All), \
             (resolve(D, E, R), equivalent(R, C)))",
            "forall(each(C, D), (lgg(C, D, G), theta_subsumes(G, C), theta_subsumes(G, D), \
             reduce_clause(G, R), equivalent(G, R)))",
            "forall((each(C, D), resolve(C, D, R)), entails([C, D], R))",
        ],
    );
}
