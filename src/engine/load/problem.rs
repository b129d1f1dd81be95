//! Relational problems in the files of other systems: Aleph's `.b`, `.f` and `.n` or the one file
//! of its pack, and Popper's folder of `bk.pl`, `exs.pl` and `bias.pl`.

use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;

use crate::builtins::{Builtin, Session, read_file};
use crate::learn::relational::problem::{Declarations, Dialect, Examples, read_bias};
use crate::platform::files;
use crate::program::{End, NewClause, Origin, Owner};
use crate::term::{Cell, Functor, Record, Result};
use crate::text::layout::counted;

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "load_problem(+Path)",
        "Loads Aleph's .b, .f and .n files, a folder with Popper's bk.pl, exs.pl and bias.pl, or a \
         folder of CSV files. Its examples become the pos/1 and neg/1 facts, and its \
         declarations replace those made before.",
        load_problem,
    ),
    Builtin::effect("read_all(+Stem)", "Aleph's name for load_problem/1.", load_problem),
    Builtin::effect(
        "read_examples(+Path, -Examples)",
        "The pos/1 and neg/1 terms of a Popper file, or for the atoms in a stem's .f and .n files.",
        |session, args| {
            let path = session.heap().expect_path(args[0])?;
            let examples = session.read_examples(&path)?;
            let examples = session.heap().list(&examples);
            Ok(session.heap().unify(args[1], examples))
        },
    ),
    Builtin::effect(
        "aleph",
        "Starts a problem in the one-file form of Aleph's pack.",
        |session, _| {
            session
                .start_problem(Declarations { dialect: Dialect::Aleph, ..Declarations::default() });
            (session.sources.allows_singletons, session.sources.allows_discontiguous) =
                (true, true);
            let none = Record::new(session.heap(), Cell::NIL);
            session.declarations.examples = Some(none);
            Ok(true)
        },
    ),
    Builtin::effect("begin_in_pos", "The atoms up to end_in_pos/0 are positives.", |session, _| {
        begin_section(session, "pos")
    }),
    Builtin::effect("begin_in_neg", "The atoms up to end_in_neg/0 are negatives.", |session, _| {
        begin_section(session, "neg")
    }),
    Builtin::effect("end_in_pos", "Ends the positives.", end_section),
    Builtin::effect("end_in_neg", "Ends the negatives.", end_section),
    Builtin::effect("$read_atoms(+File, +Sign, -Examples)", "", |session, args| {
        let (path, sign) =
            (session.heap().expect_path(args[0])?, session.heap().expect_atom(args[1])?);
        let examples = session.read_example_file(&session.sources.resolve(&path), Some(sign))?;
        let examples = session.heap().list(&examples);
        Ok(session.heap().unify(args[2], examples))
    }),
    Builtin::effect("$load_training_files", "", |session, _| {
        // While a .b file loads, the operators that its examples use may be yet to come.
        if !session.declarations.is_loading {
            let loaded = Examples::loaded(session)?;
            let examples = session.with_training_files(loaded)?;
            session.replace_examples(&examples)?;
        }
        Ok(true)
    }),
];

fn begin_section(session: &mut Session, sign: &str) -> Result<bool> {
    session.declarations.section = Some((sign.into(), Vec::new()));
    Ok(true)
}

fn end_section(session: &mut Session, _: &[Cell]) -> Result<bool> {
    let Some((sign, atoms)) = session.declarations.section.take() else { return Ok(false) };
    let mut examples = Examples::loaded(session)?;
    for atom in atoms {
        let atom = atom.load(session.heap());
        let example = session.heap().compound(sign, &[atom]);
        match Examples::split(session.heap(), example) {
            Ok(_) => examples.push(example),
            Err(_) => session
                .warn(&format!("{} is left out: an example is a ground atom", session.show(atom))),
        }
    }
    session.store_examples(&examples).map(|()| true)
}

