//! Writing files without losing any, and models in files.

use std::path::Path;

use super::{expect_model, models};
use crate::builtins::stream::{StreamId, USER_ERROR, USER_OUTPUT};
use crate::builtins::{Builtin, Session, read_file};
use crate::platform::files;
use crate::syntax::{Reader, Syntax, WriteOptions, write_term};
use crate::term::{Cell, Error, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "save_model(+Model, +File)",
        "Writes the model of any learner to a file. It replaces no file but a model that it saved.",
        save_model,
    ),
    Builtin::effect(
        "load_model(+File, -Model)",
        "Reads a model that was saved. It runs no code, and asserts nothing: assert_model/1 \
         does that.",
        load_model,
    ),
];

/// The version of saved models and theories.
const FORMAT: u32 = 2;

/// The first line of a saved file of some `kind`. Its checksum is FNV-1a, whatever ends the lines.
fn seal(kind: &str, body: &str) -> String {
    let bytes = body.trim_end().bytes().filter(|&byte| byte != b'\r');
    let checksum = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("% Hornbeam {kind}, format {FORMAT}, checksum {checksum:016x}")
}

fn is_sealed(kind: &str, text: &str) -> bool {
    text.split_once('\n').is_some_and(|(first, body)| first.trim_end() == seal(kind, body))
}

/// A theory of format 1 has no seal, and is known by how it starts.
fn is_format_1(theory: &str) -> bool {
    let rest = theory.strip_prefix(":- encoding(utf8).\n");
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("\n:- dynamic(("))
}

/// Whether a file is a theory just as `save_learned/1` wrote it.
pub fn is_saved_theory(bytes: &[u8]) -> bool {
    bytes.starts_with(b"% Hornbeam theory") && is_sealed("theory", &String::from_utf8_lossy(bytes))
}

fn read_text(path: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read_file(path)?).0.into_owned())
}

/// Opened again, a standard stream would have a position of its own, and the two would overlap.
fn standard_stream(path: &Path) -> Option<StreamId> {
    match path.to_str()? {
        "/dev/stdout" | "/dev/fd/1" | "/proc/self/fd/1" => Some(USER_OUTPUT),
        "/dev/stderr" | "/dev/fd/2" | "/proc/self/fd/2" => Some(USER_ERROR),
        _ => None,
    }
}

fn write(session: &mut Session, file: Cell, bytes: &[u8]) -> Result<()> {
    let path = session.heap().expect_path(file)?;
    if let Some(stream) = standard_stream(&path) {
        return session.streams.write(stream, &String::from_utf8_lossy(bytes));
    }
    files::write(&path, bytes).map_err(|cause| match cause.kind() {
        std::io::ErrorKind::NotFound => {
            Error::existence("source_sink", file).because("its folder does not exist")
        }
        _ => Error::permission("open", "source_sink", file).because(cause.to_string()),
    })
}

pub fn refusal(file: Cell, cause: &str) -> Error {
    Error::permission("overwrite", "file", file).because(format!("{cause}. Choose another name"))
}

/// The text that writing to a path would destroy, if any.
fn text_at_risk(path: &Path) -> Result<Option<String>> {
    let is_stream = standard_stream(path).is_some() || path.starts_with("/dev/fd");
    let text = (files::is_file(path) && !is_stream).then(|| read_text(path)).transpose()?;
    Ok(text.filter(|text| !text.is_empty()))
}

/// The words that start a file: the headings of a report, or the settings of a picture. In JSON and
/// DOT, the first line has too few to tell.
fn opening(text: &str) -> Vec<&str> {
    let mut lines = text
        .lines()
        .map(|line| line.split(|it: char| !it.is_alphabetic()).filter(|it| !it.is_empty()));
    let mut words = Vec::from_iter(lines.next().into_iter().flatten());
    if words.len() < 3 {
        words.extend(lines.next().into_iter().flatten().take(1));
    }
    words
}

