//! Reports as `show/1` prints them.

use super::comparison::SIGNIFICANCE;
use super::items::{Contender, Items, Kind};
use super::report::FIGURES;
use crate::term::{Cell, Heap};
use crate::text::layout::{Table, aligned, brief, percent, rounded};

/// With more classes, only the largest classes and the commonest confusions are printed.
const MOST_CLASSES: usize = 40;
const SUMMARY_ROWS: usize = 10;

type Rows = Vec<Vec<String>>;

pub struct ReportTables {
    pub tables: Vec<Table>,
    /// What is said under them.
    pub remark: String,
}

impl ReportTables {
    pub fn to_text(&self) -> String {
        let tables = self.tables.iter().map(|table| aligned(&table.rows, table.left_columns));
        let remark = (!self.remark.is_empty()).then(|| self.remark.clone());
        tables.chain(remark).collect::<Vec<_>>().join("\n")
    }
}

/// `None` if the term is not a report.
pub fn report_tables(heap: &Heap, list: Cell) -> Option<ReportTables> {
    let report = Items { heap, list };
    let tables = match report.kind()? {
        Kind::Classification => vec![summary(report), classes(report)?, confusion(report)?],
        Kind::Regression => vec![summary(report)],
        Kind::Comparison => return comparison(report),
        Kind::Curve => vec![curve(report)?],
    };
    Some(ReportTables { tables, remark: String::new() })
}

fn headed(rows: Rows, left_columns: usize) -> Table {
    Table { rows, has_headings: true, left_columns }
}

fn row<const N: usize>(cells: [&str; N]) -> Vec<String> {
    cells.map(String::from).to_vec()
}

/// The heading of a figure, and its value as text.
pub fn figure(key: &str, value: f64) -> [String; 2] {
    let (heading, value) = match key {
        "accuracy" => ("Accuracy", percent(value)),
        "balanced_accuracy" => ("Balanced accuracy", percent(value)),
        "f_measure" => ("F-measure", percent(value)),
        "auc" => ("AUC", format!("{value:.3}")),
        "r2" => ("R²", format!("{value:.3}")),
        "rmse" => ("RMSE", brief(value)),
        "mae" => ("MAE", brief(value)),
        _ => ("Size", rounded(value, 1)),
    };
    [heading.into(), value]
}

/// The figures that a report has, with the folds' deviation after its score.
fn figures(report: Items) -> Vec<[String; 2]> {
    let (mut figures, measure) = (Vec::new(), report.measure());
    let mut keys = vec!["accuracy", "auc", "r2", "rmse", "mae", "size"];
    if !keys.contains(&measure.as_str()) {
        keys.insert(0, &measure);
    }
    for key in keys {
        figures.extend(report.number(key).map(|value| figure(key, value)));
        if let Some(deviation) = report.number("deviation").filter(|_| key == measure) {
            let [_, deviation] = figure(key, deviation);
            figures.push(["Deviation".into(), deviation]);
        }
    }
    figures
}

fn summary(report: Items) -> Table {
    let rows = figures(report).into_iter().map(Vec::from).collect();
    Table { rows, has_headings: false, left_columns: 2 }
}

fn classes(report: Items) -> Option<Table> {
    let line = |label: String, items: Items| {
        let figures = FIGURES.iter().map(|key| items.number(key).map(percent));
        let examples = items.number("examples").map(|count| count.to_string());
        [Some(label)].into_iter().chain(figures).chain([examples]).collect::<Option<Vec<_>>>()
    };
    let mut classes: Vec<[Cell; 2]> = report.all("class").collect();
    let count = classes.len();
    if count > MOST_CLASSES {
        let examples = |items: Cell| report.within(items).number("examples").unwrap_or(0.0);
        classes.sort_by_cached_key(|&[_, items]| -examples(items) as i64);
        classes.truncate(SUMMARY_ROWS);
    }
    let mut rows = vec![row(["Class", "Precision", "Recall", "F-measure", "Examples"])];
    for &[class, items] in &classes {
        rows.push(line(report.name(class), report.within(items))?);
    }
    if count > classes.len() {
        rows.push(vec![format!("({} smaller classes)", count - classes.len())]);
    }
    rows.push(line("Overall".to_string(), report)?);
    Some(headed(rows, 1))
}

fn confusion(report: Items) -> Option<Table> {
    let Some(matrix) = report.matrix().filter(|matrix| matrix.len() <= MOST_CLASSES) else {
        let mut rows = vec![row(["Actual", "Most often taken for", "Examples"])];
        for (actual, predicted, count) in report.confusions()?.into_iter().take(SUMMARY_ROWS) {
            rows.push(vec![report.name(actual), report.name(predicted), count.to_string()]);
        }
        return Some(headed(rows, 2));
    };
    let names: Vec<String> = matrix.iter().map(|&(class, _)| report.name(class)).collect();
    // Long names would make the matrix too wide for a terminal, so its columns get numbers.
    let numbered = names.iter().map(|name| name.len() + 2).sum::<usize>() > 60;
    let mut rows = vec![row(["Actual \\ predicted"])];
    for (number, (name, (_, counts))) in (1..).zip(names.into_iter().zip(matrix)) {
        rows[0].push(if numbered { format!("{number}") } else { name.clone() });
        let label = if numbered { format!("{number:>2} {name}") } else { name };
        rows.push([label].into_iter().chain(counts.iter().map(f64::to_string)).collect());
    }
    Some(headed(rows, 1))
}

fn comparison(report: Items) -> Option<ReportTables> {
    let contenders = report.contenders()?;
    let best = &contenders[0];
    let headings = figures(best.report).into_iter().map(|[heading, _]| heading);
    let mut rows: Rows = vec![["Learner".to_string()].into_iter().chain(headings).collect()];
    for contender in &contenders {
        let mark = if best.is_better_than(contender) { "*" } else { "" };
        let values = figures(contender.report).into_iter().map(|[_, value]| value);
        rows.push(
            [contender.name.clone()].into_iter().chain(values).chain([mark.into()]).collect(),
        );
    }
    let test = format!("by a corrected paired t-test, at p < {SIGNIFICANCE}");
    let wins = |Contender { name, beats, .. }: &Contender| {
        let beaten = |(other, p): &(String, f64)| match p {
            ..0.001 => format!("{other} (p < 0.001)"),
            _ => format!("{other} (p = {p:.3})"),
        };
        format!("  {name} beats {}\n", beats.iter().map(beaten).collect::<Vec<_>>().join(", "))
    };
    let wins: String = contenders.iter().filter(|it| !it.beats.is_empty()).map(wins).collect();
    let remark = if wins.is_empty() {
        format!("No difference is significant {test}.\n")
    } else {
        format!("* marks what is worse than the best {test}.\n{wins}")
    };
    Some(ReportTables { tables: vec![headed(rows, 1)], remark })
}

fn curve(report: Items) -> Option<Table> {
    let measure = report.measure();
    let [heading, _] = figure(&measure, 0.0);
    let mut rows = vec![row(["Share", "Examples", &heading, "Deviation"])];
    for point in report.points()? {
        let [[_, score], [_, deviation]] =
            [point.score, point.deviation].map(|it| figure(&measure, it));
        let share = format!("{:.0}%", 100.0 * point.share);
        rows.push(vec![share, point.examples.to_string(), score, deviation]);
    }
    Some(headed(rows, 0))
}
