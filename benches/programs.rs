//! Runs the learner `smallest` on problems in Popper's layout, one process for each.
//!
//! `cargo bench --bench programs -- DATA [LEARNER]...`, where `DATA` holds the problems' folders.
//! With no learner it runs `smallest`, with `noisy(true)` where the name starts with `noisy`. A second
//! process scores the saved program on `test.pl`, over `test_bk.pl` if there is one.

mod support;

use std::path::Path;
use std::process::Stdio;

use support::{arguments, hornbeam, measure};

const DRIVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/programs.pl");

fn test_score(folder: &Path, theory: &Path) -> String {
    if !folder.join("test.pl").exists() {
        return "none".into();
    }
    let background = if folder.join("test_bk.pl").exists() { "test_bk.pl" } else { "bk.pl" };
    let mut command = hornbeam();
    command.current_dir(folder).stderr(Stdio::null()).args([DRIVER, background]).arg(theory);
    let run = measure(command.args(["-g", "'$test'", "-t", "halt"]));
    run.map_or("failed".into(), |run| run.stdout.trim().into())
}

fn main() {
    let mut learners = arguments();
    assert!(!learners.is_empty(), "give the folder of the problems");
    let data = learners.remove(0);
    let folders = std::fs::read_dir(&data).expect("a folder").map(|entry| entry.unwrap().path());
    let mut folders: Vec<_> = folders.filter(|it| it.join("bias.pl").exists()).collect();
    folders.sort();
    if learners.is_empty() {
        learners.push("smallest".into());
    }
    println!("| Learner | Problem | Size | Missed | Wrong | Test | Proved | CPU s | Wall s | MB |");
    println!("| --- | --- | ---: | ---: | ---: | ---: | --- | ---: | ---: | ---: |");
    for learner in &learners {
        for folder in &folders {
            let name = folder.file_name().unwrap().to_string_lossy();
            let is_noisy = learner == "smallest" && name.starts_with("noisy");
            let scratch = tempfile::tempdir().unwrap();
            let theory = scratch.path().join("theory.pl");
            let call = if is_noisy { "smallest([noisy(true)])" } else { learner };
            let goal = format!("'$run'({call}, '{}')", theory.display());
            let messages = tempfile::NamedTempFile::new().unwrap();
            let mut command = hornbeam();
            command.current_dir(folder).stderr(Stdio::from(messages.reopen().unwrap()));
            command.args([DRIVER, ".", "-g", &goal, "-t", "halt"]);
            let run = measure(&mut command).unwrap_or_else(|| panic!("{learner} failed on {name}"));
            let messages = std::fs::read_to_string(messages.path()).unwrap();
            let proved = if messages.contains("The bounds are") { "yes" } else { "no" };
            let figures = format!("{} | {}", run.stdout.trim(), test_score(folder, &theory));
            let (cpu, wall, peak) = (run.cpu, run.wall, run.peak_megabytes);
            println!(
                "| `{learner}` | {name} | {figures} | {proved} | {cpu:.2} | {wall:.2} | {peak:.0} |"
            );
        }
    }
}
