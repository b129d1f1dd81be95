//! Finding each table's key, and each reference, from names and values together.

use super::names::{
    Likeness, are_alike, is_bare_key, is_key_name, is_own_key, likeness, names_a_row, tells_table,
};
use super::profile::Profile;
use super::{Database, Joins, Kind, Place};
use crate::learn::table::symbol::written;
use crate::term::Heap;
use crate::text::layout::counted;

/// A column that is named after a table refers to it if the table has this share of its values.
const SHARE_WITH_A_NAME: f64 = 0.5;
/// With no such name it takes this share.
const SHARE_WITHOUT_A_NAME: f64 = 0.9;
/// A key that has less than this share of the integers in its range is not matched by chance.
const SPARSE: f64 = 0.1;
/// Fewer different values than these say nothing without a name: of any key, and of a dense one.
const FEWEST_VALUES: usize = 3;
const FEWEST_DENSE_VALUES: usize = 15;
/// Values that span less of a key's range than chance would this seldom were not drawn from it.
const UNLIKELY: f64 = 0.001;

/// How strongly a column seems to refer to a key, the weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// Small integers that fill the key's range, as a quantity might too.
    Range,
    Values,
    Name(Likeness),
}

/// Why a unique column is taken for its table's key, the weakest reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Merit {
    /// `account_id` in `loans`.
    OtherId,
    /// `code`, or `loan_no`.
    OwnCode,
    First,
    /// `id`, or `loan_id`.
    OwnId,
}

impl Database {
    pub fn joins(&self) -> Joins {
        let keys = (0..self.tables.len()).map(|table| self.key(table)).collect();
        let mut joins = Joins { keys, ..Joins::default() };
        let mut open = Vec::new();
        for from in self.places() {
            match self.stated.iter().find(|stated| stated.0 == self.name(from)) {
                Some(&(_, to)) => {
                    joins.references.extend(to.and_then(|to| Some((from, self.find(to).ok()?))));
                }
                None if self.profile(from).values.is_empty() => {}
                None => open.push((from, self.readings(from, &joins.keys))),
            }
        }
        // A weak reading yields to a strong one between the same tables.
        open.sort_by_key(|(_, readings)| std::cmp::Reverse(readings.first().map(|best| best.0)));
        let mut unsettled = Vec::new();
        for (from, readings) in open {
            if !self.settle(from, readings, &mut joins) {
                unsettled.push(from);
            }
        }
        for &from in &unsettled {
            self.join_by_shared_name(from, &unsettled, &mut joins);
        }
        unsettled.retain(|&from| !joins.is_joined(from));
        joins
            .doubts
            .extend(unsettled.into_iter().filter_map(|from| self.misfit(from, &joins.keys)));
        joins.references.sort_by_key(|(from, _)| (from.table, from.column));
        for &(from, to) in &joins.references {
            if self.profile(to).is_unique {
                joins.keys[to.table].get_or_insert(to.column);
            }
            joins.doubts.extend(self.dangling(from, to));
        }
        joins
    }

    fn places(&self) -> impl Iterator<Item = Place> {
        (0..self.tables.len()).flat_map(|table| self.columns(table))
    }

    fn columns(&self, table: usize) -> impl DoubleEndedIterator<Item = Place> + use<> {
        (0..self.tables[table].profiles.len()).map(move |column| Place { table, column })
    }

    fn profile(&self, place: Place) -> &Profile {
        &self.tables[place.table].profiles[place.column]
    }

    fn likeness(&self, from: Place, table: usize, key: Option<usize>) -> Likeness {
        let layout = &self.tables[table].layout;
        let key = key.map(|key| layout.columns[key].0.text());
        likeness(&self.name(from).column.text(), &layout.name.text(), key.as_deref())
    }

    /// A unique column that is named as the table's key; or else the first column, if it is unique
    /// and could be no measurement.
    fn key(&self, table: usize) -> Option<usize> {
        let merit = |place: Place| {
            let (profile, name) = (self.profile(place), self.name(place).column.text());
            let is_own = is_own_key(&name, &self.name(place).table.text());
            let is_number = self.tables[table].layout.columns[place.column].1 == Kind::Number;
            let names_rows =
                is_own || is_key_name(&name) || !is_number || profile.density() > SPARSE;
            if !profile.is_unique || profile.values.is_empty() {
                None
            } else if is_own && is_key_name(&name) {
                Some(Merit::OwnId)
            } else if place.column == 0 && names_rows {
                Some(Merit::First)
            } else if is_own {
                Some(Merit::OwnCode)
            } else {
                is_key_name(&name).then_some(Merit::OtherId)
            }
        };
        let merits =
            self.columns(table).rev().filter_map(|place| Some((merit(place)?, place.column)));
        merits.max_by_key(|&(merit, _)| merit).map(|(_, column)| column)
    }

