//! Measuring a command's CPU time and memory.

use std::io::Read;
use std::process::{Command, Stdio};

use wait4::Wait4;

pub struct Measured {
    pub stdout: String,
    /// User and system time, in seconds.
    pub cpu: f64,
    #[allow(dead_code, reason = "not every benchmark reads it")]
    pub wall: f64,
    pub peak_megabytes: f64,
}

pub fn hornbeam() -> Command {
    Command::new(env!("CARGO_BIN_EXE_hornbeam"))
}

/// Runs a command to its end. `None` if it is not installed, or fails.
pub fn measure(command: &mut Command) -> Option<Measured> {
    let start = std::time::Instant::now();
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().ok()?;
    let mut stdout = String::new();
    child.stdout.take()?.read_to_string(&mut stdout).ok()?;
    let end = child.wait4().ok().filter(|end| end.status.success())?;
    let (cpu, wall) =
        ((end.rusage.utime + end.rusage.stime).as_secs_f64(), start.elapsed().as_secs_f64());
    Some(Measured { stdout, cpu, wall, peak_megabytes: end.rusage.maxrss as f64 / 1e6 })
}

/// The words after `cargo bench --bench NAME --`.
pub fn arguments() -> Vec<String> {
    std::env::args().skip(1).filter(|argument| argument != "--bench").collect()
}
