//! Saved models and theories, and the files that saving must leave alone.

use std::fs;

use crate::support::{Scratch, example, repository_file, swipl};

/// A seeded table with gaps, whose class is a label or a number.
const GAPS: &str = "
gaps(Kind) :- set_random(seed(7)), forall(between(1, 80, _), row(Kind)).
row(Kind) :-
    random_between(1, 40, X), random_member(A, [u, v, 'W w']), random_between(0, 5, Noise),
    ( A == u -> N is X + Noise ; N is 60.5 - X ),
    ( Kind == numbers -> C = N ; N < 20 -> C = low ; N < 40 -> C = mid ; C = 'High' ),
    maplist(gap, [X, A], [X1, A1]),
    assertz(example(C, [x = X1, a = A1])).
gap(Value, Cell) :- random_between(1, 5, 1) -> Cell = (?) ; Cell = Value.
probe(Object) :-
    member(X, [[], [x = (?)], [x = 3], [x = 17], [x = 38]]),
    member(A, [[], [a = (?)], [a = u], [a = v], [a = 'W w']]),
    append(X, A, Object).
say(Answer) :- number(Answer) -> format('~6f~n', [Answer]) ; writeq(Answer), nl.
ask :- forall(probe(O), (findall(C, class_of(O, C), Cs), (Cs = [C] -> say(C) ; say(Cs)))).
ask(Model) :- forall(probe(O), (classify(Model, O, C), say(C))).
fit([example(Class, _)|_], Class).
guess(Class, _, Class).";

const IN_PLAIN_PROLOG: &[(&str, &str)] = &[
    ("labels", "majority"),
    ("labels", "id3"),
    ("labels", "c45"),
    ("labels", "c45([splits(binary)])"),
    ("labels", "c45([class_weights(balanced)])"),
    ("labels", "optimal_tree"),
    ("labels", "cn2"),
    ("labels", "aq"),
    ("labels", "naive_bayes"),
    ("labels", "forest([trees(5)])"),
    ("labels), discretize(x, equal_width(3)", "c45"),
    ("numbers", "m5"),
    ("numbers", "forest([trees(5)])"),
];

const OTHERS: &[(&str, &str)] = &[
    ("labels", "knn"),
    ("labels", "knn([class_weights(balanced)])"),
    ("labels", "centroid"),
    ("labels", "auto([among([c45, knn])])"),
    ("labels", "prolog(fit, guess)"),
    ("labels", "beagle"),
    ("labels), discretize(x, equal_width(3)", "concept_tree"),
    ("labels), discretize(x, equal_width(3)", "genetic_rules"),
    ("numbers", "knn"),
];

#[track_caller]
fn output(scratch: &Scratch, goal: &str) -> String {
    let run = scratch.run(&["gaps.pl", "-g", goal, "-t", "halt"], "");
    assert_eq!(run.status, Some(0), "{goal}\n{}", run.stderr);
    run.stdout
}

/// Saves a model and its clauses, and gives the model's answers.
fn saved(kind: &str, learner: &str) -> (Scratch, String) {
    let scratch = Scratch::new().with("gaps.pl", GAPS);
    let goal = format!(
        "gaps({kind}), learn({learner}, M), save_model(M, model), save_learned('saved.pl'), ask(M)"
    );
    let answers = output(&scratch, &goal);
    assert_eq!(answers.lines().count(), 25);
    (scratch, answers)
}

#[test]
fn saved_models_and_clauses_answer_once_and_alike_where_values_are_missing() {
    for (kind, learner) in [IN_PLAIN_PROLOG, OTHERS].concat() {
        let (scratch, answers) = saved(kind, learner);
        for goal in [
            "load_model(model, M), ask(M)",
            "load_model(model, M), assert_model(M), ask",
            "consult(saved), ask",
        ] {
            assert_eq!(output(&scratch, goal), answers, "{learner}: {goal}");
        }
    }
}

#[test]
#[ignore = "needs ../shared or swipl"]
fn clauses_for_missing_values_answer_the_same_in_swipl() {
    for (kind, learner) in IN_PLAIN_PROLOG {
        let (scratch, answers) = saved(kind, learner);
        let theirs = swipl(&scratch, &["-g", "ask", "-t", "halt", "saved.pl", "gaps.pl"]);
        assert_eq!(theirs, answers, "{learner}");
    }
}