    /// The unique column of a table that has most of a column's values. Its key wins a tie.
    pub(super) fn likeliest_key(&self, from: Place, table: usize) -> Option<usize> {
        let key = self.key(table);
        let unique =
            self.columns(table).rev().filter(|&to| to != from && self.profile(to).is_unique);
        let merit =
            |to: Place| (self.profile(from).share_in(self.profile(to)), Some(to.column) == key);
        let best =
            unique.max_by(|&a, &b| merit(a).partial_cmp(&merit(b)).expect("shares are finite"));
        best.map(|to| to.column)
    }

    /// The keys that a column may refer to, the likeliest first.
    fn readings(&self, from: Place, keys: &[Option<usize>]) -> Vec<(Evidence, Place)> {
        let reading = |table: usize| {
            let to = Place { table, column: self.likeliest_key(from, table)? };
            Some((self.evidence(from, to, keys)?, to))
        };
        let mut readings = Vec::from_iter((0..self.tables.len()).filter_map(reading));
        readings.sort_by_key(|&(evidence, _)| std::cmp::Reverse(evidence));
        readings
    }

    fn evidence(&self, from: Place, to: Place, keys: &[Option<usize>]) -> Option<Evidence> {
        let (own, other) = (self.profile(from), self.profile(to));
        let (share, is_own_key) = (own.share_in(other), keys[from.table] == Some(from.column));
        let is_key = keys[to.table].map_or(to.column == 0, |key| key == to.column);
        let is_named_as_key = is_key_name(&self.name(to).column.text());
        let name = self.likeness(from, to.table, (is_key || is_named_as_key).then_some(to.column));
        let is_dense = other.density() >= SPARSE;
        if is_own_key && (from.table == to.table || name < self.likeness(from, from.table, None)) {
            return None;
        }
        let is_drawn = !is_dense || own.chance_of_span(other) > UNLIKELY;
        // A column `orders` may as well count orders, and `num_orders` does.
        let is_sure = is_key_name(&self.name(from).column.text())
            || (name == Likeness::Exact && share == 1.0);
        if name > Likeness::AnyKey && (is_sure || is_drawn) {
            let least =
                if name > Likeness::Abbreviated { SHARE_WITH_A_NAME } else { SHARE_WITHOUT_A_NAME };
            return (share >= least).then_some(Evidence::Name(name));
        }
        if !is_key || share < SHARE_WITHOUT_A_NAME || own.values.len() < FEWEST_VALUES {
            None
        } else if !is_dense {
            Some(Evidence::Values)
        } else if is_own_key || !is_drawn {
            None
        } else if name == Likeness::AnyKey {
            let least = FEWEST_DENSE_VALUES.min(other.values.len() / 2);
            (own.values.len() >= least && !self.has_type_column(from)).then_some(Evidence::Range)
        } else {
            let fills = share == 1.0 && own.values.len() >= FEWEST_DENSE_VALUES;
            (fills && from.table != to.table).then_some(Evidence::Range)
        }
    }

    /// Whether another column says which table each value is of, as `owner_type` does for
    /// `owner_id`.
    fn has_type_column(&self, from: Place) -> bool {
        let name = self.name(from).column.text();
        self.columns(from.table).any(|other| tells_table(&self.name(other).column.text(), &name))
    }

