//! The table learners' accuracy, size and speed, beside the peers that are installed.
//!
//! `cargo bench --bench tables -- FOLDER [accuracy] [laboratory] [speed] [forest] [optimal]
//! [evolution]`. FOLDER holds the UCI tables and `generate.py`. `PYTHON` names an interpreter that
//! has scikit-learn, pandas and pystreed.

mod support;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use support::{Measured, arguments, hornbeam, measure};

/// Each file, and its options for `load_table/2`.
const SETS: [(&str, &str); 8] = [
    ("iris.arff", ""),
    ("car.arff", ""),
    ("tic-tac-toe.arff", ""),
    ("soybean.arff", ""),
    ("vehicle.arff", ""),
    ("hypothyroid.arff", ""),
    ("mushroom.csv", "class(1)"),
    ("adult-train.csv", "header(false)"),
];

fn main() {
    let arguments = arguments();
    let Some((folder, parts)) = arguments.split_first() else {
        return println!("Give the folder of tables: cargo bench --bench tables -- FOLDER");
    };
    let all = [
        ("accuracy", accuracy as fn(&Path)),
        ("laboratory", laboratory),
        ("speed", speed),
        ("forest", forest),
        ("optimal", optimal),
        ("evolution", evolution),
    ];
    for (name, part) in all {
        if parts.is_empty() || parts.iter().any(|wanted| wanted == name) {
            part(Path::new(folder));
        }
    }
}

fn beside_this(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches").join(name)
}

fn run(folder: &Path, goal: &str) -> Measured {
    let mut command = hornbeam();
    command
        .current_dir(folder)
        .arg(beside_this("tables.pl"))
        .args(["-q", "-g", goal, "-t", "halt"]);
    measure(&mut command).unwrap_or_else(|| panic!("{goal} failed"))
}

fn python() -> Command {
    Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()))
}

fn figures(run: &Measured) -> Vec<f64> {
    run.stdout.split_whitespace().map(|figure| figure.parse().expect("a number")).collect()
}

fn peer(command: &str, files: &[&Path]) -> Option<Vec<f64>> {
    measure(python().arg(beside_this("tables.py")).arg(command).args(files))
        .map(|run| figures(&run))
}

fn on_set(folder: &Path, (file, options): (&str, &str), goal: &str) -> Vec<f64> {
    figures(&run(folder, &format!("load_table('{file}', [{options}]), {goal}")))
}

fn accuracy(folder: &Path) {
    accuracies(folder, ["c45", "cn2", "knn", "centroid"], 3);
}

/// The learners that a first course adds, and the model trees on the folder `regression`.
fn laboratory(folder: &Path) {
    accuracies(folder, ["majority", "naive_bayes", "forest", "auto"], 1);
    let learners = ["m5", "m5([leaves(constant)])", "m5([max_depth(0)])"];
    println!("\nR², by 10 folds over 3 seeds\n");
    println!("| Set | {} |\n| --- |{}", learners.join(" | "), " ---: |".repeat(learners.len()));
    let (sets, mut sums) = (["autompg", "servo", "abalone", "machine.cpu", "pwlinear"], [0.0; 3]);
    for set in sets {
        let file = format!("regression/{set}.arff");
        let scores =
            learners.map(|it| on_set(folder, (&file, ""), &format!("explained({it}, 3)"))[0]);
        println!("| {set} |{}", scores.map(|score| format!(" {score:.3} |")).concat());
        sums.iter_mut().zip(scores).for_each(|(sum, score)| *sum += score);
    }
    println!("| mean |{}", sums.map(|sum| format!(" {:.3} |", sum / sets.len() as f64)).concat());
}

fn accuracies<const N: usize>(folder: &Path, learners: [&str; N], seeds: usize) {
    println!("\nAccuracy (size), by 10 folds; seeds: {seeds}\n");
    println!("| Set | {} |\n| --- |{}", learners.join(" | "), " ---: |".repeat(learners.len()));
    let mut means = learners.map(|_| [0.0; 2]);
    for set in SETS {
        print!("| {} |", set.0);
        for (learner, mean) in learners.iter().zip(&mut means) {
            let figures = on_set(folder, set, &format!("validated({learner}, {seeds})"));
            print!(" {:.1} ({:.0}) |", figures[0], figures[1]);
            *mean = [0, 1].map(|at| mean[at] + figures[at] / SETS.len() as f64);
        }
        println!();
    }
    println!(
        "| mean |{}",
        means.map(|[accuracy, size]| format!(" {accuracy:.2} ({size:.1}) |")).concat()
    );
}

fn generated(folder: &Path, scratch: &Path, rows: usize, seed: &str) -> PathBuf {
    let path = scratch.join(format!("{rows}.csv"));
    let mut command = python();
    command.arg(folder.join("generate.py")).args([&rows.to_string(), "--seed", seed]);
    let status = command.stdout(File::create(&path).expect("a scratch file")).status();
    assert!(status.is_ok_and(|status| status.success()), "generate.py failed");
    path
}