#[test]
fn a_theory_that_holds_its_model_works_inside_a_module() {
    let (scratch, answers) = saved("labels", "knn");
    let scratch = scratch.with("own.pl", ":- module(own, [class_of/2]).\n:- include(saved).\n");
    assert_eq!(output(&scratch, "use_module(own), ask"), answers);
}

#[test]
fn a_saved_theory_and_a_new_one_replace_each_other() {
    let scratch = Scratch::new()
        .with("old.csv", "x,c\n1,lo\n2,lo\n8,hi\n9,hi\n")
        .with("new.csv", "x,c\n1,hi\n2,hi\n8,lo\n9,lo\n");
    let answers = |class| format!("findall(C, class_of([x = 1], C), [{class}])");
    let (old, new) = (answers("lo"), answers("hi"));
    scratch.prove(&["old.csv"], &format!("learn(c45, _), save_learned('t.pl'), [t], [t], {old}"));
    scratch.prove(&["t.pl", "new.csv"], &format!("{old}, learn(c45, _), {new}, [t], {old}"));
}

#[test]
fn predictions_beside_the_training_tables_can_be_made_again() {
    let table = "id,size,kind\n1,1,a\n2,2,a\n3,8,b\n4,9,b\n";
    let scratch = Scratch::new().with("old/things.csv", table).with("new/things.csv", table);
    for _ in 0..2 {
        scratch.prove(
            &["old"],
            "learn(tilde([target(things:kind)]), T), predict(T, new, 'old/out.csv')",
        );
    }
}

#[test]
fn each_module_saves_what_it_learned() {
    let module = |name| format!(":- module({name}, []).\n:- dynamic class_of/2, class_of_model/1.");
    let scratch = Scratch::new().with("one.pl", module("one")).with("two.pl", module("two"));
    let said = scratch.prove(
        &["one.pl", "two.pl"],
        "one:learn(knn, [example(a, [x = 1])], _), two:learn(knn, [example(b, [x = 1])], _), \
         one:class_of([x = 1], a), two:class_of([x = 1], b), two:save_learned('saved.pl')",
    );
    assert!(said.contains("one:class_of/2 was learned in another module"), "{said}");
    scratch.prove(&["saved.pl"], "findall(C, class_of([x = 1], C), [b])");
}

#[test]
fn a_complete_table_keeps_a_clause_for_each_leaf() {
    Scratch::new().with("t.pl", example("restaurant.pl")).prove(
        &["t.pl"],
        "learn(id3, M), findall(example(C, O), example(C, O), Es), evaluate(M, Es, R), \
         memberchk(size(Leaves), R), aggregate_all(count, learned(_), N), N =:= Leaves",
    );
}

#[test]
fn clauses_and_lecture_trees_are_models_too() {
    let scratch =
        Scratch::new().with("f.pl", example("family.pl")).with("r.pl", example("restaurant.pl"));
    scratch
        .prove(&["f.pl"], "foil(granddaughter/2, [parent/2, female/1], M), save_model(M, rules)");
    scratch.prove(
        &["f.pl"],
        "load_model(rules, M), \\+ learned(_), assert_model(M), granddaughter(zoe, mia)",
    );
    scratch.prove(&["r.pl"], "induce_tree(T), save_model(T, tree)");
    scratch.prove(&[], "load_model(tree, T), classify(T, [pat = some], yes)");
}