fn load_problem(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let path = session.heap().expect_path(args[0])?;
    let folder = session.sources.resolve(&path);
    let aleph = session.sources.resolve(&with_extension(&path, "b"));
    let examples = if !files::is_folder(&folder) || files::is_file(&aleph) {
        session.load_aleph(&aleph)?
    } else if files::exists(&folder.join("bias.pl")) || !session.load_database(&path)? {
        session.load_popper(&folder)?
    } else {
        return Ok(true);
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
        self.erase_examples();
        self.start_problem(Declarations {
            dialect: Dialect::Aleph,
            is_loading: true,
            ..Declarations::default()
        });
        let outcome = self.consult_background(background);
        self.declarations.is_loading = false;
        outcome?;
        // The background may declare operators that the examples use, or hold the examples itself.
        let has_files = files::exists(&with_extension(background, "f"));
        let examples = match self.declarations.chosen("train_pos") {
            None if !has_files => return self.adopt_background_examples(),
            _ if has_files || files::exists(&with_extension(background, "n")) => {
                self.read_examples(background)?
            }
            _ => Vec::new(),
        };
        self.with_training_files(examples)
    }

    fn adopt_background_examples(&mut self) -> Result<Vec<Cell>> {
        let examples = Examples::loaded(self)?;
        self.erase_examples();
        self.with_training_files(examples)
    }

    /// These examples, with those of the settings `train_pos` and `train_neg` in place of their
    /// own.
    fn with_training_files(&mut self, mut examples: Vec<Cell>) -> Result<Vec<Cell>> {
        for (setting, sign) in [("train_pos", "pos"), ("train_neg", "neg")] {
            if let Some(file) = self.declarations.chosen(setting) {
                let heap = &mut self.machine.heap;
                examples.retain(|&it| heap.match_compound::<1>(it, sign).is_none());
                let file = file.load(heap);
                let path = heap.expect_path(file)?;
                examples.extend(self.read_example_file(&path, Some(sign.into()))?);
            }
        }
        Ok(examples)
    }

    fn load_popper(&mut self, folder: &Path) -> Result<Vec<Cell>> {
        let [background, examples, bias] =
            ["bk.pl", "exs.pl", "bias.pl"].map(|name| folder.join(name));
        let bytes = read_file(&bias)?;
        self.protect(&bias);
        self.erase_examples();
        self.consult_background(&background)?;
        let examples = self.read_example_file(&examples, None)?;
        let declarations = read_bias(self, &bias.display().to_string(), &UTF_8.decode(&bytes).0)?;
        self.start_problem(declarations);
        Ok(examples)
    }

    pub(super) fn start_problem(&mut self, declarations: Declarations) {
        let inventions = std::mem::take(&mut self.declarations.inventions);
        let database = std::mem::take(&mut self.declarations.database);
        self.declarations = Declarations { inventions, database, ..declarations };
    }

    /// Data files list their facts by individual, and name variables freely, so neither is warned
    /// of.
    fn consult_background(&mut self, path: &Path) -> Result<()> {
        let sources = &mut self.sources;
        let style = (sources.allows_singletons, sources.allows_discontiguous);
        (sources.allows_singletons, sources.allows_discontiguous) = (true, true);
        let outcome = self.consult(path);
        (self.sources.allows_singletons, self.sources.allows_discontiguous) = style;
        outcome
    }

    fn erase_examples(&mut self) {
        for functor in signs() {
            if let Some(id) = self.program.find(Owner::User, functor) {
                self.program.erase_where(id, |_| true);
            }
        }
    }

    /// Makes them the `pos/1` and `neg/1` facts, unless the background has its own.
    fn store_examples(&mut self, examples: &[Cell]) -> Result<()> {
        let (heap, program) = (&mut self.machine.heap, &mut self.program);
        let clauses = signs()
            .into_iter()
            .filter_map(|it| program.user_predicate(it))
            .flat_map(|it| it.clauses.iter());
        let is_taken =
            clauses.into_iter().any(|(_, clause)| matches!(clause.origin, Origin::File { .. }));
        if is_taken && self.declarations.dialect != Dialect::Plain {
            let list = heap.list(examples);
            self.declarations.examples = Some(Record::new(heap, list));
            return Ok(());
        }
        self.declarations.examples = None;
        for functor in signs() {
            let id = program.own(heap, functor)?;
            program[id].is_dynamic = true;
            program.erase_where(id, |_| true);
            for &example in examples {
                if heap.functor(example) == Some(functor) {
                    program.add(id, NewClause::new(heap, example)?, Origin::Asserted, End::Back);
                }
            }
        }
        Ok(())
    }

    fn replace_examples(&mut self, examples: &[Cell]) -> Result<()> {
        self.store_examples(examples)?;
        let [pos, _] = signs();
        let positives =
            examples.iter().filter(|&&it| self.machine.heap.functor(it) == Some(pos)).count();
        self.note(&format!(
            "Loaded {} and {}, with {}.",
            counted(positives, "positive"),
            counted(examples.len() - positives, "negative"),
            counted(self.declarations.bodies.len(), "body mode")
        ));
        Ok(())
    }

    fn read_examples(&mut self, path: &Path) -> Result<Vec<Cell>> {
        let [positives, negatives] =
            ["f", "n"].map(|extension| self.sources.resolve(&with_extension(path, extension)));
        if !files::is_file(&positives) && !files::is_file(&negatives) {
            return self.read_example_file(&self.find_source(path)?, None);
        }
        let mut examples = Vec::new();
        for (file, sign) in [(positives, "pos"), (negatives, "neg")] {
            if files::is_file(&file) {
                examples.extend(self.read_example_file(&file, Some(sign.into()))?);
            }
        }
        Ok(examples)
    }
}

fn signs() -> [Functor; 2] {
    ["pos", "neg"].map(|name| Functor::named(name, 1))
}
