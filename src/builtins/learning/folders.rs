//! Folders of tables, and a model's answers for a second folder of the same tables.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::loaded::read;
use super::models::kind;
use super::predictions::{Answers, OWN_OPTIONS};
use crate::builtins::Session;
use crate::compile::PredicateId;
use crate::learn::evaluation::{NO_ANSWER, Prediction};
use crate::learn::host::Host;
use crate::learn::relational::LogicalTree;
use crate::learn::relational::database::{DecisionList, Kind, Layout, Place, Source, as_key};
use crate::learn::relational::proof::Theory;
use crate::learn::table::file::Objects;
use crate::learn::table::schema::{is_missing, number_term};
use crate::learn::table::symbol::{Dictionary, Symbol};
use crate::platform::files;
use crate::program::{End, Hidden, NewClause, Origin, Program};
use crate::term::{Atom, Cell, Error, Functor, Heap, Result};
use crate::text::layout::counted;
use crate::text::spelling::suggestion;

const EXTENSIONS: [&str; 3] = ["csv", "tsv", "arff"];

/// The files of a folder that hold tables, in order.
pub fn table_files(session: &Session, folder: &Path) -> Result<Vec<PathBuf>> {
    let is_table = |path: &PathBuf| {
        let is_hidden =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let extension = path.extension().unwrap_or_default();
        !is_hidden && EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    let names = files::entries(&session.sources.resolve(folder)).into_iter();
    let mut files = Vec::from_iter(names.map(|name| folder.join(name)).filter(is_table));
    files.sort_by(|a, b| (a.file_stem(), a).cmp(&(b.file_stem(), b)));
    if let Some([a, b]) = files.windows(2).find(|pair| pair[0].file_stem() == pair[1].file_stem()) {
        let cause = format!("{} and {} would be one table. Move one", a.display(), b.display());
        return Err(Error::domain("database", path_term(folder)?).because(cause));
    }
    Ok(files)
}

fn path_term(path: &Path) -> Result<Cell> {
    Ok(Atom::try_new(&path.to_string_lossy())?.into())
}

pub fn add_row(
    heap: &mut Heap,
    program: &mut Program,
    id: PredicateId,
    cells: &[Cell],
) -> Result<()> {
    let fact = heap.compound(program[id].functor.name, cells);
    program.add(id, NewClause::new(heap, fact)?, Origin::Asserted, End::Back);
    Ok(())
}

/// `None` if the model is not a relational learner's.
pub(super) fn answers(
    session: &mut Session,
    model: Cell,
    folder: Cell,
    options: Cell,
) -> Result<Option<Answers>> {
    let (heap, mut classes) = (session.heap(), Dictionary::default());
    let other = Error::domain("model_of_a_database", kind(heap, model));
    let visit = if LogicalTree::is_named_by(heap, model) {
        let tree = LogicalTree::from_term(heap, model)?;
        let cause = "it was learned with no target(Table:Column). Use evaluate/3 or classify/3";
        let source = tree.source.as_ref().ok_or_else(|| other.because(cause))?;
        classes = tree.schema.classes.clone();
        let tables = Tables { source, called: tree.called() };
        tables.visit(session, folder, options, |session, keys| tree.predict_keys(session, keys))?
    } else if heap.expect_list(model).is_ok_and(|clauses| !clauses.is_empty()) {
        let theory = Theory::read(heap, model)?;
        let cause = "clauses do not name their columns, so first load the database that they \
                     were learned from";
        let list = DecisionList::new(&session.declarations.database, &theory);
        let list =
            list.ok_or_else(|| Error::existence("database", "of the model".into()).because(cause))?;
        let called = list.source.layouts.iter().map(Layout::functor);
        let called = called.filter(|&table| theory.calls(table)).collect();
        let tables = Tables { source: &list.source, called };
        tables.visit(session, folder, options, |session, keys| {
            let (answers, heap) = (list.answers(session, keys)?, session.heap());
            let mut class = |answer: Option<Cell>| {
                answer.map_or(NO_ANSWER, |class| classes.add_term(heap, class))
            };
            // Clauses keep no counts, and so give no probabilities.
            Ok(answers
                .into_iter()
                .map(|answer| Prediction::Class(class(answer), Vec::new()))
                .collect())
        })?
    } else {
        return Ok(None);
    };
    Ok(Some(Answers { own_classes: classes.len(), classes, ..visit }))
}

/// The tables of a model.
struct Tables<'a> {
    source: &'a Source,
    /// The predicates that the model calls.
    called: Vec<Functor>,
}

