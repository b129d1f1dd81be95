//! Nearest neighbours, prototypes and case-based reasoning.

use crate::support::{check_answers, check_goals, example, session};

#[test]
fn neighbours_vote_on_scaled_attributes() {
    let program = "example(C, [x = X, big = B]) :- member(C-X-B, [p-0-0, q-3-1000, q-4-0, \
        p-9-5000, p-10-9000]).";
    check_goals(
        program,
        &[
            "learn(knn([k(1)]), M), classify(M, [x = 0.1, big = 900], p)",
            "learn(knn, M), classify(M, [x = 0.1, big = 0], q), classify(M, [x = 9.5, big = ?], p)",
            "learn(knn([weighting(distance)]), M), classify(M, [x = 0.1, big = 0], p)",
        ],
    );
}

#[test]
fn a_prototype_is_the_mean_of_its_class() {
    // The means are 1 and 9, so the classes meet at 5.
    check_goals(
        "example(C, [x = X]) :- member(C-X, [p-0, p-2, q-4, q-14]).",
        &["learn(centroid, M), classify(M, [x = 4.9], p), classify(M, [x = 5.1], q)"],
    );
}

#[test]
fn similarity_is_weighted() {
    // Rooms span 2 to 6. Case 1: 0.75 + 3 + 1, case 2: 0.25 + 3, case 3: 1 - 1 + 1, case 4: 0.75 -
    // 1 + 1.
    let problem = "[rooms = 3, distance = local, piano = no]";
    let ranking =
        |index| format!("findall(I-S, retrieve_case({problem}, I, S, [index({index})]), L)");
    check_goals(
        &example("cases.pl"),
        &[
            &format!("{}, L == [1-0.95, 2-0.65, 3-0.2, 4-0.15]", ranking("nearest")),
            &format!("{}, L = [_|_], L \\= [_, _, _, _]", ranking("tree")),
            &format!("{}, L = [_|_], L \\= [_, _, _, _]", ranking("concepts")),
            "forall((case(I, F, _), member(X, [nearest, tree, concepts])), once(retrieve_case(F, \
             I, 1.0, [index(X)])))",
        ],
    );
}

#[test]
fn a_new_case_is_retained_and_found_by_every_index() {
    check_answers(
        "case(1, [a = x], one). expert(_, two).",
        &[
            ("once(retrieve_case([a = y], I, _, [index(tree)]))", "I = 1"),
            ("solve_case([a = y], S, [threshold(0.5), ask(expert)])", "S = two"),
            (
                "findall(I, (member(X, [nearest, tree, concepts]), once(retrieve_case([a = y], I, \
                 _, [index(X)]))), Is)",
                "Is = [2, 2, 2]",
            ),
        ],
    );
}

#[test]
fn trouble_shows_the_case() {
    let program = "case(k7, [a = x], one). fails(_, _, _, _) :- fail. \
        throws(_, _, _, _) :- atom_length(_, _).";
    for (program, query, cause) in [
        (program, "solve_case([a = x], _, [adapt(fails)]).", "k7"),
        (program, "solve_case([a = x], _, [adapt(throws)]).", "k7"),
        (program, "solve_case([a = y], _, [threshold(0.9)]).", "ask(Goal)"),
        ("", "solve_case([a = x], _, []).", "no cases"),
        ("case(k8, nothing, one).", "retrieve_case([a = x], _, _, []).", "k8"),
    ] {
        let run = session(program, query);
        assert!(run.stderr.contains(cause), "{query} gave {}", run.stderr);
    }
}
