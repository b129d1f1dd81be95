//! Warnings about columns that load well, but would mislead a learner.

use super::numbers::is_number;
use super::sheet::Sheet;
use super::{Reading, quoted};
use crate::learn::table::data::{MOST_NUMERIC_LABELS, Table};
use crate::learn::table::identifiers::{FEWEST_ROWS, are_distinct, is_identifier_name};

impl Reading<'_> {
    /// For a nominal column with this many values.
    pub(super) fn check_identifier(&mut self, sheet: &Sheet, at: usize, values: usize) {
        let (column, rows) = (&sheet.columns[at], sheet.lines.len());
        let is_unit = |it: char| "%$€£¥()".contains(it) || it.is_whitespace();
        // A word is a unit only if the values share it: `5 kg` and `7 kg`, but not `1st` and `2nd`.
        let last = column.texts().last().filter(|_| values >= FEWEST_ROWS).unwrap_or_default();
        let word = &last[last.trim_end_matches(char::is_alphabetic).len()..];
        let has_unit = |text: &&str| {
            !is_number(text) && is_number(&text.trim_end_matches(word).replace(is_unit, ""))
        };
        let with_units: Vec<&str> = column.texts().filter(has_unit).collect();
        if 2 * with_units.len() > values {
            let [text, name] = [with_units[0], &column.name].map(quoted);
            self.warn(sheet.lines[0], format!(
                "{name} is read as labels, because {text} is not a plain number. Take the units \
                 off its numbers, or say nominal([{name}])."
            ));
        } else if are_distinct(values, rows) {
            self.warn_of_identifier(sheet, at, &format!("it has {values} values in {rows} rows"));
        }
    }

    /// For a numeric column, whose texts are these `numbers`.
    pub(super) fn check_row_numbers(&mut self, sheet: &Sheet, at: usize, numbers: &[f64]) {
        let number = |&code: &u32| numbers.get(code as usize).copied().unwrap_or(f64::NAN);
        let codes = &sheet.columns[at].codes;
        if codes.len() >= FEWEST_ROWS
            && codes.windows(2).all(|it| number(&it[0]) + 1.0 == number(&it[1]))
        {
            self.warn_of_identifier(sheet, at, "it counts the rows");
        }
    }

    /// For a numeric column. Codes such as `007` and `7` may differ, though their numbers do not.
    pub(super) fn check_leading_zeros(&mut self, sheet: &Sheet, at: usize) {
        let column = &sheet.columns[at];
        let twins = column.texts().enumerate().find_map(|(code, text)| {
            let plain = text.strip_prefix('0')?.trim_start_matches('0');
            let is_code = plain.starts_with(|it: char| it.is_ascii_digit());
            (is_code && column.code(plain).is_some()).then_some((code, text, plain))
        });
        if let Some((code, text, plain)) = twins.filter(|_| !self.is_relation) {
            let name = quoted(&column.name);
            self.warn(
                sheet.line_of(column, code),
                format!(
                    "{text} and {plain} are one number in {name}. If they are different codes, say \
                 nominal([{name}])."
                ),
            );
        }
    }

    fn warn_of_identifier(&mut self, sheet: &Sheet, at: usize, evidence: &str) {
        // The learners leave a column of such a name out, and say so.
        if self.is_relation || is_identifier_name(&sheet.columns[at].name) {
            return;
        }
        let name = quoted(&sheet.columns[at].name);
        self.warn(sheet.header_line, format!(
            "{name} looks like an identifier: {evidence}. A learner would learn it by heart, so \
             leave it out with ignore([{name}])."
        ));
    }

    /// `is_nominal` if the user has said that its values are labels.
    pub(super) fn check_class(
        &mut self,
        sheet: &Sheet,
        at: usize,
        table: &Table,
        is_nominal: bool,
    ) {
        let (column, rows, classes) = (&sheet.columns[at], table.len(), table.class_count());
        let name = quoted(&column.name);
        let start = format!("the class, {name},");
        let count = format!("it has {classes} values in {rows} rows");
        let (numbers, words): (Vec<_>, Vec<_>) =
            column.used_texts().into_iter().partition(|(_, text)| is_number(text));
        let cause = if classes == 1 && rows > 1 {
            let value = &table.schema.classes[0];
            format!(
                "{start} is {value} in every row, so there is nothing to learn. Choose another \
                 column with class(Name)."
            )
        } else if table.has_numeric_class() {
            return self.notes.push(format!(
                "The class, {name}, is numeric: m5 predicts numbers, and so do forest and knn. \
                 nominal([{name}]) makes them labels."
            ));
        } else if let Some((_, word)) =
            words.first().filter(|_| !is_nominal && numbers.len() > MOST_NUMERIC_LABELS)
        {
            format!(
                "{start} is read as labels, because {0} stands among its numbers. If that means \
                 no value, say missing([{0}]).",
                quoted(word)
            )
        } else if rows >= FEWEST_ROWS && 2 * classes > rows && !is_nominal {
            format!(
                "{start} looks like an identifier: {count}. Choose another column with \
                 class(Name), or say nominal([{name}])."
            )
        } else {
            return;
        };
        self.warn(sheet.header_line, cause);
    }
}
