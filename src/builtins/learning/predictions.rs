//! A model's answers for the rows of a file, as another file.

use std::path::PathBuf;

use super::folders;
use super::loaded::{read, reading_frame};
use super::models::classifier;
use super::saving::refusal;
use crate::builtins::{Builtin, Session};
use crate::learn::evaluation::{NO_ANSWER, Prediction};
use crate::learn::host::Host;
use crate::learn::options::Options;
use crate::learn::table::classifier::Classifier;
use crate::learn::table::condition::number_text;
use crate::learn::table::data::tidy;
use crate::learn::table::file::{Frame, OPTIONS, Objects, WORKBOOK_EXTENSIONS, day_text};
use crate::learn::table::symbol::{Dictionary, Symbol};
use crate::learn::table::unseen::Unseen;
use crate::platform::files;
use crate::term::{Atom, Cell, Error, Heap, Result};
use crate::text::layout::{counted, rounded};
use crate::text::spreadsheet::Spreadsheet;

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "predict(+Model, +InFile, +OutFile)",
        "Writes the rows of InFile as they are, with the columns predicted and confidence added. \
         InFile is read as the model's table was. Columns are matched by name, and the class may \
         be absent. For a model of a database, InFile is a folder of the same tables.",
        |session, args| predict(session, args, Cell::NIL),
    ),
    Builtin::effect(
        "predict(+Model, +InFile, +OutFile, +Options)",
        "The same. probabilities(true) adds a column for each class, and the options of \
         load_table/2 are for reading InFile.",
        |session, args| predict(session, args, args[3]),
    ),
];

/// The columns that follow those of the input.
pub const ADDED: [&str; 2] = ["predicted", "confidence"];

pub(super) const OWN_OPTIONS: &[&str] = &["probabilities"];

/// A model's answers, and the rows that they are for.
pub(super) struct Answers {
    pub rows: Objects,
    pub predictions: Vec<Prediction>,
    /// The model's own classes come first. It has none if it predicts numbers.
    pub classes: Dictionary,
    pub own_classes: usize,
    /// Whether its numbers are dates.
    pub are_dates: bool,
    /// The files that were read.
    pub opened: Vec<PathBuf>,
}

fn predict(session: &mut Session, args: &[Cell], options: Cell) -> Result<bool> {
    let out = session.heap().expect_path(args[2])?;
    let has_extension =
        |name: &str| out.extension().is_some_and(|it| it.eq_ignore_ascii_case(name));
    if ["arff", "json", "parquet"].iter().chain(WORKBOOK_EXTENSIONS).any(|it| has_extension(it)) {
        let cause = "predictions are written as CSV or TSV: end the name in .csv or .tsv";
        return Err(Error::domain("csv_file", args[2]).because(cause));
    }
    let answers = match folders::answers(session, args[0], args[1], options)? {
        Some(answers) => answers,
        None => answers_for_file(session, args[0], args[1], options)?,
    };
    let checked = Options::new(session.heap(), options, &[OPTIONS, OWN_OPTIONS])?;
    let lists_classes = checked.flag("probabilities")? == Some(true);
    if lists_classes && matches!(answers.predictions.first(), Some(Prediction::Number(_))) {
        return Err(checked.invalid("probabilities", "false here: the model predicts numbers"));
    }
    if files::canonical(&out)
        .is_some_and(|out| files::is_file(&out) && answers.opened.contains(&out))
    {
        return Err(refusal(args[2], "the rows are read from it"));
    }
    let separator = if has_extension("tsv") { b'\t' } else { answers.rows.separator() };
    let bytes = answers.to_bytes(session.heap(), separator, lists_classes);
    session.replace_file_if(args[2], &bytes, has_predictions)?;
    session.note(&format!("{}: {}", out.display(), counted(answers.rows.len(), "prediction")));
    Ok(true)
}

/// Whether its header ends as `predict/3` ends one, with no column added by hand.
fn has_predictions(text: &str) -> bool {
    let header = text.lines().next().unwrap_or_default();
    let Some((before, after)) = header.rsplit_once(ADDED[1]) else { return false };
    let has_only_classes = after.is_empty() || after.trim_end_matches('"').ends_with(')');
    before.trim_end_matches(|it: char| !it.is_alphabetic()).ends_with(ADDED[0]) && has_only_classes
}