impl Tables<'_> {
    /// Predicts for each key of a folder, while its tables stand in for those that are loaded.
    fn visit(
        &self,
        session: &mut Session,
        folder: Cell,
        options: Cell,
        predict: impl FnOnce(&mut Session, &[Vec<Cell>]) -> Result<Vec<Prediction>>,
    ) -> Result<Answers> {
        let (mut hidden, mut opened) = (Vec::new(), Vec::new());
        let outcome = self
            .install(session, folder, options, &mut hidden, &mut opened)
            .and_then(|(rows, keys)| Ok((rows, predict(session, &keys)?)));
        hidden.into_iter().rev().for_each(|table| session.program.restore(table));
        let (rows, predictions) = outcome?;
        Ok(Answers {
            rows,
            predictions,
            classes: Dictionary::default(),
            own_classes: 0,
            are_dates: self.source.target_kind() == Kind::Date,
            opened,
        })
    }

    /// Gives the rows of the target's table, and their keys.
    fn install(
        &self,
        session: &mut Session,
        folder: Cell,
        options: Cell,
        hidden: &mut Vec<Hidden>,
        opened: &mut Vec<PathBuf>,
    ) -> Result<(Objects, Vec<Vec<Cell>>)> {
        let path = session.heap().expect_path(folder)?;
        if !files::is_folder(&session.sources.resolve(&path)) {
            let cause = "a model of a database predicts for a folder of the same tables";
            return Err(Error::existence("directory", folder).because(cause));
        }
        let (files, mut targets) = (table_files(session, &path)?, None);
        for (number, layout) in self.source.layouts.iter().enumerate() {
            let name = layout.name.text();
            let is_its = |file: &&PathBuf| {
                file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(&*name))
            };
            let is_loaded = session.is_defined(layout.functor());
            match files.iter().find(is_its) {
                _ if number > 0 && !self.called.contains(&layout.functor()) => {}
                Some(file) => {
                    let schema = layout.schema((number == 0).then_some(self.source.target));
                    let (rows, read) =
                        read(session, path_term(file)?, options, OWN_OPTIONS, |reading| {
                            reading.objects(&schema)
                        })?;
                    opened.extend(read);
                    hidden.push(session.program.hide(layout.functor()));
                    let id = hidden[hidden.len() - 1].id;
                    let keys = add_rows(
                        session,
                        id,
                        layout,
                        &rows,
                        if number == 0 { &self.source.keys } else { &[] },
                    )?;
                    targets = targets.or(Some((rows, keys)));
                }
                None if number > 0 && is_loaded => {
                    session.warn(&format!(
                        "{} has no {name}, so the loaded one is used.",
                        path.display()
                    ));
                }
                None => {
                    let cause =
                        format!("the model needs it, and {} has no {name}.csv", path.display());
                    return Err(Error::existence("relation", layout.name.into()).because(cause));
                }
            }
        }
        self.source.references.iter().try_for_each(|&(from, to)| self.check(session, from, to))?;
        Ok(targets.expect("a model has the target's table"))
    }

    /// Warns of the values of a reference that match no key, if the model follows it.
    fn check(&self, session: &mut Session, from: Place, to: Place) -> Result<()> {
        let layouts = &self.source.layouts;
        let is_used = |place: Place| {
            place.table == 0 || self.called.contains(&layouts[place.table].functor())
        };
        if !is_used(from) || !is_used(to) {
            return Ok(());
        }
        let mut values = |place: Place| {
            let (row, mut values) =
                (session.heap().skeleton(layouts[place.table].functor()), Dictionary::default());
            session.for_each_answer(row, &mut |heap| {
                let cell = heap.deref(heap.args(row)[place.column]);
                if !is_missing(cell) {
                    values.add_term(heap, cell);
                }
                Ok(true)
            })?;
            let layout = &layouts[place.table];
            Result::Ok((values, format!("{}:{}", layout.name, layout.columns[place.column].0)))
        };
        let ((own, from), (keys, to)) = (values(from)?, values(to)?);
        let absent =
            Vec::from_iter(own.symbols().iter().filter(|&value| keys.code(value).is_none()));
        if let Some(example) = absent.first() {
            let (count, all) = (absent.len(), counted(own.len(), "value"));
            session.warn(&format!("{to} lacks {count} of the {all} of {from}, such as {example}."));
        }
        Ok(())
    }
}

