//! Runs the relational learners on public problems, one process for each fold.
//!
//! `cargo bench --bench relational -- DATA [LEARNER]...`, where `DATA` holds the problems' folders.

mod support;

use std::process::Stdio;

use support::{arguments, hornbeam, measure};

const LEARNERS: [&str; 4] = ["foil", "tilde", "progol", "progol([evalfn(coverage)])"];

enum Test {
    File(&'static str),
    Folds(usize),
}

/// The folder, the problem within it, and its test set.
const PROBLEMS: [(&str, &str, Test); 6] = [
    ("trains", "trains.b", Test::File("trains")),
    ("krk", "krk.b", Test::File("krk_test")),
    ("mutagenesis", "mutagenesis.b", Test::Folds(10)),
    ("alzheimer_amine", "alzheimer_amine.b", Test::Folds(10)),
    ("trains1000", ".", Test::File("test.pl")),
    ("finddupl", ".", Test::File("test.pl")),
];

fn main() {
    let mut learners = arguments();
    assert!(!learners.is_empty(), "give the folder of the relational problems");
    let data = learners.remove(0);
    if learners.is_empty() {
        learners = LEARNERS.map(String::from).to_vec();
    }
    println!("| Learner | Problem | Accuracy | Clauses | Literals | CPU s | Wall s | Peak MB |");
    println!("| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: |");
    for learner in &learners {
        for (name, problem, test) in &PROBLEMS {
            let tests = match test {
                Test::File(file) => vec![format!("'{file}', apart")],
                Test::Folds(folds) => {
                    (1..=*folds).map(|fold| format!("'folds/{name}{fold}', fold")).collect()
                }
            };
            let (mut totals, mut cpu, mut wall, mut peak) = ([0.0; 4], 0.0, 0.0, 0.0f64);
            for test in &tests {
                let mut command = hornbeam();
                command.current_dir(format!("{data}/{name}")).stderr(Stdio::null());
                command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/relational.pl"));
                command.args(["-g", &format!("run({learner}, '{problem}', {test})"), "-t", "halt"]);
                let run =
                    measure(&mut command).unwrap_or_else(|| panic!("{learner} failed on {name}"));
                for (total, figure) in totals.iter_mut().zip(run.stdout.split_whitespace()) {
                    *total += figure.parse::<f64>().expect("a count");
                }
                (cpu, wall, peak) = (cpu + run.cpu, wall + run.wall, peak.max(run.peak_megabytes));
            }
            let ([right, total, clauses, literals], folds) = (totals, tests.len() as f64);
            let (accuracy, clauses, literals) =
                (100.0 * right / total, clauses / folds, literals / folds);
            println!(
                "| `{learner}` | {name} | {accuracy:.1}% | {clauses:.1} | {literals:.1} | \
                 {cpu:.2} | {wall:.2} | {peak:.0} |"
            );
        }
    }
}
