//! From a file to scores and predictions: each folder of `analyses/`, and others of its kind.

use std::fs;

use crate::support::{Scratch, repository_file};

const HELPERS: &str = "
score(Learner, Item) :- cross_validate(Learner, 5, Report), memberchk(Item, Report).
rows(Rows) :- findall(Class-Object, example(Class, Object), Rows).
shown(Model, Part) :- with_output_to(string(Text), show(Model)), sub_string(Text, _, _, _, Part).
at(Class, Value) :- example(Class, [_ = Value]).";

fn case(name: &str) -> Scratch {
    let files = fs::read_dir(repository_file("tests/suite/analyses").join(name)).unwrap();
    files.map(Result::unwrap).fold(Scratch::new(), |scratch, file| {
        scratch.with(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap())
    })
}

/// Proves a goal in a new process, and gives its messages on one line.
#[track_caller]
fn prove(scratch: &Scratch, goal: &str) -> String {
    fs::write(scratch.path().join("helpers.pl"), HELPERS).unwrap();
    scratch.prove(&["helpers.pl"], goal)
}

/// What a model of `train.csv` writes for `new.csv`, in the same process and in a second.
#[track_caller]
fn predictions(scratch: &Scratch, options: &str) -> String {
    let said = prove(
        scratch,
        &format!(
            "load_table('train.csv', [{options}]), learn(id3, M), save_model(M, model), \
             predict(M, 'new.csv', 'first.csv')"
        ),
    ) + &prove(scratch, "load_model(model, M), predict(M, 'new.csv', 'second.csv')");
    assert!(!said.contains("Warning"), "{said}");
    assert_eq!(scratch.read("first.csv"), scratch.read("second.csv"));
    scratch.read("second.csv")
}

#[test]
fn each_case_gives_its_right_value() {
    for (name, goal, message) in [
        (
            "missing_class_number",
            "load_table('t.csv'), rows(Rows), length(Rows, 36), learn(m5([max_depth(0)]), M), \
             classify(M, [wind = 10], A), classify(M, [wind = 11], B), abs(B - A - 3) < 0.1, \
             score(auto, r2(_))",
            "4 rows",
        ),
        ("class_two_spellings", "load_table('t.csv'), setof(C, V^at(C, V), [0, 1])", ""),
        (
            "constant_model_auc",
            "load_table('t.csv'), forall(member(L, [majority, c45, naive_bayes, knn]), \
             (cross_validate(L, 10, R), memberchk(auc(0.5), R)))",
            "",
        ),
        ("am_pm", "load_table('t.csv'), at(a, A), at(b, B), at(c, C), C < A, A < B", ""),
        ("arff_dates", "load_table('t.arff'), at(a, A), at(b, B), A < B", ""),
        (
            "signs_as_classes",
            "load_table('t.csv'), learn(c45, M), predict(M, 't.csv', 'out.csv'), read_table(\
             'out.csv', Es, [class(predicted), ignore([class, confidence])]), evaluate(M, Es, R), \
             memberchk(accuracy(1.0), R)",
            "",
        ),
        (
            "identifier_with_gaps",
            "load_table('t.csv'), score(c45, accuracy(A)), A < 0.75, \
             score(c45([use([patient_id])]), accuracy(B)), B > 0.9",
            "patient_id is an identifier",
        ),
        (
            "identifier_with_gaps",
            "load_table('t.csv'), induce_tree(T), T = tree(x, _)",
            "patient_id is an identifier",
        ),
        ("repeated_rows", "load_table('t.csv'), score(knn, _)", "of the 90 rows are copies"),
        ("repeated_rows", "load_table('t.csv'), learn(auto([among([knn])]), _)", "are copies"),
        ("cn2_many_values", "load_table('t.csv'), score(cn2, accuracy(A)), A >= 0.95", ""),
        (
            "test_set_class",
            "load_table('train.csv', [class(label), ignore([name])]), learn(c45, M), \
             read_table('test.csv', Es, []), evaluate(M, Es, R), memberchk(accuracy(1.0), R)",
            "",
        ),
        ("names_free_format", "load_table('t.data'), rows([good-[size=5, colour=red], _, _])", ""),
        ("names_values", "load_table('t.data'), at(good, 'dark red')", ""),
        ("names_c50", "load_table('t.data'), rows([a-[x=5], b-[x=7]])", ""),
        ("arff_weka_reads", "load_table('t.arff'), rows([b-[x=1, y=2], a-[x=0, y=5]])", ""),
        (
            "printed_formula",
            "load_table('t.csv'), learn(m5([max_depth(0)]), M), with_output_to(string(S), \
             show(M)), once(sub_string(S, Before, _, _, \" * day\")), sub_string(S, 0, Before, _, \
             F), term_string(A + B, F), forall(at(_, Day), (classify(M, [day = Day], Y), \
             abs(A + B * Day - Y) < 0.001 * Y))",
            "m5 predicts numbers",
        ),
        (
            "numeric_class_as_labels",
            "load_table('t.arff'), forall(member(L, [forest, knn]), (score(L, r2(R)), R > 0.9))",
            "",
        ),
        ("informative_missing", "load_table('t.csv'), score(cn2, accuracy(1.0))", ""),
    ] {
        let said = prove(&case(name), goal);
        assert!(said.contains(message), "{name}: {said}");
    }
}