/// Asserts rows with their cells in the layout's order, and gives the `keys` of each.
fn add_rows(
    session: &mut Session,
    id: PredicateId,
    layout: &Layout,
    rows: &Objects,
    keys: &[usize],
) -> Result<Vec<Vec<Cell>>> {
    if let &[key] = keys
        && let (name, _) = layout.columns[key]
        && !rows.has_column(name)
    {
        let cause = format!("it is the key of {}", layout.name);
        return Err(Error::existence("column", name.into()).because(cause));
    }
    let (mut found, mut strays, monitor) = (Vec::new(), Vec::new(), session.monitor());
    for row in 0..rows.len() {
        monitor.check()?;
        let heap = &mut session.machine.heap;
        let (mark, pairs, mut cells) = (heap.mark(), rows.pairs(heap, row), Vec::new());
        for (&(name, kind), labels) in layout.columns.iter().zip(&layout.labels) {
            let cell =
                pairs.iter().find(|pair| pair[0] == name.into()).map_or("?".into(), |pair| pair[1]);
            let text = cell.as_atom().filter(|_| !is_missing(cell));
            let label = text.filter(|_| !labels.is_empty()).map(|text| known_label(text, labels));
            let is_stray = (kind.is_ordered() && text.is_some()) || label == Some(None);
            if is_stray && strays.iter().all(|&(column, _, _)| column != name) {
                strays.push((name, cell, labels));
            }
            cells.push(match label {
                Some(Some(label)) => label.into(),
                _ if kind == Kind::Code => as_code(heap, cell),
                _ => cell,
            });
        }
        add_row(heap, &mut session.program, id, &cells)?;
        found.extend(keys.iter().map(|&key| Symbol::new(heap, cells[key])));
        heap.release(mark);
    }
    for (name, cell, labels) in strays {
        let (table, text) = (layout.name, session.show(cell));
        let guess = suggestion(&text, labels.iter().map(|label| label.text()));
        session.warn(&match labels.is_empty() {
            true => format!("{text} in {table}:{name} is no number, and counts as missing."),
            false => format!("the model never saw {text} in {table}:{name}{guess}"),
        });
    }
    let (heap, mut seen) = (session.heap(), FxHashSet::default());
    if keys.len() == 1
        && layout.columns.len() > 2
        && let Some(repeated) = found.iter().find(|&key| !seen.insert(key))
    {
        let cause = format!("two rows of {} have this key", layout.name);
        return Err(Error::domain("unique_key", repeated.to_term(heap)).because(cause));
    }
    let cells = Vec::from_iter(found.iter().map(|key| key.to_term(heap)));
    Ok((0..rows.len()).map(|row| cells[row * keys.len()..][..keys.len()].to_vec()).collect())
}

/// The label that a text is, or else the only one that it is in another letter case.
fn known_label(text: Atom, labels: &[Atom]) -> Option<Atom> {
    if labels.contains(&text) {
        return Some(text);
    }
    let lower = text.text().to_lowercase();
    let mut alike = labels.iter().copied().filter(|label| label.text().to_lowercase() == lower);
    alike.next().filter(|_| alike.next().is_none())
}

/// A text as the number that it spells, if it spells one. Exports often write 7 as `7.0`.
fn as_code(heap: &mut Heap, cell: Cell) -> Cell {
    let key = as_key(heap, cell);
    match key.as_atom().and_then(|atom| Symbol::from(atom).number(heap)) {
        Some(number)
            if !key.as_atom().is_some_and(|atom| atom.text().contains(char::is_alphabetic)) =>
        {
            number_term(heap, number)
        }
        _ => key,
    }
}
