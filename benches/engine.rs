//! Runs Prolog programs alternately on Hornbeam and on the peers that are installed, checks each
//! answer, and prints CPU times and their ratios to `swipl -O`.
//!
//! `cargo bench --bench engine -- [NAME]...` runs only the sets or the programs so named.

mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use support::{Measured, arguments, hornbeam, measure};

const ROUNDS: usize = 3;
/// GNU Prolog takes minutes on these, as it indexes only the first argument.
const TOO_SLOW_FOR_GPLC: [&str; 1] = ["join"];

/// One run of a benchmark file.
struct Job {
    name: String,
    file: PathBuf,
    goal: String,
}

fn main() {
    let scratch = tempfile::tempdir().expect("a scratch folder");
    for set in ["programs", "larger", "tabling", "constraints", "idioms"] {
        let mut jobs = jobs(set);
        let is_named = |name: &str| arguments().iter().any(|argument| argument == name);
        jobs.retain(|job| arguments().is_empty() || is_named(set) || is_named(&job.name));
        if jobs.is_empty() {
            continue;
        }
        println!("\n| {set} | Hornbeam s | MB | `swipl -O` s | MB | Ratio | `gplc` s | Ratio |");
        println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |");
        let is_portable = set == "programs" || set == "larger";
        let compare = |job| compare(job, is_portable.then(|| scratch.path()));
        let ratios: Vec<[Option<f64>; 2]> = jobs.iter().map(compare).collect();
        let [to_swipl, to_gplc] =
            [0, 1].map(|peer| figure(geometric_mean(ratios.iter().filter_map(|row| row[peer]))));
        println!("| **Geometric mean** | | | | | **{to_swipl}** | | **{to_gplc}** |");
    }
}

/// The programs of a folder, or the idioms of the one file that lists them by `size/2`.
fn jobs(set: &str) -> Vec<Job> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches").join(set);
    if !folder.is_dir() {
        let file = folder.with_extension("pl");
        let text = fs::read_to_string(&file).expect("the idioms");
        let names = text.lines().filter_map(|line| line.strip_prefix("size(")?.split(',').next());
        let goal = |name| format!("main({name}), write('{name}: ')");
        return names
            .map(|name| Job { name: name.into(), file: file.clone(), goal: goal(name) })
            .collect();
    }
    let mut files: Vec<PathBuf> =
        fs::read_dir(folder).expect("the programs").flatten().map(|it| it.path()).collect();
    files.sort();
    files.into_iter().map(|file| Job { name: name_of(&file), file, goal: "main".into() }).collect()
}

/// Prints one job's row, and gives Hornbeam's time as a share of each peer's. GNU Prolog takes part
/// if it has a folder to compile in.
fn compare(Job { name, file, goal }: &Job, scratch: Option<&Path>) -> [Option<f64>; 2] {
    let gplc = scratch.map_or_else(|| Command::new(""), |scratch| native_gprolog(file, scratch));
    let mut commands = [hornbeam(), Command::new("swipl"), gplc];
    commands[0].args(["-g", goal, "-t", "halt"]).arg(file);
    commands[1].args(["-O", "-q", "-g", goal, "-t", "halt"]).arg(file);

    let mut runs: [Vec<Measured>; 3] = Default::default();
    for _ in 0..ROUNDS {
        for (command, runs) in commands.iter_mut().zip(&mut runs) {
            // Each program checks its own answer, and prints this line only if it is right.
            runs.extend(
                measure(command).filter(|run| run.stdout.starts_with(&format!("{name}: "))),
            );
        }
    }
    let [ours, swipl, gplc] = runs.map(|mut runs| {
        runs.sort_by(|a, b| a.cpu.total_cmp(&b.cpu));
        (runs.len() == ROUNDS).then(|| runs.swap_remove(ROUNDS / 2))
    });
    let ours = ours.unwrap_or_else(|| panic!("{name} failed on Hornbeam"));
    let megabytes = swipl.as_ref().map_or(0.0, |run| run.peak_megabytes);
    let peers = [swipl, gplc].map(|run| run.map(|run| run.cpu));
    let ratios = peers.map(|cpu| cpu.map(|cpu| ours.cpu / cpu));
    let [swipl, gplc, to_swipl, to_gplc] = [peers[0], peers[1], ratios[0], ratios[1]].map(figure);
    println!(
        "| {name} | {:.2} | {:.0} | {swipl} | {megabytes:.0} | {to_swipl} | {gplc} | {to_gplc} |",
        ours.cpu, ours.peak_megabytes
    );
    ratios
}

/// The program compiled by `gplc`. Without `gplc` the command does not exist, and gives no time.
fn native_gprolog(program: &Path, scratch: &Path) -> Command {
    let (executable, start) = (scratch.join(name_of(program)), scratch.join("go.pl"));
    fs::write(&start, ":- initialization((main, halt)).\n").expect("a scratch file");
    if !TOO_SLOW_FOR_GPLC.contains(&name_of(program).as_str()) {
        measure(
            Command::new("gplc")
                .args(["--no-top-level", "-o"])
                .args([&executable, program, &start])
                .stderr(Stdio::null()),
        );
    }
    let mut command = Command::new(executable);
    command.envs([
        ("GLOBALSZ", "1200000"),
        ("LOCALSZ", "500000"),
        ("TRAILSZ", "200000"),
        ("MAX_ATOM", "1000000"),
    ]);
    command
}

fn name_of(program: &Path) -> String {
    program.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn geometric_mean(ratios: impl Iterator<Item = f64>) -> Option<f64> {
    let logarithms: Vec<f64> = ratios.map(f64::ln).collect();
    (!logarithms.is_empty())
        .then(|| (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp())
}

fn figure(value: Option<f64>) -> String {
    value.map_or("–".into(), |value| format!("{value:.*}", if value < 0.1 { 3 } else { 2 }))
}