#[test]
fn a_model_reads_new_files_as_its_table_was_read() {
    for (name, options, rows) in [
        ("model_forgets_decimal", "", "price;predicted;confidence\n1.800;high;1\n15;low;1\n"),
        (
            "model_forgets_date_order",
            "",
            "day,predicted,confidence\n02/11/2021,b,1\n11/02/2021,a,1\n",
        ),
    ] {
        assert_eq!(predictions(&case(name), options), rows);
    }
    let text = predictions(&case("model_forgets_missing"), "missing([-999])");
    let answers: Vec<&str> = text.lines().map(|row| row.split_once(',').unwrap().1).collect();
    assert!(answers[1].starts_with("hot,") && answers[1] == answers[2], "{text}");

    for (train, options, new, rows) in [
        ("x,c\n1.5,a\n2000.5,b\n", "", "x\n\"1,800\"\n", "\"1,800\",b,1\n"),
        ("d,c\n01/13/2021,a\n11/20/2021,b\n", "", "d\n02/11/2021\n", "02/11/2021,a,1\n"),
        ("d,c\n01/02/2021,a\n01/11/2021,b\n", "dates(dmy)", "d\n02/11/2021\n", "02/11/2021,b,1\n"),
        ("x,c\nred,a\nblue,b\n", "fold_case(true)", "x\nBLUE\n", "BLUE,b,1\n"),
        ("c,n,x\na,u,1\nb,v,9\n", "class(c), ignore([n])", "n,x\nw,8\n", "w,8,b,1\n"),
        ("1,u,a\n9,u,b\n", "header(false), names([x, y, c])", "8,u\n2,u\n", "8,u,b,1\n2,u,a,1\n"),
        ("x,c\n01,a\n1,b\n", "nominal([x])", "x\n01\n", "01,a,1\n"),
    ] {
        let scratch = Scratch::new().with("train.csv", train).with("new.csv", new);
        assert_eq!(predictions(&scratch, options).split_once('\n').unwrap().1, rows, "{train}");
    }
}

