//! Columns that only name the rows. A learner would learn them by heart.

use super::data::{MISSING, Table};
use crate::learn::host::Host;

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
    const GLUED_TO_ID: &str = "account case client cust customer employee item order passenger \
                               patient person product record row sample student subject user";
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
        || last.strip_suffix("id").is_some_and(|noun| GLUED_TO_ID.split(' ').any(|it| it == noun))
}

impl Table {
    /// The attributes that learners leave out, unless they are asked to use them.
    pub fn identifiers(&self) -> Vec<usize> {
        let is_wanted = |at| self.schema.wanted.contains(&self.schema.name(at).unquoted());
        self.attributes().filter(|&at| self.is_identifier(at) && !is_wanted(at)).collect()
    }

    pub fn note_left_out(&self, host: &mut dyn Host, identifiers: &[usize]) {
        for name in identifiers.iter().map(|&at| self.schema.name(at)) {
            host.note(&format!(
                "{name} is an identifier, and is left out. use([{name}]) learns from it."
            ));
        }
    }

    /// Whether an attribute has distinct labels or integers, and is named as an identifier.
    fn is_identifier(&self, attribute: usize) -> bool {
        let column = &self.columns[attribute];
        if !is_identifier_name(&self.schema.name(attribute).unquoted())
            || (self.is_numeric(attribute) && !column.is_whole)
        {
            return false;
        }
        let mut codes = Vec::from_iter(column.codes.iter().filter(|&&code| code != MISSING));
        codes.sort_unstable();
        are_distinct(codes.chunk_by(|a, b| a == b).count(), codes.len())
    }
}