/// Saves a model or a theory, in place of nothing but an unchanged one of its kind.
pub fn save_sealed(session: &mut Session, file: Cell, kind: &str, body: &str) -> Result<()> {
    if let Some(old) = text_at_risk(&session.heap().expect_path(file)?)?
        && !(is_sealed(kind, &old) || (kind == "theory" && is_format_1(&old)))
    {
        return Err(refusal(file, &format!("it is not a saved {kind}, or was edited since")));
    }
    write(session, file, format!("{}\n{body}", seal(kind, body)).as_bytes())
}

impl Session {
    /// Keeps `replace_file` from a file of data.
    pub fn protect(&mut self, path: &Path) {
        self.memos.loaded_files.extend(files::canonical(path));
    }

    pub fn unprotect(&mut self, path: &Path) {
        if let Some(path) = files::canonical(path) {
            self.memos.loaded_files.remove(&path);
        }
    }

    /// Writes a picture or a report, in place of nothing but one that starts as it does.
    pub fn replace_file(&mut self, file: Cell, bytes: impl AsRef<[u8]>) -> Result<()> {
        let new = String::from_utf8_lossy(bytes.as_ref());
        self.replace_file_if(file, bytes.as_ref(), |old| opening(old) == opening(&new))
    }

    /// Writes in place of no file that was loaded, and of no other unless it was just saved or
    /// `is_earlier_output`.
    pub fn replace_file_if(
        &mut self,
        file: Cell,
        bytes: &[u8],
        is_earlier_output: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let path = self.heap().expect_path(file)?;
        if let Some(old) = files::canonical(&path).filter(|old| files::is_file(old)) {
            if self.memos.loaded_files.contains(&old)
                || self.sources.files.iter().any(|source| source.path.as_ref() == Some(&old))
            {
                return Err(refusal(file, "it was loaded"));
            }
            if !self.memos.saved_files.contains(&old)
                && text_at_risk(&path)?.is_some_and(|text| !is_earlier_output(&text))
            {
                return Err(refusal(file, "it is not an earlier output of this kind"));
            }
        }
        write(self, file, bytes)?;
        self.memos.saved_files.extend(files::canonical(&path));
        Ok(())
    }
}

fn save_model(session: &mut Session, args: &[Cell]) -> Result<bool> {
    expect_model(session, args[0])?;
    let options = WriteOptions { numbervars: false, ..WriteOptions::quoted() };
    let text = write_term(session.heap(), &Syntax::default(), args[0], &options)?;
    save_sealed(session, args[1], "model", &format!("{text}.\n")).map(|()| true)
}

/// A file with no seal may hold a model as `writeq/1` wrote it.
fn load_model(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let path = session.heap().expect_path(args[0])?;
    let path = session.sources.resolve(&path);
    let text = read_text(&path)?;
    let fault = |cause: &str| Error::domain("model_file", args[0]).because(cause);
    if let Some(rest) = text.strip_prefix("% Hornbeam model") {
        let version = rest.split([' ', ',']).find_map(|word| word.parse::<u32>().ok());
        if let Some(later) = version.filter(|&version| version > FORMAT) {
            return Err(fault(&format!("it has format {later}, which needs a later Hornbeam")));
        } else if !is_sealed("model", &text) {
            return Err(fault("it is damaged: it has changed since it was saved"));
        }
    }
    let (mut reader, syntax, heap) = (Reader::new(&text), Syntax::default(), session.heap());
    let no_model =
        || fault("it is damaged, or is not one model. What save_learned/1 wrote is consulted");
    let (Some(Ok(read)), None) = (reader.read(heap, &syntax), reader.read(heap, &syntax)) else {
        return Err(no_model());
    };
    expect_model(session, read.term)
        .map_err(|it| if it.is_catchable() { no_model() } else { it })?;
    if let Ok(classifier) = models::classifier(session, read.term) {
        session.memos.loaded_model = Some(classifier.schema().clone());
    }
    session.protect(&path);
    Ok(session.heap().unify(args[1], read.term))
}