#[test]
fn what_is_amiss_among_new_dates_is_named() {
    let train = "d,c\n13/01/2021,a\n20/11/2021,b\n";
    for (new, message, rows) in [
        ("02/11/2021\nTotal", "line 3: 'Total' is no date", Some("02/11/2021,b,1\nTotal,a,0.5\n")),
        (
            "31/02/2021\n02/11/2021",
            "'31/02/2021' is no date",
            Some("31/02/2021,a,0.5\n02/11/2021,b,1\n"),
        ),
        ("11/25/2021", "fit only with day and month", Some("11/25/2021,b,1\n")),
        ("2021-11-02", "1 prediction", Some("2021-11-02,b,1\n")),
        ("44502", "44502 is a number, and d holds dates", None),
    ] {
        let scratch =
            Scratch::new().with("train.csv", train).with("new.csv", format!("d\n{new}\n"));
        let goal = "learn(id3, M), catch(predict(M, 'new.csv', out), E, print_message(error, E))";
        let said = scratch.run(&["train.csv", "-g", goal, "-t", "halt"], "").stderr;
        let written = fs::read_to_string(scratch.path().join("out")).ok();
        assert!(said.contains(message), "{said}");
        assert_eq!(written, rows.map(|rows| format!("d,predicted,confidence\n{rows}")));
    }
    let scratch = Scratch::new().with("t.csv", format!("{train}Total,b\n"));
    assert!(prove(&scratch, "load_table('t.csv')").contains("'Total' is no date"));
}

#[test]
fn a_test_set_is_read_as_a_loaded_models_table_was() {
    let scratch = Scratch::new()
        .with("train.csv", "c;n;x\na;u;1,5\nb;v;2.000,5\n")
        .with("test.csv", "c;n;x\nb;w;1.800\n");
    prove(
        &scratch,
        "load_table('train.csv', [class(c), ignore([n])]), learn(id3, M), save_model(M, m)",
    );
    for options in ["", "model(M)"] {
        let goal = format!(
            "load_model(m, M), read_table('test.csv', [example(b, [x = 1800])], [{options}])"
        );
        prove(&scratch, &goal);
    }
}

#[test]
fn predictions_keep_every_row_and_cell() {
    let text = predictions(&case("predict_keeps_rows"), "");
    assert_eq!(text, "a,b,predicted,confidence\n4,,lo,1\n,,lo,0.5\n40,1,hi,1\n");

    let train = "x,note,c\n1,u,+\n2,u,+\n8,u,=1+1\n9,u,=1+1\n";
    for (new, rows) in [
        ("x\n1\n\n9\n", "1,+,1,1,0\n,+,0.5,0.5,0.5\n9,'=1+1,1,0,1\n"),
        ("x;note\n1,50;u\nNA;u\n", "1,50;u;+;1;1;0\nNA;u;+;0,5;0,5;0,5\n"),
        ("x\tnote\n+009\t=A1\n", "+009\t'=A1\t'=1+1\t1\t0\t1\n"),
    ] {
        let scratch = Scratch::new().with("train.csv", train).with("new.csv", new);
        prove(
            &scratch,
            "load_table('train.csv'), learn(id3, M), predict(M, 'new.csv', 'out.csv', \
             [probabilities(true)]), read_table('out.csv', Es, [class(predicted)]), \
             forall(member(example(C, _), Es), example(C, _))",
        );
        let text = scratch.read("out.csv");
        let (header, found) = text.split_once('\n').unwrap();
        assert!(header.ends_with("P(=1+1)") && found == rows, "{text}");
    }
}

#[test]
fn models_show_dates_as_dates() {
    let scratch = Scratch::new().with(
        "t.csv",
        "day,c\n2021-03-01,a\n2021-03-02,a\n2021-03-03,a\n2021-03-05,b\n2021-03-06,b\n2021-03-07,b\n",
    );
    prove(
        &scratch,
        "load_table('t.csv'), forall(member(L, [c45, cn2([prune(false)]), aq, optimal_tree]), \
         (learn(L, M), shown(M, \" 2021-03-04\"))), learn(naive_bayes, B), shown(B, \"2021-03-02 ± 0.8\")",
    );
}

