//! Trees and rules from tables: the worked examples, and what holds for every learner.

use crate::support::{Scratch, check_answers, check_goals, example, session, shared, swipl};

const HELPERS: &str = "
all(Examples) :- findall(example(C, O), example(C, O), Examples).
near(X, Y) :- abs(X - Y) < 0.0001.
leaves(Learner, N) :- learn(Learner, M), all(Es), evaluate(M, Es, R), memberchk(size(N), R).
concepts(Learner, Class, Sorted) :-
    learn(Learner, rules(_, Rules, _)),
    findall(Tests, member(rule(Class, Tests, _), Rules), All), msort(All, Sorted).
";

fn table(name: &str) -> String {
    example(name) + HELPERS
}

/// Examples with one attribute, `a`, from `Value-Class-Count`.
fn counted(parts: &str) -> String {
    format!("example(C, [a = V]) :- member(V-C-N, [{parts}]), between(1, N, _).{HELPERS}")
}

#[test]
fn the_restaurant() {
    check_goals(
        &table("restaurant.pl"),
        &[
            "all(Es), forall(member(A-G, [pat-0.5409, est-0.2075, hun-0.1957, price-0.1957, \
             fri-0.0207, res-0.0207, rain-0, type-0]), (gain(A, Es, Bits), near(Bits, G)))",
            "findall(example(C, O), (example(C, O), memberchk(pat = full, O)), Es), findall(A, \
             (attribute(A, _), gain(A, Es, G), near(G, 0.2516)), [hun, _, _, _, _]), findall(A, \
             attribute(A, _), As), choose_attribute(As, Es, hun)",
            "induce_tree(tree(pat, [none:leaf(no), some:leaf(yes), full:tree(hun, [yes:tree(type, \
             [french:null, italian:leaf(no), thai:tree(fri, [yes:leaf(yes), no:leaf(no)]), \
             burger:leaf(yes)]), no:leaf(no)])]))",
            "findall(C, class_of([pat = full, hun = yes, type = thai, fri = yes], C), [yes])",
            "findall(C, class_of([pat = full, hun = yes, type = french], C), [yes])",
            "learned(C), C =@= (class_of(X, yes) :- memberchk(pat = some, X))",
            "induce_tree(T), classify(T, [pat = full], no), classify(T, [pat = full, hun = ?], \
             no), classify(T, [pat = packed], yes)",
            "forget(class_of/2), all(Es), induce_tree([pat], Es, tree(pat, [_, _, full:leaf([_, _, \
             _, _, _, _])])), \\+ learned(_)",
            "all(Es), \\+ choose_attribute([], Es, _), \\+ choose_attribute([pat], [], _), Es = \
             [E|_], \\+ choose_attribute([pat], [E], _)",
        ],
    );
}

#[test]
fn the_loan() {
    check_goals(
        &table("loan.pl"),
        &[
            "all(Es), entropy(Es, H), near(H, 0.7219), forall(member(A-Left, [home_owner-0.4, \
             income-0.6, debt-0.7145]), (gain(A, Es, G), near(H - G, Left)))",
            "leaves(id3([order([debt, income, home_owner])]), 8), leaves(id3([order([debt, \
             home_owner, income])]), 6), leaves(id3, 5)",
            "induce_tree(tree(home_owner, [yes:tree(income, [low:leaf(no), average:tree(debt, \
             [high:leaf(no), low:leaf(yes)]), high:leaf(yes)]), no:leaf(no)]))",
        ],
    );
}

