//! Opening, choosing and closing streams, and files.

use std::io::{self, BufReader, BufWriter};
use std::path::{Path, PathBuf};

use super::{
    Content, Direction, EOF_ACTIONS, TRUTH, as_stream, choose, expect_options, option_parts,
    split_stream, stream_term,
};
use crate::builtins::stream::{
    Channel, EofAction, Input, Output, Stream, StreamId, USER_ERROR, io_error,
};
use crate::builtins::text::Form;
use crate::builtins::{Builtin, Session};
use crate::platform::files;
use crate::term::{Atom, Cell, Error, ErrorKind, Heap, Result, Term};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect("open(+File, +Mode, -Stream)", "Opens File to read, write or append.", open)
        .iso(),
    Builtin::effect(
        "open(+File, +Mode, -Stream, +Options)",
        "As open/3. The options are alias(Name), type(text or binary), eof_action(error, \
         eof_code or reset), reposition(Bool) and encoding(utf8, iso_latin_1 or octet).",
        open,
    )
    .iso(),
    Builtin::effect("open_string(+Text, -Stream)", "Opens a stream that reads Text.", open_string),
    Builtin::effect("close(+Stream)", "Closes Stream. The user's streams stay open.", close).iso(),
    Builtin::effect(
        "close(+Stream, +Options)",
        "As close/1. With force(true), errors are ignored.",
        close,
    )
    .iso(),
    Builtin::effect(
        "set_stream(+Stream, +Option)",
        "Gives an open stream an option of open/4, other than reposition. Other options, such as \
         buffer(line), are ignored.",
        set_stream,
    ),
    Builtin::effect(
        "current_input(?Stream)",
        "Stream is what read/1 and get_char/1 read.",
        |session, args| current(session, args[0], session.streams.current_input),
    )
    .iso(),
    Builtin::effect(
        "current_output(?Stream)",
        "Stream is what write/1 and nl/0 write to.",
        |session, args| current(session, args[0], session.streams.current_output),
    )
    .iso(),
    Builtin::effect("set_input(+Stream)", "Makes Stream the current input.", set_input).iso(),
    Builtin::effect("set_output(+Stream)", "Makes Stream the current output.", set_output).iso(),
    Builtin::effect("flush_output", "Sends on what the current output has buffered.", flush).iso(),
    Builtin::effect("flush_output(+Stream)", "Sends on what Stream has buffered.", flush).iso(),
    Builtin::effect("exists_file(+File)", "File exists, and is no folder.", |session, args| {
        Ok(files::is_file(&path(session.heap(), args[0])?))
    }),
    Builtin::effect("exists_directory(+Folder)", "Folder exists.", |session, args| {
        Ok(files::is_folder(&path(session.heap(), args[0])?))
    }),
    Builtin::effect("delete_file(+File)", "Deletes File.", delete_file),
    Builtin::effect(
        "working_directory(-Old, +New)",
        "Old is the folder from which relative names start, and New takes its place.",
        working_directory,
    ),
    Builtin::effect("$beside_source(+File, -Path)", "", |session, args| {
        let found = session.sources.resolve(&session.machine.heap.expect_path(args[0])?);
        Form::Atom.unify(session.heap(), args[1], &found.to_string_lossy())
    })
    .private(),
    Builtin::effect("$temporary_folder(-Folder)", "", |session, args| {
        Form::Atom.unify(session.heap(), args[0], &files::temporary_folder().to_string_lossy())
    })
    .private(),
    Builtin::effect("$open_memory(-Stream)", "", open_memory),
    Builtin::effect("$memory_text(+Stream, ?Sink)", "", memory_text),
];

/// Whether each stores one character in each byte.
const ENCODINGS: [(&str, bool); 6] = [
    ("utf8", false),
    ("octet", true),
    ("iso_latin_1", true),
    ("text", false),
    ("ascii", true),
    ("UTF-8", false),
];

#[derive(Default)]
struct Options {
    is_binary: bool,
    is_octets: bool,
    reposition: Option<(bool, Cell)>,
    eof_action: Option<EofAction>,
    aliases: Vec<Atom>,
}

impl Session {
    fn open_options(&self, list: &[Cell]) -> Result<Options> {
        const DOMAIN: &str = "stream_option";
        let heap = &self.machine.heap;
        let mut options = Options::default();
        for &option in list {
            let (name, value) = option_parts(heap, option, DOMAIN)?;
            match name.as_str() {
                "type" => {
                    options.is_binary =
                        choose(&[("text", false), ("binary", true)], value, option, DOMAIN)?
                }
                "encoding" => options.is_octets = choose(&ENCODINGS, value, option, DOMAIN)?,
                "reposition" => {
                    options.reposition = Some((choose(&TRUTH, value, option, DOMAIN)?, option))
                }
                "eof_action" => {
                    options.eof_action = Some(choose(&EOF_ACTIONS, value, option, DOMAIN)?)
                }
                "alias" => match heap.expect_bound(value)?.as_atom() {
                    None => return Err(Error::domain(DOMAIN, option)),
                    Some(alias) if self.streams.with_alias(alias).is_some() => {
                        return Err(Error::permission("open", "source_sink", option));
                    }
                    Some(alias) => options.aliases.push(alias),
                },
                _ if heap.iso => return Err(Error::domain(DOMAIN, option)),
                _ => {}
            }
        }
        Ok(options)
    }