#[test]
fn only_a_column_of_distinct_values_that_is_named_so_is_an_identifier() {
    for (name, step, is_left_out) in [
        ("PassengerId", 7, true),
        ("Order No.", 3, true),
        ("ID", 1, true),
        ("acid", 7, false),
        ("income", 7, false),
        ("shop_id", 0, false),
    ] {
        let rows =
            (0..20).map(|row| format!("{},u,{}\n", step * row + row / 10, ["a", "b"][row / 10]));
        let scratch =
            Scratch::new().with("t.csv", format!("{name},x,c\n{}", rows.collect::<String>()));
        let size = if is_left_out { 1 } else { 2 };
        let said =
            prove(&scratch, &format!("load_table('t.csv'), score(c45, size(S)), S =:= {size}"));
        assert_eq!(said.contains("is left out"), is_left_out, "{name}: {said}");
        prove(
            &scratch,
            &format!("load_table('t.csv', [use(['{name}'])]), score(c45, size(S)), S =:= 2"),
        );
    }
}

/// The rare class is one in five where `x` is `u`, and absent elsewhere.
fn rare_rows() -> impl Iterator<Item = (&'static str, &'static str)> {
    let groups = [("v", "common", 140), ("u", "common", 48), ("u", "rare", 12)];
    groups.into_iter().flat_map(|(value, class, count)| std::iter::repeat_n((value, class), count))
}

#[test]
fn weights_let_a_rare_class_win() {
    let csv: String = rare_rows().map(|(value, class)| format!("{value},{class}\n")).collect();
    let weighted =
        |(value, class)| format!("{value},{class},{{{}}}\n", if class == "rare" { 15 } else { 1 });
    let arff: String = rare_rows().map(weighted).collect();
    let scratch = Scratch::new().with("t.csv", format!("x,c\n{csv}")).with(
        "t.arff",
        format!("@relation r\n@attribute x {{u,v}}\n@attribute c {{common,rare}}\n@data\n{arff}"),
    );
    for learner in ["id3", "c45", "optimal_tree", "cn2", "naive_bayes", "knn", "forest", "auto"] {
        for (file, options, class) in [
            ("t.csv", "", "common"),
            ("t.csv", "class_weights(balanced)", "rare"),
            ("t.csv", "class_weights([rare-15])", "rare"),
            ("t.arff", "", "rare"),
        ] {
            prove(
                &scratch,
                &format!(
                    "load_table('{file}'), learn({learner}([{options}]), M), \
                     classify(M, [x = u], {class}), classify(M, [x = v], common)"
                ),
            );
        }
    }
    assert!(prove(&scratch, "load_table('t.csv'), learn(auto, _)").contains("no example of rare"));
    for metric in ["balanced_accuracy", "f_measure"] {
        prove(
            &scratch,
            &format!(
                "load_table('t.csv'), learn(auto([metric({metric})]), _), class_of([x = u], rare)"
            ),
        );
    }
    // All 12 rare rows and 140 of the 188 common ones are then right.
    prove(
        &scratch,
        "load_table('t.csv'), L = c45([class_weights(balanced)]), compare_learners([L], 4, \
         [metric(balanced_accuracy)], R), memberchk(difference(L, majority, _, _), R), \
         memberchk(learner(L, Own), R), memberchk(balanced_accuracy(B), Own), \
         abs(B - (1 + 140 / 188) / 2) < 1.0e-9",
    );
}

#[test]
fn rules_and_splits_take_the_forms_asked_for() {
    prove(
        &Scratch::new(),
        "findall(example(C, [a = A, b = B]), (member(A, [p, q, r, s]), member(B, [p, q, r, s]), \
         between(1, 5, _), (A-B == p-q -> C = yes ; C = no)), Es), \
         learn(c45([splits(binary)]), Es, Tree), evaluate(Tree, Es, R), memberchk(size(S), R), \
         S =:= 3, memberchk(accuracy(1.0), R), class_of([a = p, b = q], yes), \
         learn(cn2([max_conditions(1), prune(false)]), Es, rules(_, Rules, _)), \
         \\+ member(rule(_, [_, _|_], _), Rules), \
         learn(cn2([class(yes)]), Es, rules(_, [rule(yes, [_, _], _)], _))",
    );
}