#[test]
fn each_kind_of_pruning() {
    let program = counted("x-p-2, x-q-1, y-p-7, y-q-1");
    let run = check_goals(
        &program,
        &[
            "leaves(id3, 2), leaves(id3([prune(min_error), explain(true)]), 1)",
            "leaves(id3([prune(pessimistic(0.25))]), 1)",
            // Chi-squared is 0.637 on one degree of freedom, so p is 0.42.
            "leaves(id3([prune(chi_square(0.4))]), 1), leaves(id3([prune(chi_square(0.45))]), 2)",
        ],
    );
    assert!(run.stdout.contains("0.2308") && run.stdout.contains("0.2545"), "{}", run.stdout);
    check_goals(
        &counted("x-p-9, x-q-1, y-q-9, y-p-1"),
        &["leaves(c45, 2), leaves(id3([prune(min_error)]), 2)"],
    );
    // The root is never pure enough. Under home_owner = yes, a half is enough if A is at most that.
    check_goals(
        &table("loan.pl"),
        &["leaves(id3([prune(depth_ratio(0.5))]), 2), leaves(id3([prune(depth_ratio(0.9))]), 5)"],
    );
}

#[test]
fn profit_and_aircraft() {
    check_goals(
        &table("profit.pl"),
        &["concepts(concept_tree([class(up)]), up, [[age = new], [in(age, [midlife, new]), \
             competition = no]])"],
    );
    check_goals(
        &table("aircraft.pl"),
        &[
            "induce_tree(tree(bulges, [under_wings:leaf(c130), aft_wings:leaf(c141), \
             none:leaf(c5a), aft_cockpit:leaf(c747)]))",
            "forall(example(C, O), (last(O, Bulges), concepts(concept_tree([beam(1)]), C, \
             [[Bulges]])))",
            "concepts(concept_tree([beam(200)]), c130, Cs), subset([[engine = prop], [wing_shape = \
             regular]], Cs)",
            "concepts(concept_tree([beam(200)]), c747, Cs), memberchk([wing_position = low], Cs)",
        ],
    );
}

#[test]
fn diseases_that_contradict_each_other() {
    let program = "
example(none, [eyes = clear, temperature = normal, nose = clear]).
example(cold, [eyes = bloodshot, temperature = high, nose = runny]).
example(flu, [eyes = bloodshot, temperature = high, nose = runny]).";
    let run = check_goals(
        &format!("{program}{HELPERS}"),
        &[
            "induce_tree(tree(eyes, [clear:leaf(none), bloodshot:leaf([cold, flu])])), findall(C, \
             class_of([eyes = bloodshot], C), [cold])",
            "forall(between(1, 4, K), (concepts(concept_tree([beam(K)]), none, Cs), N is min(K, \
             3), length(Cs, N), maplist([[_]]>>true, Cs)))",
            "concepts(concept_tree, cold, []), concepts(concept_tree, flu, [])",
        ],
    );
    assert!(run.stderr.contains("contradict"), "{}", run.stderr);
}

#[test]
fn version_spaces() {
    let program = "
example(yes, [size = small, colour = red, shape = round]).
example(yes, [size = large, colour = red, shape = round]).
example(no, [size = small, colour = blue, shape = square]).";
    let run = check_goals(
        &format!("{program}{HELPERS}"),
        &[
            "concepts(find_s([class(yes)]), yes, [[colour = red, shape = round]])",
            "learn(candidate_elimination([class(yes)]), M), show(M), M = version_space(_, \
             [rule(yes, [colour = red, shape = round], _)], [[colour = red], [shape = round]], no)",
            "all(Es), learn(candidate_elimination([class(yes)]), [example(no, [size = tiny, colour \
             = red, shape = round])|Es], _)",
            "more_general([colour = red], [colour = red, shape = round]), \\+ more_general([colour \
             = red, shape = round], [colour = red]), more_general([?, red], [small, red])",
        ],
    );
    assert!(run.stderr.contains("collapse"), "{}", run.stderr);
}

