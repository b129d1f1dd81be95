//! The `hornbeam` program.

fn main() -> std::process::ExitCode {
    hornbeam::run_command(std::env::args_os().collect()).into()
}
