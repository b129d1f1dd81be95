//! What the values of a table's columns show about its keys.

use rustc_hash::FxHashSet;

use super::{Kind, Layout};
use crate::learn::table::data::Column;
use crate::learn::table::file::Relation;
use crate::learn::table::identifiers::are_distinct;
use crate::learn::table::schema::Attribute;
use crate::learn::table::symbol::{Symbol, written};
use crate::syntax::parse_number;
use crate::term::{Atom, Cell, Heap, Result};

const MOST_LABELS: usize = 200;

pub struct Table {
    pub layout: Layout,
    pub profiles: Vec<Profile>,
}

#[derive(Default)]
pub struct Profile {
    /// Its different values as keys. Fractions and dates are not kept.
    pub values: FxHashSet<Cell>,
    /// The least and the greatest, if all are integers.
    pub range: Option<[i64; 2]>,
    /// Whether each row has a value, and no two the same.
    pub is_unique: bool,
    /// Whether some cell differs from its spelling as a key.
    pub has_other_spellings: bool,
}

/// A cell as a key: an atom of digits is its integer, so `'007'` and `7` are one key.
pub fn as_key(heap: &mut Heap, cell: Cell) -> Cell {
    let digits = cell.as_atom().map(Atom::text);
    let digits = digits.filter(|text| text.bytes().all(|byte| byte.is_ascii_digit()));
    digits.and_then(|text| parse_number(&text, false)).map_or(cell, |number| heap.number(&number))
}

impl Table {
    pub fn new(name: Atom, relation: &Relation) -> Result<Table> {
        let (mut columns, mut labels, mut profiles) = (Vec::new(), Vec::new(), Vec::new());
        for (name, attribute, column) in &relation.columns {
            let is_number = |symbol: &Symbol| {
                let heap = &mut Heap::default();
                let term = symbol.to_term(heap);
                heap.as_number(term).is_some()
            };
            let kind = match attribute.is_numeric {
                true if relation.format.date_pattern(&name.text()).is_some() => Kind::Date,
                true => Kind::Number,
                false if attribute.values.symbols().first().is_some_and(is_number) => Kind::Code,
                false => Kind::Text,
            };
            columns.push((*name, kind));
            // Names and other texts that hardly repeat do not belong in a model.
            let count = attribute.values.len();
            let are_few = count <= MOST_LABELS && !are_distinct(count, relation.rows);
            let texts = attribute.values.symbols().iter().filter(|_| are_few);
            labels.push(
                texts.filter_map(|text| text.to_term(&mut Heap::default()).as_atom()).collect(),
            );
            profiles.push(Profile::new(attribute, column, kind)?);
        }
        Ok(Table {
            layout: Layout { name, columns, labels, format: relation.format.clone() },
            profiles,
        })
    }
}

impl Profile {
    fn new(attribute: &Attribute, column: &Column, kind: Kind) -> Result<Profile> {
        let (mut profile, heap) = (Profile::default(), &mut Heap::default());
        let mut different = attribute.values.len() + column.levels.len();
        if kind != Kind::Date && (column.is_whole || !attribute.is_numeric) {
            let start = heap.mark();
            for code in 0..different as u32 {
                let cell = column.value(heap, attribute, code);
                let key = as_key(heap, cell);
                profile.has_other_spellings |= key != cell;
                // A long integer lies on the heap, so its text stands for it.
                let is_long = key.is_pointer();
                profile.values.insert(match is_long {
                    true => Atom::try_new(&written(heap, key))?.into(),
                    false => key,
                });
                heap.release(start);
            }
            different = profile.values.len();
        }
        let integers: Option<Vec<i64>> = profile.values.iter().map(|key| key.as_int()).collect();
        profile.range = integers.and_then(|all| Some([*all.iter().min()?, *all.iter().max()?]));
        profile.is_unique = different == column.codes.len() && different > 0 && !column.has_gaps();
        Ok(profile)
    }

    /// The share of its different values that `other` has.
    pub fn share_in(&self, other: &Profile) -> f64 {
        self.values.intersection(&other.values).count() as f64 / self.values.len().max(1) as f64
    }

    /// The share of the integers in its range that it has. Any text is as good as unguessable.
    pub fn density(&self) -> f64 {
        self.range.map_or(0.0, |[low, high]| self.values.len() as f64 / ((high - low) as f64 + 1.0))
    }

    /// The chance that so many values, drawn at random from `keys`, span no more than these do.
    pub fn chance_of_span(&self, keys: &Profile) -> f64 {
        let Some([low, high]) = self.range else { return 1.0 };
        let is_spanned = |key: &&Cell| key.as_int().is_some_and(|key| (low..=high).contains(&key));
        let share = keys.values.iter().filter(is_spanned).count() as f64 / keys.values.len() as f64;
        let draws = self.values.len() as f64;
        draws * share.powf(draws - 1.0) - (draws - 1.0) * share.powf(draws)
    }
}