#[test]
fn agreement_and_precision() {
    check_goals(
        HELPERS,
        &[
            "findall(A-B, (member(A-B-N, [y-y-20, y-n-5, n-y-10, n-n-15]), between(1, N, _)), Ps), \
             pairs_keys_values(Ps, As, Bs), agreement([As, Bs], O, K), near(O, 0.7), near(K, 0.4)",
            // Items agree 1 and 1/3; by chance, (2/3)^2 + (1/3)^2 = 5/9.
            "agreement([[a, a], [a, b], [a, b]], O, K), near(O, 2 / 3), near(K, 0.25)",
            "precision_recall([1-a, 1-b, 2-a, 3-c], [1-a, 2-b], P, R, F), near(P, 0.25), near(R, \
             0.5), near(F, 1 / 3)",
        ],
    );
}

#[test]
fn a_report_counts_each_class() {
    check_goals(
        &counted("x-p-6, x-q-2, y-q-3, y-p-1"),
        &[
            "learn(id3, M), all(Es), evaluate(M, Es, R), subset([accuracy(0.75), size(2), class(p, \
             [precision(0.75), recall(X)|_]), confusion([p-[6, 1], q-[2, 3]])], R), near(X, 6 / 7)",
            "forget(class_of/2), cross_validate(id3, 3, R), memberchk(examples(12), R), \
             holdout(id3, 0.75, S), memberchk(examples(3), S), \\+ learned(_)",
        ],
    );
}

/// A seeded table with noise: three classes, two nominal attributes and two numeric ones.
const RANDOM: &str = "
learner(L) :- member(L, [id3, c45, cn2, cn2([measure(laplace)]), cn2([measure(entropy)]),
    cn2([measure(frequency)]), cn2([class(q)]), aq, find_s([class(p)]),
    candidate_elimination([class(p)]), concept_tree, knn, knn([weighting(distance)]), centroid,
    beagle([generations(10)]), genetic_rules([generations(30)]), classifier_system([cycles(1000)]),
    majority, naive_bayes, forest([trees(10)]), c45([prune(reduced_error)]),
    auto([among([c45, naive_bayes])])]).
object([a = A, 'b c' = B, x = X, y = Y]) :-
    random_member(A, [u, v, w]), random_member(B, ['O''Brien', '<&>']),
    random_between(-5, 20, X), random_between(0, 40, T), Y is T / 4.
truth([a = A, _, x = X, _], C) :-
    ( random(R), R < 0.1 -> random_member(C, [p, q, r]) ; A = u -> C = p ; X > 8 -> C = q ; C = r ).
make(Seed) :-
    set_random(seed(Seed)), retractall(example(_, _)),
    forall((between(1, 60, _), object(O), truth(O, C)), assertz(example(C, O))).
objects(Os) :- findall(O, (between(1, 30, _), object(O)), Os).
";

#[test]
fn class_of_has_the_one_answer_of_classify() {
    check_goals(
        RANDOM,
        &[
            "forall((between(1, 3, Seed), make(Seed), objects(Os), learner(L), learn(L, M), \
             member(O, Os)), (classify(M, O, C), findall(D, class_of(O, D), [C]), findall(D, \
             (member(D, [p, q, r]), class_of(O, D)), [C])))",
            "make(4), objects(Os), forall((learner(L), learn(L, M), term_to_atom(M, Text), \
             term_to_atom(Copy, Text), assert_model(Copy), member(O, Os)), (classify(M, O, C), \
             classify(Copy, O, C), class_of(O, C)))",
            "forall((learner(L), learn(L, M), member(O, [[], [a = new, x = ?]])), findall(C, \
             classify(M, O, C), [_]))",
            "discretize(x, equal_width(3)), objects(Os), forall((member(L, [c45, cn2, naive_bayes, \
             forest]), learn(L, M), member(O, Os)), (classify(M, O, C), findall(D, class_of(O, D), \
             [C])))",
        ],
    );
}

#[test]
fn every_learner_explains_and_ignores_the_number_of_threads() {
    check_goals(
        RANDOM,
        &[
            "make(1), forall(learner(L), (cross_validate(L, 3, [threads(1)], R), cross_validate(L, \
             3, [threads(2)], R)))",
            "forall((learner(L), L =.. [Name|Args], append(Args, Options), Explained =.. [Name, \
             [explain(true)|Options]]), (with_output_to(string(Text), learn(Explained, M)), Text \
             \\== \"\", learn(L, M), show(M)))",
        ],
    );
}

