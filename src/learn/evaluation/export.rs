//! Reports as CSV and JSON, for `save_report/2`.

use super::items::{Items, Kind};
use super::report::FIGURES;
use crate::learn::options::finite;
use crate::term::{Cell, Heap};
use crate::text::spreadsheet::Spreadsheet;

/// The names of the arguments of the items that have several.
const FIELDS: &[(&str, &[&str])] = &[
    ("class", &["class", "figures"]),
    ("confused", &["actual", "predicted", "examples"]),
    ("difference", &["better", "worse", "by", "p"]),
    ("learner", &["learner", "report"]),
    ("point", &["share", "examples", "score", "deviation"]),
    ("prediction", &["example", "actual", "predicted", "confidence"]),
];

/// The arguments that are the user's own terms, and are written as text.
const LABELS: &[&str] =
    &["class", "actual", "predicted", "better", "worse", "learner", "example", "learning_curve"];

/// No report nests deeper.
const DEEPEST: usize = 12;

/// A row for each learner, point or class. For `predictions(Report)`, a row for each example.
pub fn report_csv(heap: &Heap, thing: Cell) -> Option<Vec<u8>> {
    let mut sheet = Spreadsheet::new(b',');
    let report = Items { heap, list: thing };
    if let Some([inner]) = heap.match_compound(thing, "predictions") {
        let list = report.within(inner).get("predictions")?;
        let width = heap.args(heap.elements(list).next()?).len();
        sheet.add_row(["example", "actual", "predicted", "confidence"].into_iter().take(width));
        heap.elements(list)
            .for_each(|it| sheet.add_row(heap.args(it).iter().map(|&it| report.label(it))));
        return Some(sheet.into_bytes());
    }
    let rows = match report.kind()? {
        Kind::Classification => class_rows(report),
        Kind::Regression => vec![overall(report)],
        Kind::Comparison => {
            let contenders = report.contenders()?.into_iter();
            let rows = contenders.map(|it| {
                let beats: Vec<String> = it.beats.into_iter().map(|(name, _)| name).collect();
                let beats = ("beats".into(), beats.join("; "));
                [vec![("learner".into(), it.name)], overall(it.report), vec![beats]].concat()
            });
            rows.collect()
        }
        Kind::Curve => {
            let measure = report.measure();
            let cell = |(name, value): (&str, Cell)| (name.to_owned(), report.label(value));
            let row = |args: [Cell; 4]| {
                ["share", "examples", &measure, "deviation"]
                    .into_iter()
                    .zip(args)
                    .map(cell)
                    .collect()
            };
            report.all("point").map(row).collect()
        }
    };
    let mut headings: Vec<&String> = Vec::new();
    for (heading, _) in rows.first()?.iter().chain(rows.last()?) {
        if !headings.contains(&heading) {
            headings.push(heading);
        }
    }
    sheet.add_row(&headings);
    for row in &rows {
        let cells: rustc_hash::FxHashMap<_, _> =
            row.iter().map(|(heading, cell)| (heading, cell)).collect();
        sheet.add_row(
            headings.iter().map(|heading| cells.get(heading).map_or("", |it| it.as_str())),
        );
    }
    Some(sheet.into_bytes())
}

/// Cells under their headings.
type Row = Vec<(String, String)>;

fn cells(items: Items, keys: &[&str]) -> Row {
    keys.iter().filter_map(|&key| Some((key.to_owned(), items.label(items.get(key)?)))).collect()
}

fn overall(report: Items) -> Row {
    let keys = [
        &["accuracy", "r2", "rmse", "mae", "deviation", "auc"][..],
        &FIGURES,
        &["size", "examples"],
        if report.measure() == "balanced_accuracy" { &["balanced_accuracy"] } else { &[] },
    ];
    let scores = report.heap.elements(report.get("fold_scores").unwrap_or(Cell::NIL));
    let scores =
        (1..).zip(scores).map(|(fold, score)| (format!("fold {fold}"), report.label(score)));
    cells(report, &keys.concat()).into_iter().chain(scores).collect()
}