/// The forest beside scikit-learn's, the growth of the seeded rule learners, and `auto` on adult.
fn forest(folder: &Path) {
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let [test, train, _, _] = [(20_000, "2"), (100_000, "1"), (2000, "1"), (10_000, "1")]
        .map(|(rows, seed)| generated(folder, scratch.path(), rows, seed));
    let ours = |learner: &str, rows: usize| {
        let goal = format!("load_table('{rows}.csv'), trained({learner}, ['20000.csv'])");
        figures(&run(scratch.path(), &goal))
    };
    println!("\n| Learner | Rows | CPU s | Accuracy | Size |\n| --- |{}", " ---: |".repeat(4));
    let row = |name: &str, rows: usize, figures: Vec<f64>| {
        println!("| {name} | {rows} | {:.2} | {:.1} | {} |", figures[0], figures[1], figures[2]);
    };
    row("forest", 100_000, ours("forest", 100_000));
    let theirs = peer("forest", &[&train, &test]);
    row("scikit-learn's forest", 100_000, theirs.unwrap_or(vec![f64::NAN; 3]));
    for learner in ["aq", "concept_tree"] {
        [2000, 10_000, 100_000]
            .into_iter()
            .for_each(|rows| row(learner, rows, ours(learner, rows)));
    }
    let (file, options) = SETS[7];
    let auto = run(folder, &format!("load_table('{file}', [{options}]), learn(auto, _)"));
    println!("\nauto learns adult in {:.1} s, which is {:.1} CPU s", auto.wall, auto.cpu);
}

/// `optimal_tree` and pystreed on one table of 0/1 tests, where their trees must cost the same.
fn optimal(folder: &Path) {
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let [plain, binary] = ["plain.tsv", "binary.csv"].map(|name| scratch.path().join(name));
    println!("\n| Set | Tests | Cost | Errors | Splits | CPU s | pystreed s | Ratio |");
    println!("| --- |{}", " ---: |".repeat(7));
    for set in SETS {
        let export = format!(
            "exported('{}'), aggregate_all(count, example(_, _), N), print(N)",
            plain.display()
        );
        let rows = on_set(folder, set, &export)[0];
        let Some(tests) = peer("binary", &[&plain, &binary]) else { break };
        for cost in [0.01, 0.0] {
            let ours = on_set(scratch.path(), ("binary.csv", ""), &format!("optimal({cost})"));
            let theirs = peer("streed", &[&binary, Path::new(&cost.to_string())]);
            let total = |figures: &[f64]| figures[1] + cost * rows * figures[2];
            assert!(
                theirs.as_ref().is_none_or(|theirs| (total(&ours) - total(theirs)).abs() < 1e-6)
            );
            let seconds = theirs.map_or(f64::NAN, |figures| figures[0]);
            println!(
                "| {} | {} | {cost} | {} | {} | {:.3} | {seconds:.3} | {:.2} |",
                set.0,
                tests[0],
                ours[1],
                ours[2],
                ours[0],
                ours[0] / seconds
            );
        }
    }
    accuracies(folder, ["optimal_tree", "c45([splits(binary)])", "c45"], 1);
}

fn speed(folder: &Path) {
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let generate = |rows: usize, seed: &str| generated(folder, scratch.path(), rows, seed);
    let test = generate(20_000, "2");
    println!(
        "\n\
         | Rows | c45 CPU s | Accuracy | Leaves | With loading: wall s | CPU s | MB | scikit-learn \
         CPU s | Ratio |"
    );
    println!("| ---: |{}", " ---: |".repeat(8));
    for rows in [100_000, 1_000_000] {
        let train = generate(rows, "1");
        let ours =
            run(scratch.path(), &format!("load_table('{rows}.csv'), trained(c45, ['20000.csv'])"));
        let [seconds, accuracy, leaves] = figures(&ours)[..] else { panic!("three figures") };
        let theirs = peer("tree", &[&train, &test]).map_or(f64::NAN, |figures| figures[0]);
        println!(
            "| {rows} | {seconds:.2} | {accuracy:.1} | {leaves} | {:.2} | {:.2} | {:.0} | \
             {theirs:.2} | {:.1} |",
            ours.wall,
            ours.cpu,
            ours.peak_megabytes,
            theirs / seconds
        );
    }
    let adult = SETS[7];
    println!("\ncn2 learns adult in {:.2} CPU s", on_set(folder, adult, "trained(cn2, [])")[0]);
    let theirs = peer("knn", &[&folder.join(adult.0)]).map_or(f64::NAN, |figures| figures[1]);
    let ours = on_set(folder, adult, "validated(knn, 1)")[2];
    println!("knn on adult takes {ours:.2} CPU s a fold, and scikit-learn {theirs:.2}");
}

fn evolution(folder: &Path) {
    println!("\nBy 10 folds over 5 seeds\n");
    println!(
        "| Learner | Set | Accuracy | Rules | CPU s a fold |\n| --- | --- | ---: | ---: | ---: |"
    );
    let row = |learner: &str, set: &str, figures: Vec<f64>| {
        println!(
            "| {learner} | {set} | {:.1} | {:.1} | {:.2} |",
            figures[0], figures[1], figures[2]
        );
    };
    for learner in ["beagle", "genetic_rules", "classifier_system"] {
        for set in [SETS[0], SETS[2], SETS[6]] {
            row(learner, set.0, on_set(folder, set, &format!("validated({learner}, 5)")));
        }
    }
    let count = |goal: &str| figures(&run(folder, goal));
    row(
        "classifier_system",
        "6-bit multiplexer",
        count("multiplexer, validated(classifier_system, 5)"),
    );
    println!(
        "\nevolve/4 finds the optimum of 30 genes on {} of 50 seeds",
        count("separable(50)")[0]
    );
    println!("evolve_sat/3 solves {} of 100 satisfiable formulas", count("three_sat(100)")[0]);
}
