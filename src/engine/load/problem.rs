//! Relational problems in the files of other systems: Aleph's `.b`, `.f` and `.n`, and Popper's
//! folder of `bk.pl`, `exs.pl` and `bias.pl`.

use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;

use crate::builtins::{Builtin, Session, read_file};
use crate::engine::Diagnostic;
use crate::learn::layout::counted;
use crate::learn::relational::problem::{Declarations, Examples, read_bias};
use crate::program::{End, NewClause, Origin};
use crate::syntax::Reader;
use crate::term::{Atom, Cell, Error, Functor, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "load_problem(+Path)",
        "Loads Aleph's .b, .f and .n files, or a folder with Popper's bk.pl, exs.pl and bias.pl. Its examples become the pos/1 and neg/1 facts, and its declarations replace those made before.",
        load_problem,
    ),
    Builtin::effect("read_all(+Stem)", "Aleph's name for load_problem/1.", load_problem),
    Builtin::effect(
        "read_examples(+Path, -Examples)",
        "The pos/1 and neg/1 terms in a Popper file, or for the atoms in a stem's .f and .n files.",
        |session, args| {
            let path = session.heap().expect_path(args[0])?;
            let examples = session.read_examples(&path)?;
            let examples = session.heap().list(&examples);
            Ok(session.heap().unify(args[1], examples))
        },
    ),
];

fn load_problem(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let path = session.heap().expect_path(args[0])?;
    let folder = session.sources.resolve(&path);
    let aleph = session.sources.resolve(&with_extension(&path, "b"));
    let examples = if folder.is_dir() && !aleph.is_file() {
        session.load_popper(&folder)?
    } else {
        session.load_aleph(&aleph)?
    };
    session.replace_examples(&examples)?;
    Ok(true)
}

/// The stem of `path` with one of Aleph's extensions. Any other dot is part of the stem.
fn with_extension(path: &Path, extension: &str) -> PathBuf {
    let is_alephs = path
        .extension()
        .is_some_and(|old| ["b", "f", "n"].iter().any(|known| old.eq_ignore_ascii_case(known)));
    let stem = if is_alephs { path.with_extension("") } else { path.to_owned() };
    let is_upper = is_alephs && path.extension().is_some_and(|old| old.to_ascii_uppercase() == old);
    stem.with_added_extension(if is_upper { extension.to_uppercase() } else { extension.into() })
}

impl Session {
    fn load_aleph(&mut self, background: &Path) -> Result<Vec<Cell>> {
        read_file(background)?;
        self.start_problem(Declarations::default());
        self.consult_background(background)?;
        // The background may declare operators that the examples use, or hold the examples itself.
        if with_extension(background, "f").exists() {
            self.read_examples(background)
        } else {
            Examples::loaded(self)
        }
    }

    fn load_popper(&mut self, folder: &Path) -> Result<Vec<Cell>> {
        let [background, examples, bias] =
            ["bk.pl", "exs.pl", "bias.pl"].map(|name| folder.join(name));
        let (bytes, examples) = (read_file(&bias)?, self.read_examples(&examples)?);
        self.consult_background(&background)?;
        let declarations = read_bias(self, &bias.display().to_string(), &UTF_8.decode(&bytes).0)?;
        self.start_problem(declarations);
        Ok(examples)
    }

    fn start_problem(&mut self, declarations: Declarations) {
        let inventions = std::mem::take(&mut self.declarations.inventions);
        self.declarations = Declarations { inventions, ..declarations };
    }

    /// Data files list their facts by individual, and name variables freely, so neither is warned of.
    fn consult_background(&mut self, path: &Path) -> Result<()> {
        let sources = &mut self.sources;
        let style = (sources.allows_singletons, sources.allows_discontiguous);
        (sources.allows_singletons, sources.allows_discontiguous) = (true, true);
        let outcome = self.consult(path);
        (self.sources.allows_singletons, self.sources.allows_discontiguous) = style;
        outcome
    }

    fn replace_examples(&mut self, examples: &[Cell]) -> Result<()> {
        let (heap, program) = (&mut self.machine.heap, &mut self.program);
        let mut counts = Vec::new();
        for (name, noun) in [("pos", "positive"), ("neg", "negative")] {
            let functor = Functor::named(name, 1);
            let id = program.own(heap, functor)?;
            program[id].is_dynamic = true;
            program.erase_where(id, |_| true);
            for &example in examples {
                if heap.functor(example) == Some(functor) {
                    program.add(id, NewClause::new(heap, example)?, Origin::Asserted, End::Back);
                }
            }
            counts.push(counted(program[id].clauses.len(), noun));
        }
        self.note(&format!(
            "Loaded {}, with {}.",
            counts.join(" and "),
            counted(self.declarations.bodies.len(), "body mode")
        ));
        Ok(())
    }

    fn read_examples(&mut self, path: &Path) -> Result<Vec<Cell>> {
        let [positives, negatives] =
            ["f", "n"].map(|extension| self.sources.resolve(&with_extension(path, extension)));
        if !positives.is_file() && !negatives.is_file() {
            return self.read_example_file(&self.find_source(path)?, None);
        }
        let mut examples = Vec::new();
        for (file, sign) in
            [(positives, "pos"), (negatives, "neg")].into_iter().filter(|(file, _)| file.is_file())
        {
            examples.extend(self.read_example_file(&file, Some(sign))?);
        }
        Ok(examples)
    }

    /// The examples in a file of bare atoms of one `sign`, or else of `pos/1` and `neg/1` facts.
    fn read_example_file(&mut self, path: &Path, sign: Option<&str>) -> Result<Vec<Cell>> {
        let (bytes, name) = (read_file(path)?, path.display().to_string());
        let text = UTF_8.decode(&bytes).0;
        let (mut reader, mut examples) = (Reader::new(&text), Vec::new());
        while let Some(read) = reader.read(&mut self.machine.heap, &self.syntax) {
            let read = read.map_err(|error| {
                self.report(&Diagnostic::syntax(error, &name, &text));
                Error::domain("example_file", name.as_str().into()).because("it has a syntax error")
            })?;
            let heap = self.heap();
            if heap.match_compound::<1>(read.term, Atom::NECK).is_none() {
                let example = sign.map_or(read.term, |sign| heap.compound(sign, &[read.term]));
                let line = || 1 + text[..read.span.start].matches('\n').count();
                Examples::split(heap, example).map_err(|error| {
                    error.because(format!(
                        "{name}:{}: an example is a ground atom{}",
                        line(),
                        if sign.is_some() { "" } else { " inside pos/1 or neg/1" }
                    ))
                })?;
                examples.push(example);
            }
        }
        Ok(examples)
    }
}