/// Each class with its row of the confusion matrix, and then the overall figures.
fn class_rows(report: Items) -> Vec<Row> {
    let (matrix, mut rows) = (report.matrix().unwrap_or_default(), Vec::new());
    for (at, [class, figures]) in report.all("class").enumerate() {
        let mut row = vec![("class".to_owned(), report.label(class))];
        row.extend(cells(report.within(figures), &[&FIGURES[..], &["examples"]].concat()));
        let counts = matrix.get(at).into_iter().flat_map(|(_, counts)| counts.iter().zip(&matrix));
        row.extend(counts.map(|(count, (other, _))| {
            (format!("predicted {}", report.label(*other)), count.to_string())
        }));
        rows.push(row);
    }
    rows.push([vec![("class".into(), "(overall)".into())], overall(report)].concat());
    rows
}

/// The whole report: `Name(Value)` is a member, and the items that repeat are gathered in arrays.
pub fn report_json(heap: &Heap, thing: Cell) -> Option<String> {
    let report = Items { heap, list: thing };
    if let Some([inner]) = heap.match_compound(thing, "predictions") {
        return Some(value(report, report.within(inner).get("predictions")?, 0) + "\n");
    }
    report.kind().map(|_| object(report, 0) + "\n")
}

fn object(items: Items, depth: usize) -> String {
    let (heap, mut members) = (items.heap, Vec::<(String, Vec<String>, bool)>::new());
    for item in heap.elements(items.list) {
        let Some(functor) = heap.functor(item) else { continue };
        let name = functor.name.to_string();
        let text = match *heap.args(item) {
            [only] => field(items, &name, only, depth),
            _ => value(items, item, depth + 1),
        };
        match members.iter_mut().find(|member| member.0 == name) {
            Some((_, texts, is_array)) => {
                texts.push(text);
                *is_array = true;
            }
            None => members.push((name, vec![text], functor.arity > 1)),
        }
    }
    let member = |(name, texts, is_array): &(String, Vec<String>, bool)| {
        let (open, close) = if *is_array { ("[", "]") } else { ("", "") };
        format!("{}: {open}{}{close}", string(name), texts.join(", "))
    };
    let members: Vec<String> = members.iter().map(member).collect();
    format!("{{{}}}", members.join(if depth == 0 { ",\n " } else { ", " }))
}

fn field(items: Items, name: &str, term: Cell, depth: usize) -> String {
    match name {
        "figures" | "report" if depth < DEEPEST => object(items.within(term), depth + 1),
        _ => value(items, term, if LABELS.contains(&name) { DEEPEST } else { depth + 1 }),
    }
}

fn value(items: Items, term: Cell, depth: usize) -> String {
    let heap = items.heap;
    if finite(heap, term).is_some() {
        return items.label(term);
    } else if depth >= DEEPEST {
        return string(&items.label(term));
    }
    let array = |parts: Vec<String>| format!("[{}]", parts.join(", "));
    if let Ok(list) = heap.expect_list(term) {
        return array(list.into_iter().map(|it| value(items, it, depth + 1)).collect());
    } else if let Some([key, rest]) = heap.match_compound(term, "-") {
        return array(vec![value(items, key, DEEPEST), value(items, rest, depth + 1)]);
    } else if let Some([list]) = heap.match_compound(term, "commonest") {
        return value(items, list, depth + 1);
    }
    let names =
        FIELDS.iter().find(|(name, _)| heap.functor(term).is_some_and(|it| it.name == *name));
    let Some((_, names)) = names else { return string(&items.label(term)) };
    let member =
        |(name, &arg): (&&str, &Cell)| format!("\"{name}\": {}", field(items, name, arg, depth));
    format!("{{{}}}", names.iter().zip(heap.args(term)).map(member).collect::<Vec<_>>().join(", "))
}

fn string(text: &str) -> String {
    let escaped = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if character.is_control() => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