fn answers_for_file(
    session: &mut Session,
    model: Cell,
    file: Cell,
    options: Cell,
) -> Result<Answers> {
    let classifier = classifier(session, model)?;
    let schema = classifier.schema();
    let (rows, opened) =
        read(session, file, options, OWN_OPTIONS, |reading| reading.objects(schema))?;
    let (classes, predictions) = predict_rows(session, &*classifier, &rows)?;
    Ok(Answers {
        rows,
        predictions,
        classes,
        own_classes: schema.classes.len(),
        are_dates: false,
        opened,
    })
}

/// What a model says of each row of a table in memory, and the classes that it speaks of.
pub fn predict_frame(
    session: &mut Session,
    model: Cell,
    frame: Frame,
    options: Cell,
) -> Result<(Dictionary, Vec<Prediction>)> {
    let classifier = classifier(session, model)?;
    let objects = reading_frame(session, "table".into(), frame, options, |reading| {
        reading.objects(classifier.schema())
    })?;
    predict_rows(session, &*classifier, &objects)
}

fn predict_rows(
    session: &mut Session,
    classifier: &dyn Classifier,
    objects: &Objects,
) -> Result<(Dictionary, Vec<Prediction>)> {
    let (schema, monitor) = (classifier.schema(), session.monitor());
    let (mut classes, mut unseen) = (schema.classes.clone(), Unseen::default());
    let mut predictions = Vec::with_capacity(objects.len());
    for row in 0..objects.len() {
        monitor.check()?;
        let (mark, heap) = (session.heap().mark(), session.heap());
        let pairs = objects.pairs(heap, row);
        let object = heap.list_of(&pairs, |heap, pair| heap.compound(Atom::EQUALS, pair));
        unseen.check(session, schema, &pairs);
        predictions.push(classifier.predict(session, object, &pairs, &mut classes)?);
        session.heap().release(mark);
    }
    Ok((classes, predictions))
}

impl Answers {
    fn to_bytes(&self, heap: &mut Heap, separator: u8, lists_classes: bool) -> Vec<u8> {
        let (objects, mut sheet) = (&self.rows, Spreadsheet::new(separator));
        let listed = &self.classes.symbols()[..if lists_classes { self.own_classes } else { 0 }];
        let mut added = Vec::from(ADDED.map(String::from));
        added.extend(listed.iter().map(|class| format!("P({})", class.unquoted())));
        let renamed = |name: &str| {
            if added.iter().any(|it| it == name) { format!("{name} before") } else { name.into() }
        };
        let headings: Vec<String> = objects.headings().into_iter().map(renamed).collect();
        sheet.copy_cells(headings.iter().map(String::as_str));
        sheet.add_row(&added);
        for (row, prediction) in self.predictions.iter().enumerate() {
            let probability = |class| match prediction {
                Prediction::Class(_, shares) if shares.is_empty() => String::new(),
                _ => objects.localised(rounded(prediction.probability(class), 4)),
            };
            let answer = match *prediction {
                Prediction::Class(NO_ANSWER, _) => ["?".into(), String::new()],
                Prediction::Class(class, _) => match &self.classes[class] {
                    name @ Symbol::Other(_) if name.number(heap).is_some() => {
                        [objects.localised(name.unquoted()), probability(class)]
                    }
                    name => [name.unquoted(), probability(class)],
                },
                Prediction::Number(number)
                    if self.are_dates
                        && let Some(day) = day_text(number) =>
                {
                    [day, String::new()]
                }
                Prediction::Number(number) => {
                    [objects.localised(number_text(tidy(number))), String::new()]
                }
            };
            sheet.copy_cells(objects.cells(row));
            sheet.add_row(answer.into_iter().chain((0..listed.len() as u32).map(probability)));
        }
        let mut bytes = sheet.into_bytes();
        if objects.needs_byte_order_mark {
            bytes.splice(..0, "\u{FEFF}".bytes());
        }
        bytes
    }
}