    fn unify_new_stream(&mut self, term: Cell, stream: Stream, aliases: &[Atom]) -> Result<bool> {
        let id = self.streams.add(stream);
        self.streams.aliases.extend(aliases.iter().map(|&alias| (alias, id)));
        let stream = stream_term(self.heap(), id);
        Ok(self.heap().unify(term, stream))
    }
}

fn path(heap: &Heap, file: Cell) -> Result<PathBuf> {
    match heap.view(file) {
        Term::Var(_) => Err(Error::instantiation()),
        Term::Atom(name) => Ok(name.text().as_str().into()),
        Term::String(name) => Ok(name.into()),
        _ => Err(Error::domain("source_sink", file)),
    }
}

fn file_error(action: &'static str, file: Cell, error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => Error::existence("source_sink", file),
        _ => Error::permission(action, "source_sink", file).because(error.to_string()),
    }
}

fn open(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = &session.machine.heap;
    heap.expect_bound(args[0])?;
    heap.expect_bound(args[1])?;
    let options = args.get(3).map_or(Ok(Vec::new()), |&list| expect_options(heap, list))?;
    let mode = heap.expect_atom(args[1])?;
    if !heap.is_var(args[2]) {
        return Err(ErrorKind::Uninstantiation(args[2]).into());
    }
    let name = path(heap, args[0])?;
    let mode = ["read", "write", "append"].into_iter().find(|&name| mode == name);
    let mode = mode.ok_or_else(|| Error::domain("io_mode", args[1]))?;
    let mut options = session.open_options(&options)?;
    if let (Some((true, option)), "append") = (options.reposition, mode) {
        return Err(Error::permission("open", "source_sink", option));
    }
    options.eof_action.get_or_insert(if heap.iso { EofAction::Error } else { EofAction::EofCode });
    if let Some(&list) = args.get(3) {
        let known = ["type", "encoding", "reposition", "eof_action", "alias"];
        session.warn_of_misspelt_options(list, &known);
    }
    let channel =
        open_file(&name, mode, &options).map_err(|error| file_error("open", args[0], error))?;
    let file_name = Some(Atom::try_new(&name.to_string_lossy())?);
    let stream = Stream { channel, file_name, mode, is_binary: options.is_binary };
    if let (Some((true, option)), false) = (options.reposition, stream.can_reposition()) {
        return Err(Error::permission("open", "source_sink", option));
    }
    session.unify_new_stream(args[2], stream, &options.aliases)
}

fn open_file(path: &Path, mode: &str, options: &Options) -> io::Result<Channel> {
    let (file, is_regular) = files::open(path, mode)?;
    let can_seek = is_regular && mode != "append" && options.reposition.is_none_or(|wish| wish.0);
    let seekable = can_seek.then(|| file.try_clone()).transpose()?;
    let is_octets = options.is_binary || options.is_octets;
    Ok(if mode == "read" {
        let mut input = Input::new(Box::new(BufReader::new(file)));
        (input.file, input.is_octets) = (seekable, is_octets);
        input.eof_action = options.eof_action.unwrap_or(input.eof_action);
        Channel::Input(input)
    } else {
        let mut output = Output::new(Box::new(BufWriter::new(file)));
        (output.file, output.is_octets) = (seekable, is_octets);
        Channel::Output(output)
    })
}

fn open_string(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let text = Form::String.expect(session.heap(), args[0])?;
    let input = Input::new(Box::new(io::Cursor::new(text.into_string())));
    session.unify_new_stream(args[1], Channel::Input(input).into(), &[])
}

fn open_memory(session: &mut Session, args: &[Cell]) -> Result<bool> {
    session.unify_new_stream(args[0], Channel::Output(Output::in_memory()).into(), &[])
}

fn memory_text(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let port = session.port(Some(args[0]), Direction::Output, Content::Text)?;
    let text = std::mem::take(&mut session.streams.output(port.id).captured);
    unify_sink(session.heap(), args[1], &text)
}