#[test]
fn nothing_of_a_test_fold_is_trained_on() {
    // The classes are random, so only a leak could do much better than a half.
    check_goals(
        ":- set_random(seed(1)), forall((between(1, 200, X), random_member(C, [p, q])), \
         assertz(example(C, [x = X]))).",
        &["forall(member(L, [id3, knn([k(1)])]), (cross_validate(L, 10, R), \
             memberchk(accuracy(A), R), A < 0.65))"],
    );
}

#[test]
fn learning_replaces_only_what_was_learned() {
    check_answers(
        &(example("loan.pl") + "class_of(mine, mine)."),
        &[
            (
                "learn(id3, _), learn(cn2([prune(false)]), _), learn(id3, _), aggregate_all(count, \
                 learned(_), N)",
                "N = 5",
            ),
            ("catch(learn(id3, [oops], _), _, true), aggregate_all(count, learned(_), N)", "N = 5"),
            ("forget(class_of/2), learn(id3([assert(false)]), _), class_of(X, _)", "X = mine"),
            ("learn(id3([as(loan)]), _), findall(C, loan([home_owner = no], C), Cs)", "Cs = [no]"),
        ],
    );
}

#[test]
fn trouble_is_named() {
    for (query, cause) in [
        ("learn(c54, _).", "c45"),
        ("learn(cn2([bean(3)]), _).", "beam"),
        ("learn(cn2([beam(0)]), _).", "beam"),
        ("learn(id3([order([dept])]), _).", "debt"),
        ("learn(find_s, _).", "class("),
        ("learn(id3, [example(yes, [colour])], _).", "example(yes, [colour])"),
        ("learn(id3, [], _).", "no examples"),
        ("cross_validate(id3, 1, _).", "folds"),
        ("learn(knn([k(99)]), _).", "only 10 examples"),
    ] {
        let run = session(&example("loan.pl"), query);
        assert!(run.stderr.contains(cause), "{query} gave {}", run.stderr);
    }
}

#[test]
#[ignore = "needs ../shared or swipl"]
fn saved_trees_and_rules_answer_the_same_in_swipl() {
    let ask = "forall(probe(O), (findall(C, class_of(O, C), Cs), print(Cs), nl))";
    for learner in ["c45", "cn2", "aq", "beagle"] {
        let scratch = Scratch::new().with("table.pl", RANDOM);
        let save = format!(
            "make(1), learn({learner}, _), save_learned('saved.pl'), objects(Os),
             forall(member(O, Os), assertz(probe(O))),
             tell('probes.pl'), listing(probe/1), told, {ask}"
        );
        let ours = scratch.run(&["table.pl", "-g", &save, "-t", "halt"], "").stdout;
        assert_eq!(ours.lines().count(), 30);
        assert_eq!(swipl(&scratch, &["-g", ask, "-t", "halt", "saved.pl", "probes.pl"]), ours);
    }
}

#[test]
#[ignore = "needs ../shared or swipl"]
fn public_tables_are_learned_about_as_well_as_by_weka() {
    // J48's, JRip's and IBk's accuracy. Other folds move each by up to two points.
    for (file, peers) in [
        ("iris.arff", "[c45-93.1, cn2-93.6, knn-95.3]"),
        ("soybean.arff", "[c45-91.5, cn2-92.1, knn-91.1]"),
        ("hypothyroid.arff", "[c45-99.6, cn2-99.3, knn-93.2]"),
    ] {
        let goal = format!(
            "load_table('{}'), forall(member(L-Peer, {peers}), (cross_validate(L, 10, R), \
             memberchk(accuracy(A), R), 100 * A > Peer - 2))",
            shared(&format!("data/tables/{file}"))
        );
        check_goals("", &[&goal]);
    }
}
