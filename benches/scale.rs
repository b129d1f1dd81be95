//! Start-up, large inputs and growth, beside `swipl -O` if it is installed.
//!
//! `cargo bench --bench scale -- [LECTURE_FILE]` also times that `induce_tree` program against the
//! native one.

mod support;

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use support::{Measured, arguments, hornbeam, measure};

const STARTS: usize = 40;

fn main() {
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let workloads = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/workloads.pl");

    println!(
        "| Work | Hornbeam s | MB | `swipl -O` s | MB | Ratio |\n\
         | --- | ---: | ---: | ---: | ---: | ---: |"
    );
    side_by_side("Start and halt", &[], "true", STARTS);
    // Written only now, since a child's peak memory starts at its parent's.
    let [few_facts, facts] =
        [100_000, 1_000_000].map(|count| write_facts(scratch.path(), count, 1000));
    side_by_side("Consult 1,000,000 facts with 1,000 atoms", &[&facts], "true", 3);
    let varied = write_facts(scratch.path(), 1_000_000, 1_000_000);
    side_by_side("The same with 1,000,000 atoms", &[&varied], "true", 3);
    for (name, stride) in [
        ("Then, with few atoms, 1,000,000 look-ups by the second argument", 1),
        ("The same, scattered", 104_729),
    ] {
        let goal = format!("timed(look_ups(1000000, {stride}))");
        side_by_side(name, &[&workloads, &facts], &goal, 3);
    }
    side_by_side("Non-tail recursion five million deep", &[&workloads], "deep(5000000)", 3);

    println!("\n| Work | 100,000 s | 1,000,000 s | Growth |\n| --- | ---: | ---: | ---: |");
    growth(
        "consult",
        [&few_facts, &facts].map(|file| best_of(3, || run(hornbeam(), &[file], "true"))),
    );
    for work in ["asserting", "finding", "grouping", "sorting", "collecting", "reshaping"] {
        growth(
            work,
            [100_000, 1_000_000].map(|size| {
                best_of(3, || run(hornbeam(), &[&workloads], &format!("{work}({size})")))
            }),
        );
    }

    println!("\n| Work | 10,000 s | 100,000 s | Growth |\n| --- | ---: | ---: | ---: |");
    let modules =
        |count| best_of(3, || run(hornbeam(), &[&workloads], &format!("modules({count})")));
    growth("modules", [10_000, 100_000].map(modules));

    if let Some(lecture) = arguments().first() {
        println!("\n| `induce_tree/1` on 5,000 examples | CPU s |\n| --- | ---: |");
        for (name, files) in [
            ("The lecture's code", vec![&*workloads, Path::new(lecture)]),
            ("Native", vec![&*workloads]),
        ] {
            let run = best_of(3, || {
                run(hornbeam(), &files, "make_examples(5000), timed(induce_tree(_))")
            });
            println!("| {name} | {:.3} |", run.expect("the tree is learned").cpu);
        }
    }
}

fn write_facts(folder: &Path, count: usize, atoms: usize) -> PathBuf {
    let mut text = String::new();
    for id in 1..=count {
        writeln!(text, "fact({id}, {}, item{}).", id * 7919 % count, id % atoms)
            .expect("a string takes any text");
    }
    let path = folder.join(format!("facts{count}_{atoms}.pl"));
    fs::write(&path, text).expect("a scratch file");
    path
}

/// A goal that prints a number is timed by that number.
fn run(mut prolog: Command, files: &[&Path], goal: &str) -> Option<Measured> {
    let run = measure(prolog.args(["-q", "-g", goal, "-t", "halt"]).args(files))?;
    Some(Measured { cpu: run.stdout.trim().parse().unwrap_or(run.cpu), ..run })
}

fn best_of(rounds: usize, run: impl Fn() -> Option<Measured>) -> Option<Measured> {
    (0..rounds).filter_map(|_| run()).min_by(|a, b| a.cpu.total_cmp(&b.cpu))
}

fn side_by_side(name: &str, files: &[&Path], goal: &str, rounds: usize) {
    let ours = best_of(rounds, || run(hornbeam(), files, goal))
        .unwrap_or_else(|| panic!("{name} failed on Hornbeam"));
    let peer = best_of(rounds, || {
        let mut swipl = Command::new("swipl");
        swipl.arg("-O");
        run(swipl, files, goal)
    });
    let peer = peer.map_or("– | – | –".into(), |peer| {
        format!("{:.3} | {:.0} | {:.2}", peer.cpu, peer.peak_megabytes, ours.cpu / peer.cpu)
    });
    println!("| {name} | {:.3} | {:.0} | {peer} |", ours.cpu, ours.peak_megabytes);
}

fn growth(name: &str, runs: [Option<Measured>; 2]) {
    let [small, large] = runs.map(|run| run.unwrap_or_else(|| panic!("{name} failed")).cpu);
    println!("| {name} | {small:.3} | {large:.3} | {:.1} |", large / small);
}