    /// Takes the one best reading, or names the rivals. Says whether there was any.
    fn settle(&self, from: Place, mut readings: Vec<(Evidence, Place)>, joins: &mut Joins) -> bool {
        let links = |a: usize, b: usize| {
            let mut references = joins.references.iter();
            references.any(|(from, to)| [[a, b], [b, a]].contains(&[from.table, to.table]))
        };
        readings.retain(|&(evidence, to)| {
            root(&joins.references, to) != from
                && (evidence != Evidence::Range || !links(from.table, to.table))
        });
        let Some(&(best, first)) = readings.first() else { return false };
        readings.retain(|&(evidence, _)| evidence == best);
        // Of the keys of tables that go one to one, any will do, and the largest has every value.
        let is_same_key = |to: Place| {
            let [name, other] = [to, first].map(|key| self.name(key).column.text());
            let are_namesakes = are_alike(&name, &other) && !is_bare_key(&name);
            root(&joins.references, to) == root(&joins.references, first)
                || (are_namesakes && best != Evidence::Range)
        };
        if readings.iter().all(|&(_, to)| is_same_key(to)) {
            let keys = readings.iter().rev().map(|&(_, to)| to);
            let largest = keys.max_by_key(|&to| self.profile(to).values.len()).unwrap_or(first);
            joins.references.push((from, largest));
        } else {
            let rivals = Vec::from_iter(readings.iter().map(|&(_, to)| self.text(to)));
            let from = self.text(from);
            joins.doubts.push(format!(
                "{from} may refer to {}, so it is not joined. Say which, as in \
                 reference({from}, {}).",
                rivals.join(" or to "),
                rivals[0]
            ));
        }
        true
    }

    /// Columns such as `account_id` join even where there is no table of accounts.
    fn join_by_shared_name(&self, from: Place, others: &[Place], joins: &mut Joins) {
        let (name, own) = (self.name(from).column.text(), self.profile(from));
        let is_partner = |&&to: &&Place| {
            let other = self.profile(to);
            to.table < from.table
                && are_alike(&name, &self.name(to).column.text())
                && own.share_in(other).max(other.share_in(own)) >= SHARE_WITH_A_NAME
        };
        if is_key_name(&name) && !is_bare_key(&name) && !joins.is_joined(from) {
            joins.references.extend(others.iter().find(is_partner).map(|&to| (from, to)));
        }
    }

    /// Why a column that is named as a reference is not taken for one.
    fn misfit(&self, from: Place, keys: &[Option<usize>]) -> Option<String> {
        if keys[from.table] == Some(from.column) || !names_a_row(&self.name(from).column.text()) {
            return None;
        }
        let keyed = (0..keys.len()).filter_map(|table| Some(Place { table, column: keys[table]? }));
        let mut keyed = Vec::from_iter(keyed);
        keyed.sort_by_key(|&key| self.profile(key).values.len());
        let (name, own) = (self.text(from), self.profile(from));
        let is_namesake = |to: &&Place| {
            to.table != from.table
                && self.likeness(from, to.table, Some(to.column)) >= Likeness::Partial
        };
        if let Some(&to) = keyed.iter().find(is_namesake) {
            let dangling = self.dangling(from, to)?;
            return Some(format!(
                "{dangling} So they are not joined, unless you say reference({name}, {}).",
                self.text(to)
            ));
        }
        let holders = keyed.iter().filter(|&&to| own.share_in(self.profile(to)) == 1.0);
        let holders = Vec::from_iter(holders.map(|&to| self.text(to)));
        let first = holders.first().filter(|_| !is_bare_key(&self.name(from).column.text()))?;
        Some(format!(
            "{name} is named as a reference, and is not joined. If it refers to {}, say so, as in \
             reference({name}, {first}).",
            holders.join(" or to ")
        ))
    }

    /// Tells of the values of a reference that the key lacks.
    fn dangling(&self, from: Place, to: Place) -> Option<String> {
        let (own, keys) = (self.profile(from), self.profile(to));
        let absent = Vec::from_iter(own.values.difference(&keys.values));
        let heap = &Heap::default();
        let example = absent.iter().map(|&&key| written(heap, key)).min()?;
        (keys.is_unique || absent.len() == own.values.len()).then(|| {
            format!(
                "{} lacks {} of the {} of {}, such as {example}.",
                self.text(to),
                absent.len(),
                counted(own.values.len(), "value"),
                self.text(from)
            )
        })
    }
}

/// The column at the end of a chain of references. In a circle it is the same for all.
pub(super) fn root(references: &[(Place, Place)], start: Place) -> Place {
    let next =
        |&place: &Place| references.iter().find(|(from, _)| *from == place).map(|&(_, to)| to);
    let chain =
        Vec::from_iter(std::iter::successors(Some(start), next).take(2 * references.len() + 1));
    let end = chain.iter().copied().skip(references.len().min(chain.len() - 1));
    end.min_by_key(|place| (place.table, place.column)).unwrap_or(start)
}
