//! Columns that only name the rows. A learner would learn them by heart.

use super::data::{MISSING, Table};

/// In a shorter table, a column may well have no value twice.
pub const FEWEST_ROWS: usize = 6;

/// Whether hardly any of the cells repeats another.
pub fn are_distinct(values: usize, cells: usize) -> bool {
    cells >= FEWEST_ROWS && 20 * values >= 19 * cells
}

/// As `id`, `patient_id`, `PassengerId`, `userid` and `Order No.` are.
pub fn is_identifier_name(name: &str) -> bool {
    const ANYWHERE: &[&str] = &["id", "identifier", "uid", "uuid", "guid", "pid"];
    const AT_THE_END: &[&str] = &["key", "no", "nr", "ref", "serial", "idx"];
    const AFTER_A_NOUN: &[&str] = &["number", "num", "code"];
    const GLUED_TO_ID: &[&str] = &[
        "account",
        "case",
        "client",
        "cust",
        "customer",
        "employee",
        "item",
        "order",
        "passenger",
        "patient",
        "person",
        "product",
        "record",
        "row",
        "sample",
        "student",
        "subject",
        "user",
    ];
    let (mut spaced, mut previous) = (String::new(), ' ');
    for character in name.chars() {
        if character.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(character.to_lowercase());
        previous = character;
    }
    let words =
        Vec::from_iter(spaced.split(|it: char| !it.is_alphabetic()).filter(|it| !it.is_empty()));
    let Some((last, before)) = words.split_last() else { return name == "#" };
    words.iter().any(|word| ANYWHERE.contains(word))
        || AT_THE_END.contains(last)
        || if before.is_empty() { &["index", "row"] } else { AFTER_A_NOUN }.contains(last)
        || last.strip_suffix("id").is_some_and(|noun| GLUED_TO_ID.contains(&noun))
}

impl Table {
    /// Whether an attribute has distinct labels or integers, and is named as an identifier.
    pub fn is_identifier(&self, attribute: usize) -> bool {
        let column = &self.columns[attribute];
        is_identifier_name(&self.schema.name(attribute).unquoted())
            && (column.is_whole || !self.is_numeric(attribute))
            && {
                let mut codes = Vec::from_iter(column.codes.iter().filter(|&&it| it != MISSING));
                codes.sort_unstable();
                are_distinct(codes.chunk_by(|a, b| a == b).count(), codes.len())
            }
    }
}
