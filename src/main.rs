//! The `hornbeam` program.

fn main() -> std::process::ExitCode {
    hornbeam::main()
}
