//! The one seam to the outside: clocks, files, threads and the terminal.

pub mod clock;
pub mod files;
pub mod interrupt;
pub mod progress;
pub mod terminal;
pub mod workers;
