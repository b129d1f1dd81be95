//! Headings that a later file spells in another letter case, or with other spacing.

use super::sheet::Sheet;
use super::values::folded;
use super::{Reading, quoted, shares_attribute};
use crate::learn::table::schema::Schema;
use crate::learn::table::symbol::Symbol;

/// What the spellings of one heading have in common.
pub fn plain(heading: &str) -> String {
    folded(heading).replace(|it: char| it.is_whitespace() || it == '_', "")
}

impl Reading<'_> {
    /// Gives a column the name that it has in `like`, where no other column or name is a rival.
    pub(super) fn match_headings(&mut self, sheet: &mut Sheet, like: &Schema) {
        let known = like.names().iter().chain(like.unused.symbols()).map(Symbol::unquoted);
        let known = Vec::from_iter(known.chain(like.format.class.clone()));
        let is_strange = |at: &usize| !known.contains(&sheet.columns[*at].name);
        let strange = (0..sheet.columns.len()).filter(is_strange);
        let strange = Vec::from_iter(strange.map(|at| (at, plain(&sheet.columns[at].name))));
        if strange.is_empty() {
            return;
        }
        let renamed = like.format.names.iter().filter(|(heading, _)| !heading.is_empty());
        let spellings = known.iter().map(|it| (it, it)).chain(renamed.map(|(a, b)| (a, b)));
        let absent = spellings.filter(|(_, name)| sheet.find(name).is_none());
        let absent = Vec::from_iter(absent.map(|(spelling, name)| (plain(spelling), name)));
        let mut matches = Vec::new();
        for (at, key) in &strange {
            let mut names = absent.iter().filter(|it| it.0 == *key).map(|it| it.1);
            if let Some(name) = names.next()
                && names.all(|other| other == name)
                && strange.iter().filter(|it| it.1 == *key).count() == 1
            {
                matches.push((*at, name));
            }
        }
        let is_attribute = |name: &String| known[..like.names().len()].contains(name);
        if !shares_attribute(sheet, like) && !matches.iter().any(|it| is_attribute(it.1)) {
            return;
        }
        let mut told = Vec::new();
        for (at, name) in matches {
            let heading = std::mem::replace(&mut sheet.columns[at].name, name.clone());
            told.push(format!("{} as {}", quoted(&heading), quoted(name)));
            sheet.columns[at].alias = Some(heading);
        }
        if !told.is_empty() {
            self.notes.push(format!("{}: reading {}.", self.file, told.join(", ")));
        }
    }
}
