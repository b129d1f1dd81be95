//! Runs the learner `smallest` on problems in Popper's layout, one process for each.
//!
//! `cargo bench --bench programs -- DATA [LEARNER]...`, where `DATA` holds the problems' folders.
//! With no learner it runs `smallest`, with `noisy(true)` where the name starts with `noisy`.

mod support;

use std::process::Stdio;

use support::{arguments, hornbeam, measure};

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
            let goal =
                format!("'$run'({})", if is_noisy { "smallest([noisy(true)])" } else { learner });
            let messages = tempfile::NamedTempFile::new().unwrap();
            let mut command = hornbeam();
            command.current_dir(folder).stderr(Stdio::from(messages.reopen().unwrap()));
            command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/programs.pl"));
            command.args([".", "-g", &goal, "-t", "halt"]);
            let run = measure(&mut command).unwrap_or_else(|| panic!("{learner} failed on {name}"));
            let messages = std::fs::read_to_string(messages.path()).unwrap();
            let is_proved = messages.contains("has size") && !messages.contains("may not be");
            let (figures, proved) = (run.stdout.trim(), if is_proved { "yes" } else { "no" });
            let (cpu, wall, peak) = (run.cpu, run.wall, run.peak_megabytes);
            println!(
                "| `{learner}` | {name} | {figures} | {proved} | {cpu:.2} | {wall:.2} | {peak:.0} |"
            );
        }
    }
}