#[test]
fn order_is_followed_whatever_the_gain() {
    let rows =
        (0..24).map(|x| format!("{x},{},{}\n", ["u", "v", "w"][x % 3], ["p", "p", "q"][x % 3]));
    let scratch = Scratch::new().with("t.csv", format!("x,a,class\n{}", String::from_iter(rows)));
    prove(
        &scratch,
        "load_table('t.csv'), \
         learn(c45([order([x]), prune(none)]), decision_tree(_, tree(x, _, _))), \
         learn(c45([order([a]), splits(binary)]), decision_tree(_, tree(a, _, [=(w):_, _])))",
    );
}

#[test]
fn weights_are_neither_dropped_nor_misreported() {
    let arff =
        "@relation r\n@attribute x numeric\n@attribute c {p,q}\n@data\n1,p,{0.3}\n1,q,{0.1}\n";
    let said = prove(
        &Scratch::new().with("t.arff", arff),
        "load_table('t.arff'), learn(optimal_tree, _), \
         catch((learn(c45([class_weights([p-2, p-3])]), _), fail), error(domain_error(_, _), _), true)",
    );
    assert!(said.contains("a weighted error of 25% and 0 splits"), "{said}");
}

fn weighted_arff(rows: &str) -> Scratch {
    let header = "@relation r\n@attribute x {u,v}\n@attribute c {p,q}\n@data\n";
    Scratch::new().with("t.arff", format!("{header}{rows}"))
}

#[test]
fn weights_that_cannot_be_used_are_told_of() {
    let scratch = weighted_arff("u,p,{5}\nv,q\nu,q\n");
    for (goal, warnings) in [
        ("load_table('t.arff'), learn(c45, _), cross_validate(c45, 2, _)", 0),
        ("load_table('t.arff'), learn(c45, [example(a, [other = 1])], _)", 0),
        ("load_table('t.arff'), retract(example(q, [x = v])), learn(c45, _)", 1),
        ("load_table('t.arff'), findall(example(C, O), example(C, O), Es), learn(c45, Es, _)", 1),
        ("read_table('t.arff', Es, []), learn(c45, Es, _)", 1),
    ] {
        let said = prove(&scratch, goal);
        assert_eq!(said.matches("the weights of").count(), warnings, "{goal}: {said}");
    }
    prove(
        &weighted_arff("u,p,{0}\nv,q,{0}\n"),
        "load_table('t.arff'), \
         catch((learn(c45, _), fail), error(domain_error(weight, 0), _), true)",
    );
}

#[test]
fn rows_of_no_weight_do_not_sway_auto() {
    let rows = ["u,p,{0}\nv,q,{0}\n".repeat(20), "u,q\nv,p\n".repeat(6)].concat();
    prove(
        &weighted_arff(&rows),
        "load_table('t.arff'), learn(auto, _), class_of([x = u], q), class_of([x = v], p)",
    );
}

#[test]
fn warnings_name_the_files_rows_and_not_their_copies() {
    let said = prove(
        &weighted_arff("v,q,{0}\nv,p,{4}\nu,p,{3}\nu,q\n"),
        "load_table('t.arff'), learn(aq, _), learn(candidate_elimination([class(p)]), _)",
    );
    for part in [
        "1 example of p (the first is example 3)",
        "1 example of q (the first is example 4)",
        "collapses at example 4",
    ] {
        assert!(said.contains(part), "{said}");
    }
}

#[test]
fn a_point_that_may_mark_thousands_is_warned_of() {
    for (text, warnings) in
        [("x;c\n551;p\n1.842;q\n", 1), ("x;c\n5.5;p\n1.842;q\n", 0), ("x,c\n551,p\n1.842,q\n", 0)]
    {
        let said = prove(&Scratch::new().with("t.csv", text), "load_table('t.csv'), at(q, 1.842)");
        assert_eq!(said.matches("the point in 1.842").count(), warnings, "{said}");
    }
}
