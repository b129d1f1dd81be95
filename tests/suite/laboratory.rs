//! Predicting, comparing, plotting and saving, and the learners that a first course needs.

use std::fs;

use crate::support::{Run, Scratch, example, repository_file, shared, swipl};

const CHECKS: &str = include_str!("laboratory.pl");

fn lab() -> Scratch {
    Scratch::new().with("lab.pl", CHECKS)
}

#[track_caller]
fn run(scratch: &Scratch, goal: &str) -> Run {
    let run = scratch.run(&["lab.pl", "-g", goal, "-t", "halt"], "");
    assert_eq!(run.status, Some(0), "{goal}\n{}", run.stderr);
    run
}

#[test]
fn each_check_holds() {
    let names = CHECKS.lines().filter_map(|line| line.strip_suffix(" :-"));
    let checks: Vec<&str> = names.filter(|head| head.starts_with("check(")).collect();
    let fails = |check: &&str| {
        let run = lab().run(&["-q", "lab.pl", "-g", check, "-t", "halt"], "");
        (run.status != Some(0)).then(|| format!("{check}\n{}", run.stderr))
    };
    let failures: Vec<String> = checks.iter().filter_map(fails).collect();
    assert!(checks.len() > 10 && failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn what_a_model_never_saw_is_named_once() {
    let table = "example(p, [outlook = sunny, windy = 'TRUE', id = 1]). example(q, [outlook = \
                 rain, windy = 'FALSE', id = 2]).";
    for learner in ["id3", "cn2", "knn", "naive_bayes", "forest"] {
        let goal = format!(
            "learn({learner}([ignore([id])]), M), classify(M, [outlook = rain, windy = 'TRUE', id \
             = 3], _), forall(between(1, 3, _), classify(M, [outlok = rain, windy = true], _))"
        );
        let message = run(&Scratch::new().with("lab.pl", table), &goal).stderr;
        assert_eq!(message.matches("never saw").count(), 2, "{message}");
        assert!(message.contains("mean outlook?") && message.contains("mean 'TRUE'?"), "{message}");
    }
}

#[test]
fn learners_say_what_they_did() {
    for (goal, words) in [
        ("learn(auto, _)", "auto chose"),
        ("learn(c45([time_limit(0)]), _)", "cut the search short"),
        ("learn(knn([explain(true)]), _)", "The neighbours of example 1,"),
        (
            "learn(knn([k(1)]), M), example(_, O), classify(M, O, _, [explain(true)])",
            "at 0.000, example 1,",
        ),
        (
            "catch(learn(naive_bays, _), error(_, context(_, Why)), write(Why))",
            "did you mean naive_bayes?",
        ),
    ] {
        let run = run(&lab(), &format!("noisy(40), {goal}"));
        assert!(run.stdout.contains(words) || run.stderr.contains(words), "{goal}");
    }
    let far = run(&lab(), "catch(learn(svm, _), error(_, context(_, Why)), write(Why))").stdout;
    assert!(far.starts_with("the choices are"), "{far}");
}

#[test]
fn reports_are_saved_and_plotted_with_their_labels_as_text() {
    let scratch = lab();
    run(
        &scratch,
        "table(example(C, [a = V]), (member(C-V, ['=<b>\"'-u, q-v]), between(1, 2, _))), \
         cross_validate(id3, 2, R), save_report(R, 'r.csv'), save_report(R, 'r.json'), \
         save_report(predictions(R), 'p.csv'), draw(R, 'matrix.svg'), draw(roc(R), 'roc.svg'), \
         compare_learners([id3], 2, S), save_report(S, 'c.csv'), draw(S, 'c.svg'), noisy(50), \
         learning_curve(id3, T), draw(T, 'curve.svg'), planes, cross_validate(m5, 2, U), draw(U, \
         'm5.svg')",
    );
    assert!(scratch.read("r.csv").contains("\n\"'=<b>\"\"\",1.0,1.0,1.0,2,2,0,"));
    assert!(scratch.read("r.json").contains(r#""confusion": [["=<b>\"", [2, 0]], ["q", [0, 2]]]"#));
    assert!(scratch.read("p.csv").ends_with("\n3,q,q,1.0\n4,q,q,1.0\n"));
    assert!(scratch.read("c.csv").contains("\nmajority,0.5,0.0,0.5,"));
    for (plot, text) in [
        ("matrix", "=&lt;b&gt;"),
        ("roc", "=&lt;b&gt;"),
        ("c", "100.0%"),
        ("curve", "curve of id3"),
        ("m5", "Predicted"),
    ] {
        assert!(scratch.read(&format!("{plot}.svg")).contains(text), "{plot}");
    }
}

#[test]
fn a_trees_picture_fits_a_slide_and_colours_its_classes() {
    let scratch = lab();
    run(
        &scratch,
        "draw(tree('Leaf size', [a:leaf('Iris one'), b:leaf('Iris two'), c:leaf('Iris one')]), \
         'small.svg'), noisy(300), learn(id3, M), draw(M, 'large.svg')",
    );
    let (small, large) = (scratch.read("small.svg"), scratch.read("large.svg"));
    let boxes = small.lines().filter(|line| line.contains("rx="));
    let fills: Vec<&str> = boxes.filter_map(|line| line.split("fill=").nth(1)).collect();
    assert!(fills[1] == fills[3] && fills[1] != fills[2] && !small.contains('\''), "{small}");
    let size: Vec<f64> = large.split('"').filter_map(|it| it.parse().ok()).take(2).collect();
    assert!(size[0] <= 1200.0 && size[1] <= 675.0, "{size:?}");
}

#[test]
fn what_format_1_saved_answers_as_it_did() {
    let file = |name: &str| {
        fs::read_to_string(repository_file("tests/suite/format_1").join(name)).unwrap()
    };
    let scratch =
        Scratch::new().with("lab.pl", file("models.pl")).with("saved.pl", file("saved.pl"));
    run(
        &scratch,
        "probes(Os), aggregate_all(count, model(_, _), 7), forall(model(M, Cs), \
         (maplist(classify(M), Os, Cs), show(M), assert_model(M), Os = [O|_], Cs = [C|_], \
         class_of(O, C), class_probabilities(M, O, _)))",
    );
    let answers = run(
        &scratch,
        "consult(saved), probes(Os), forall(member(P, [class_of, by_rules, by_centre]), \
         (findall(C, (member(O, Os), length(O, 4), call(P, O, C)), Cs), print(Cs), nl))",
    );
    assert_eq!((answers.stdout, answers.stderr.as_str()), (file("answers.txt"), ""));
}

#[test]
fn a_saved_numbered_variable_stays_a_term() {
    let scratch = lab();
    run(&scratch, "assert_model([p('$VAR'(1), X, X)]), save_learned('saved.pl')");
    run(&scratch, "consult(saved), p(A, B, C), A == '$VAR'(1), var(B), B == C");
}

#[cfg(unix)]
#[test]
fn writers_go_through_links_and_into_fifos() {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

    let scratch = lab().with("real.pl", "");
    let at = |name: &str| scratch.path().join(name);
    fs::set_permissions(at("real.pl"), fs::Permissions::from_mode(0o640)).unwrap();
    for (target, link) in [("real.pl", "link.pl"), ("new.svg", "link.svg"), ("loop.pl", "loop.pl")]
    {
        symlink(target, at(link)).unwrap();
    }
    run(
        &scratch,
        "assert_model([p(1)]), save_learned('link.pl'), draw(leaf(yes), 'link.svg'), \
         raises(save_learned('loop.pl'), _), raises(save_learned('no/such.pl'), _)",
    );
    assert!(at("link.pl").is_symlink() && at("link.svg").is_symlink());
    assert!(scratch.read("real.pl").contains("p(1).") && scratch.read("new.svg").contains("yes"));
    assert_eq!(fs::metadata(at("real.pl")).unwrap().permissions().mode() & 0o777, 0o640);

    let fifo = at("fifo");
    assert!(std::process::Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    let reader = std::thread::spawn(move || fs::read_to_string(fifo).unwrap());
    run(&scratch, "assert_model([p(1)]), save_learned(fifo)");
    assert!(fs::metadata(at("fifo")).unwrap().file_type().is_fifo());
    assert!(reader.join().unwrap().contains("p(1)."));
}

#[test]
fn relations_are_compared_too() {
    let scratch = Scratch::new().with("lab.pl", example("family.pl"));
    run(
        &scratch,
        "Task = [target(granddaughter/2), background([parent/2, female/1])], \
         compare_learners([foil(Task)], 3, R), memberchk(difference(foil(_), majority, _, _), R), \
         learn(auto([among([foil, progol])|Task]), [_]), granddaughter(zoe, mia)",
    );
}

#[test]
#[ignore = "needs ../shared or swipl"]
fn the_new_models_answer_the_same_in_swipl() {
    let ask = "forall(probe(O), (findall(C, class_of(O, C), [C]), (number(C) -> format('~6f~n', \
               [C]) ; print(C), nl)))";
    for (table, learner) in [
        ("noisy(80)", "majority"),
        ("noisy(80)", "naive_bayes"),
        ("noisy(80)", "forest"),
        ("noisy(80), discretize(x, entropy)", "forest"),
        ("planes", "m5"),
    ] {
        let scratch = lab();
        let ours = run(
            &scratch,
            &format!(
                "{table}, learn({learner}, _), save_learned('saved.pl'), forall(example(_, O), \
                 assertz(probe(O))), tell('probes.pl'), listing(probe/1), told, {ask}"
            ),
        );
        assert!(ours.stdout.lines().count() >= 80);
        assert_eq!(
            swipl(&scratch, &["-g", ask, "-t", "halt", "saved.pl", "probes.pl"]),
            ours.stdout
        );
    }
}

#[test]
#[ignore = "needs ../shared or swipl"]
fn the_new_learners_do_about_as_well_as_wekas() {
    for (file, learner, figure, peer) in [
        ("soybean.arff", "naive_bayes", "accuracy", 0.930),
        ("hypothyroid.arff", "naive_bayes", "accuracy", 0.953),
        ("vehicle.arff", "forest", "accuracy", 0.761),
        ("regression/autompg.arff", "m5", "r2", 0.877),
        ("regression/pwlinear.arff", "m5", "r2", 0.895),
    ] {
        let path = shared(&format!("data/tables/{file}"));
        run(
            &lab(),
            &format!(
                "load_table('{path}'), cross_validate({learner}, 10, R), memberchk({figure}(X), \
                 R), X > {peer} - 0.02"
            ),
        );
    }
}

#[test]
fn a_relation_with_a_class_argument_is_reported_by_class() {
    let program = "
:- modeh(1, kind(+animal, #kind)), modeb(1, milk(+animal)), modeb(1, wings(+animal)).
milk(X) :- member(X, [cat, dog, cow, ape]).
wings(X) :- member(X, [hen, owl, jay, emu]).
is_a(X, K) :- ( milk(X), K = mammal ; wings(X), K = bird ; X = eel, K = fish ).
pos(kind(X, K)) :- is_a(X, K).
neg(kind(X, K)) :- is_a(X, Own), member(K, [mammal, bird, fish]), K \\== Own.
side(Example, Side) :- arg(1, Example, kind(X, _)), sub_atom(X, 0, 1, _, Side).";
    let scratch = Scratch::new().with("lab.pl", program);
    for goal in [
        "cross_validate(progol, 3, R), memberchk(examples(9), R), memberchk(confusion([mammal-[4, \
         0, 0, 0], bird-[0, 4, 0, 0], fish-[0, 0, 0, 1], (?)-_]), R)",
        "cross_validate(progol, 3, [group(side)], R), memberchk(predictions([prediction(pos(kind(\
         cat, mammal)), mammal, mammal, _)|_]), R)",
        "findall(F, (member(Xs, [[cat, hen], [dog, owl]]), findall(E, (member(X, Xs), (E = \
         pos(kind(X, _)) ; E = neg(kind(X, _))), call(E)), F)), Fs), cross_validate(progol, _, \
         [folds(Fs)], R), memberchk(examples(4), R), memberchk(fold_scores([_, \
         _]), R)",
    ] {
        run(&scratch, goal);
    }
}
