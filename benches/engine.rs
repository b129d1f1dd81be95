//! Runs Prolog programs alternately on Hornbeam and on the peers that are installed, checks each
//! answer, and prints CPU times and their ratios to `swipl -O`.
//!
//! `cargo bench --bench engine -- [NAME]...` runs only the programs so named.

mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use support::{Measured, arguments, hornbeam, measure};

const ROUNDS: usize = 3;
/// GNU Prolog takes minutes on these, as it indexes only the first argument.
const TOO_SLOW_FOR_GPLC: [&str; 1] = ["join"];

fn main() {
    let scratch = tempfile::tempdir().expect("a scratch folder");
    for set in ["programs", "larger"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches").join(set);
        let mut programs: Vec<PathBuf> = fs::read_dir(folder)
            .expect("the programs")
            .flatten()
            .map(|entry| entry.path())
            .collect();
        programs
            .retain(|program| arguments().is_empty() || arguments().contains(&name_of(program)));
        programs.sort();
        println!("\n| Program | Hornbeam s | MB | `swipl -O` s | Ratio | `gplc` s | Ratio |");
        println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: |");
        let ratios: Vec<[Option<f64>; 2]> =
            programs.iter().map(|program| compare(program, scratch.path())).collect();
        let [to_swipl, to_gplc] =
            [0, 1].map(|peer| figure(geometric_mean(ratios.iter().filter_map(|row| row[peer]))));
        println!("| **Geometric mean** | | | | **{to_swipl}** | | **{to_gplc}** |");
    }
}

/// Prints one program's row, and gives Hornbeam's time as a share of each peer's.
fn compare(program: &Path, scratch: &Path) -> [Option<f64>; 2] {
    let name = name_of(program);
    let mut commands = [hornbeam(), Command::new("swipl"), native_gprolog(program, scratch)];
    commands[0].args(["-g", "main", "-t", "halt"]).arg(program);
    commands[1].args(["-O", "-q", "-g", "main", "-t", "halt"]).arg(program);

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
    let peers = [swipl, gplc].map(|run| run.map(|run| run.cpu));
    let ratios = peers.map(|cpu| cpu.map(|cpu| ours.cpu / cpu));
    let [swipl, gplc, to_swipl, to_gplc] = [peers[0], peers[1], ratios[0], ratios[1]].map(figure);
    println!(
        "| {name} | {:.2} | {:.0} | {swipl} | {to_swipl} | {gplc} | {to_gplc} |",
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
    value.map_or("–".into(), |value| format!("{value:.2}"))
}