#[test]
fn a_damaged_model_is_an_error_and_runs_nothing() {
    let (scratch, _) = saved("labels", "c45");
    let text = scratch.read("model");
    for (contents, cause) in [
        (text[..text.len() / 2].to_owned(), "damaged"),
        (text.replacen("leaf(low", "leaf(mid", 1), "damaged"),
        (text.replacen("format 2", "format 3", 1), "later Hornbeam"),
        (":- halt(7).\nleaf(a).\n".to_owned(), "not one model"),
        ("decision_tree([], 3).\n".to_owned(), "not one model"),
        (String::new(), "not one model"),
    ] {
        let goal =
            "catch((load_model(bad, _), fail), error(domain_error(model_file, bad), C), print(C))";
        fs::write(scratch.path().join("bad"), contents).unwrap();
        assert!(output(&scratch, goal).contains(cause), "{cause}");
    }
    let scratch = scratch.with("windows", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    output(&scratch, "load_model(model, M), load_model(windows, M)");
}

/// `models.pl` has what `writeq/1` made of each model, and `saved.pl` is from `save_learned/1`.
#[test]
fn what_the_second_release_saved_answers_as_it_did() {
    let folder = repository_file("tests/suite/format_1/second_release");
    let file = |name: &str| fs::read(folder.join(name)).unwrap();
    let scratch =
        Scratch::new().with("models.pl", file("models.pl")).with("saved.pl", file("saved.pl"));
    scratch.prove(
        &["models.pl", "saved.pl"],
        "probes(Os), aggregate_all(count, model(_, _, _), 9), forall(model(Name, M, Answers), \
         (maplist(Name, Os, Answers), tell(plain), writeq(M), write('.'), told, \
         load_model(plain, M), save_model(M, sealed), load_model(sealed, M), show(M), \
         maplist(classify(M), Os, Answers), assert_model(M), maplist(class_of, Os, Answers))), \
         save_learned('saved.pl')",
    );
}

#[test]
fn nothing_that_was_loaded_or_written_by_hand_is_replaced() {
    let (program, table) = ("precious(1).\n", "x,c\n1,a\n2,a\n8,b\n9,b\n");
    let files = [
        ("mine.pl", program),
        ("loaded.pl", program),
        ("program.svg", "drawn(1).\n"),
        ("t.csv", table),
        ("new.csv", table),
        ("test.csv", table),
        ("mine.json", "{\"size\": 1}"),
        ("mine.svg", "<svg xmlns=\"http://www.w3.org/2000/svg\">\n<text>Mine</text></svg>"),
        ("noted.csv", "x,predicted,confidence,note\n1,a,1,check\n"),
        ("marks.csv", "class,precision,teacher\n5a,high,Lee\n"),
        ("mine.dot", "digraph { a -> b }"),
    ];
    let scratch =
        files.iter().fold(Scratch::new(), |scratch, (name, text)| scratch.with(name, text));
    let start = "learn(c45, M), cross_validate(c45, 2, R)";
    for goal in [
        "save_learned('mine.pl')",
        "save_learned('t.csv')",
        "save_model(M, 'mine.pl')",
        "save_learned(theory), save_model(M, theory)",
        "save_model(M, model), save_learned(model)",
        "save_learned(edited), open(edited, append, S), write(S, 'more.'), close(S), save_learned(edited)",
        "save_report(R, 't.csv')",
        "save_report(R, './t.csv')",
        "read_table('test.csv', _, []), save_report(R, 'test.csv')",
        "predict(M, 'new.csv', 'new.csv')",
        "predict(M, 'new.csv', 't.csv')",
        "predict(M, 'new.csv', 'loaded.pl')",
        "predict(M, 'new.csv', 'mine.pl')",
        "predict(M, 'new.csv', 'test.csv')",
        "save_model(M, model), predict(M, 'new.csv', model)",
        "save_report(R, 'test.csv')",
        "save_report(R, 'mine.json')",
        "draw(M, 'mine.dot')",
        "draw(M, 'mine.svg')",
        "predict(M, 'new.csv', 'noted.csv')",
        "save_report(R, 'marks.csv')",
        "consult('program.svg'), draw(M, 'program.svg')",
    ] {
        let goal = format!(
            "{start}, catch(({goal}, fail), error(permission_error(overwrite, _, _), _), true)"
        );
        scratch.prove(&["loaded.pl", "t.csv"], &goal);
        files.iter().for_each(|(name, text)| assert_eq!(scratch.read(name), *text, "{goal}"));
    }
    let again = "save_learned(theory), save_model(M, model), save_report(R, 'r.csv'), \
                 save_report(R, 'r.json'), draw(M, 'tree.svg'), draw(M, 'tree.dot'), \
                 predict(M, 'new.csv', 'out.csv'), predict(M, 'new.csv', 'out.tsv', [probabilities(true)])";
    for _ in 0..2 {
        scratch.prove(&["t.csv"], &format!("{start}, {again}, load_model(model, _), {again}"));
    }
}
