//! Running the program as a user would.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use tempfile::TempDir;

/// Far more than any run takes, even on a busy machine that collects at every call.
const PATIENCE: Duration = Duration::from_secs(300);

pub struct Run {
    pub stdout: String,
    pub stderr: String,
    /// `None` if a signal ended the run.
    pub status: Option<i32>,
}

/// An empty folder to put files in and run the program in.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Scratch {
        Scratch(TempDir::new().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Scratch {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// Loads `files` and checks that `goal` succeeds. Gives the messages, on one line.
    #[track_caller]
    pub fn prove(&self, files: &[&str], goal: &str) -> String {
        let run = self.run(&[files, &["-g", goal, "-t", "halt"]].concat(), "");
        assert_eq!(run.status, Some(0), "{goal}\n{}", run.stderr);
        run.stderr.split_whitespace().filter(|&word| word != "│").collect::<Vec<_>>().join(" ")
    }

    /// A run that hangs is killed, and so has no status.
    pub fn run(&self, args: &[&str], input: &str) -> Run {
        let mut child = Command::new(env!("CARGO_BIN_EXE_hornbeam"))
            .args(args)
            .current_dir(self.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_owned());
        // The program may end without reading all of its input.
        std::thread::spawn(move || stdin.write_all(input.as_bytes()).ok());
        let (ended, ends) = mpsc::channel();
        let read = |mut stream: Box<dyn Read + Send>| {
            let ended = ended.clone();
            std::thread::spawn(move || {
                let text = std::io::read_to_string(&mut stream);
                ended.send(()).ok();
                text.unwrap()
            })
        };
        let stdout = read(Box::new(child.stdout.take().unwrap()));
        let stderr = read(Box::new(child.stderr.take().unwrap()));
        if ends.recv_timeout(PATIENCE).is_err() {
            child.kill().unwrap();
        }
        let status = child.wait().unwrap().code();
        Run { stdout: stdout.join().unwrap(), stderr: stderr.join().unwrap(), status }
    }
}

/// A file of the repository.
pub fn repository_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

pub fn example(name: &str) -> String {
    std::fs::read_to_string(repository_file("examples").join(name)).unwrap()
}

/// Consults `program`, and pipes `queries` to the top level.
pub fn session(program: &str, queries: &str) -> Run {
    Scratch::new().with("program.pl", program).run(&["program.pl"], queries)
}

/// Checks all the answers of each query, in one session. Queries have no full stop. An expected
/// answer is what the top level prints, on one line and without the last full stop.
#[track_caller]
pub fn check_answers(program: &str, cases: &[(&str, &str)]) {
    const SEPARATOR: &str = "-----\ntrue.\n";
    let queries: String =
        cases.iter().map(|(query, _)| format!("{query} .\nwrite('-----').\n")).collect();
    let run = Scratch::new().with("program.pl", program).run(&["--all", "program.pl"], &queries);
    let answers: Vec<&str> = run.stdout.split(SEPARATOR).collect();
    let mut faults = String::new();
    for (index, (query, expected)) in cases.iter().enumerate() {
        let answer = answers.get(index).unwrap_or(&"").trim_end_matches(".\n").replace('\n', " ");
        if answer != *expected {
            faults += &format!("?- {query}.\n  expected: {expected}\n     found: {answer}\n");
        }
    }
    assert!(faults.is_empty() && run.status == Some(0), "{faults}{:?}\n{}", run.status, run.stderr);
}

/// Checks that each goal succeeds, in one session. What the goals print is ignored.
#[track_caller]
pub fn check_goals(program: &str, goals: &[&str]) -> Run {
    let queries = goals
        .iter()
        .enumerate()
        .map(|(index, goal)| format!("\\+ \\+ ({goal}), format('~Npassed {index}~n'), fail.\n"));
    let run = session(program, &queries.collect::<String>());
    let failed: Vec<_> = (0..goals.len())
        .filter(|index| !run.stdout.contains(&format!("passed {index}\n")))
        .map(|index| goals[index])
        .collect();
    assert!(
        failed.is_empty() && run.status == Some(0),
        "failed: {failed:#?}\n{:?}\n{}",
        run.status,
        run.stderr
    );
    run
}

/// A path in the folder of specifications and public data that lies beside the repository.
pub fn shared(name: &str) -> String {
    let beside = || repository_file("../shared");
    let folder = std::env::var_os("HORNBEAM_SHARED").map_or_else(beside, PathBuf::from);
    folder.join(name).to_str().unwrap().to_owned()
}

/// The seeds of a random test: so many, or `$HORNBEAM_SEEDS` for a long run.
pub fn seeds(quick: u64) -> std::ops::Range<u64> {
    0..std::env::var("HORNBEAM_SEEDS").map_or(quick, |count| count.parse().unwrap())
}

/// What SWI-Prolog prints when it is run in `scratch`.
pub fn swipl(scratch: &Scratch, args: &[&str]) -> String {
    let output = Command::new("swipl").args(args).current_dir(scratch.path()).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

/// The whole help, as Markdown.
pub fn reference() -> String {
    Scratch::new().run(&["-g", "'$reference'"], "").stdout
}