/// Gives `text` to `atom(A)`, `string(S)`, `codes(Codes)` or `chars(Chars)`. A list may have a
/// tail.
pub(super) fn unify_sink(heap: &mut Heap, sink: Cell, text: &str) -> Result<bool> {
    let name = heap.expect_callable(sink)?.name.text();
    let (form, target, tail) = match (name.as_str(), heap.args(sink)) {
        ("atom", &[target]) => return Form::Atom.unify(heap, target, text),
        ("string", &[target]) => return Form::String.unify(heap, target, text),
        ("codes", &[target, ref tail @ ..]) => (Form::Codes, target, tail.first().copied()),
        ("chars", &[target, ref tail @ ..]) => (Form::Chars, target, tail.first().copied()),
        _ => return Err(Error::domain("output_sink", sink)),
    };
    let list = form.build(heap, text)?;
    let list = heap.list_with_tail(heap.expect_list(list)?, tail.unwrap_or(Cell::NIL));
    Ok(heap.unify(target, list))
}

fn close(session: &mut Session, args: &[Cell]) -> Result<bool> {
    const DOMAIN: &str = "close_option";
    let heap = &session.machine.heap;
    heap.expect_bound(args[0])?;
    let mut is_forced = false;
    for option in args.get(1).map_or(Ok(Vec::new()), |&list| expect_options(heap, list))? {
        match option_parts(heap, option, DOMAIN)? {
            (name, value) if name == "force" => is_forced = choose(&TRUTH, value, option, DOMAIN)?,
            _ => return Err(Error::domain(DOMAIN, option)),
        }
    }
    let id = session.stream(args[0])?;
    match session.streams.remove(id).map(|stream| stream.channel) {
        Some(Channel::Output(mut output)) if !is_forced => {
            output.flush().map(|()| true).map_err(|error| io_error("write", id, error))
        }
        _ => Ok(true),
    }
}

fn set_stream(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let id = session.stream(args[0])?;
    let option = session.heap().expect_bound(args[1])?;
    let (name, value) = option_parts(session.heap(), option, "stream_option")?;
    if name == "alias" {
        let alias = session.heap().expect_atom(value)?;
        if session.streams.with_alias(alias).is_some_and(|known| known <= USER_ERROR && known != id)
        {
            return Err(Error::permission("rename", "stream", value));
        }
        session.streams.aliases.retain(|known| known.0 != alias);
        session.streams.aliases.push((alias, id));
        return Ok(true);
    }
    let options = session.open_options(&[option])?;
    let Some(stream) = session.streams.open.get_mut(&id) else { return Ok(false) };
    let is_octets = match &mut stream.channel {
        Channel::Input(input) => {
            input.eof_action = options.eof_action.unwrap_or(input.eof_action);
            &mut input.is_octets
        }
        Channel::Output(output) => &mut output.is_octets,
    };
    match name.as_str() {
        "type" => (stream.is_binary, *is_octets) = (options.is_binary, options.is_binary),
        "encoding" => *is_octets = options.is_octets,
        _ => {}
    }
    Ok(true)
}

fn current(session: &mut Session, term: Cell, id: StreamId) -> Result<bool> {
    let heap = &mut session.machine.heap;
    if heap.is_var(term) {
        let stream = stream_term(heap, id);
        return Ok(heap.unify(term, stream));
    }
    let is_term = as_stream(heap, term).is_some();
    match session.stream(term) {
        Ok(named) if is_term || !session.machine.heap.iso => Ok(named == id),
        _ => Err(Error::domain("stream", term)),
    }
}

fn set_input(session: &mut Session, args: &[Cell]) -> Result<bool> {
    session.streams.current_input = session.port(Some(args[0]), Direction::Input, Content::Any)?.id;
    Ok(true)
}

fn set_output(session: &mut Session, args: &[Cell]) -> Result<bool> {
    session.streams.current_output =
        session.port(Some(args[0]), Direction::Output, Content::Any)?.id;
    Ok(true)
}

fn flush(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let id = session.port(split_stream::<0>(args).0, Direction::Output, Content::Any)?.id;
    session.streams.output(id).flush().map(|()| true).map_err(|error| io_error("write", id, error))
}

fn delete_file(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let removal = files::remove(&path(session.heap(), args[0])?);
    removal.map(|()| true).map_err(|error| file_error("delete", args[0], error))
}

fn working_directory(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (heap, old) = (session.heap(), files::canonical(Path::new(".")).unwrap_or_default());
    let text = format!("{}/", old.to_string_lossy().trim_end_matches('/'));
    if !Form::Atom.unify(heap, args[0], &text)? {
        return Ok(false);
    }
    let new = path(heap, args[1])?;
    if new.as_os_str().is_empty() || new == old {
        return Ok(true);
    }
    files::enter_folder(&new).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Error::existence("directory", args[1]),
        _ => Error::permission("enter", "directory", args[1]).because(error.to_string()),
    })?;
    session.sources.use_full_names();
    Ok(true)
}
