//! The command line's arguments.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use crate::builtins::MEMORY_LIMITS;

const EXAMPLES: &str = "\
Examples:
  hornbeam family.pl                     load a program and ask questions
  hornbeam family.pl -g main -t halt     run main/0 and leave
  hornbeam iris.csv -g \"learn(c45, M), show(M)\" -t halt
                                         learn a decision tree from a table
  hornbeam trains.b -g induce -t halt    learn clauses from Aleph's files

Exit status: 0 if all went well, 1 if a goal failed or a file had errors, 2 if a goal raised an
error, a file is missing or the command line is wrong, and N after halt(N).";

/// A small, very fast Prolog that learns
#[derive(Parser)]
#[command(name = "hornbeam", version, after_help = EXAMPLES)]
pub struct Arguments {
    /// Programs (.pl), tables (.csv, .tsv, .arff) and relational problems (.b, or a folder)
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Load FILE before the others, as SWI-Prolog does; `-f none` loads nothing
    #[arg(short = 'f', value_name = "FILE")]
    first: Option<PathBuf>,
    /// Load FILE next; may be repeated
    #[arg(short = 's', short_alias = 'l', value_name = "FILE")]
    scripts: Vec<PathBuf>,
    /// Run GOAL after loading; may be repeated
    #[arg(short = 'g', value_name = "GOAL", allow_hyphen_values = true)]
    pub goals: Vec<String>,
    /// Run GOAL in place of the top level; `-t halt` ends the run
    #[arg(short = 't', value_name = "GOAL")]
    pub toplevel: Option<String>,
    /// No banner and no informational messages
    #[arg(short, long)]
    pub quiet: bool,
    /// With piped queries, print every answer
    #[arg(long)]
    pub all: bool,
    /// What an error in a file does, beside being shown
    #[arg(long, value_name = "WHAT", default_value = "status")]
    pub on_error: Reaction,
    /// The same for a warning, for which halt is as status
    #[arg(long, value_name = "WHAT", default_value = "print")]
    pub on_warning: Reaction,
    /// The most that the heap, the stacks, findall/3 and tables may take, such as 256M or 4G
    #[arg(long, value_name = "SIZE", default_value = "1G", value_parser = memory_size)]
    pub memory_limit: usize,
    /// The program's own arguments, in the flag argv
    #[arg(last = true, value_name = "ARG")]
    rest: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Reaction {
    /// Nothing
    Print,
    /// Make the exit status 1
    Status,
    /// End the run after that file, with status 1
    Halt,
}

impl Arguments {
    /// The files to load, in order.
    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        let first = self.first.iter().filter(|file| file.as_os_str() != "none");
        first.chain(&self.scripts).chain(&self.files)
    }

    pub fn from_words(mut words: Vec<OsString>) -> Arguments {
        // What follows a script belongs to the script.
        let mut own = words.iter().enumerate().skip(1).take_while(|(_, word)| *word != "--");
        if let Some((script, _)) = own.find(|(_, word)| is_script(word))
            && words.get(script + 1).is_some_and(|next| next != "--")
        {
            words.insert(script + 1, "--".into());
        }
        Arguments::parse_from(words)
    }

    pub fn argv(&self) -> Vec<String> {
        self.rest.clone()
    }
}

fn is_script(path: &OsString) -> bool {
    let mut start = [0; 2];
    // Reading from a pipe would take the bytes away from the loader.
    std::path::Path::new(path).is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"#!"
}

fn memory_size(text: &str) -> Result<usize, String> {
    let (digits, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let shift = match unit.trim().to_lowercase().trim_end_matches('b').trim_end_matches('i') {
        "" => Some(0),
        "k" => Some(10),
        "m" => Some(20),
        "g" => Some(30),
        _ => None,
    };
    let bytes = shift.and_then(|shift| digits.parse::<usize>().ok()?.checked_mul(1 << shift));
    bytes
        .filter(|bytes| MEMORY_LIMITS.contains(bytes))
        .ok_or_else(|| "give a size from 1M to 16G, such as 256M".into())
}
