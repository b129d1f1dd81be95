//! A table held as columns of small integers.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::binning::Binning;
pub use super::column::{Column, MISSING, recode, tidy};
use super::schema::Schema;
use super::symbol::Symbol;
use crate::term::{Cell, Heap};

/// Gains, weights and scores that differ by less than this are tied.
pub const TOLERANCE: f64 = 1e-9;

/// A class with more numbers than this is a quantity.
pub const MOST_NUMERIC_LABELS: usize = 20;

/// A numeric class is stratified by this many ranges.
const NUMERIC_STRATA: usize = 10;

#[derive(Clone)]
pub struct Table {
    pub schema: Arc<Schema>,
    pub columns: Vec<Arc<Column>>,
    pub classes: Vec<u32>,
    /// One for each row, or none if they are all 1.
    pub weights: Vec<f64>,
    /// For each row of a subset, its place in the user's table.
    pub origins: Vec<u32>,
    /// How `discretize/2` made columns, so that evaluation can do it again in each fold.
    pub binnings: Vec<Binning>,
}

impl Table {
    pub fn new(mut schema: Schema, columns: Vec<Column>, classes: Vec<u32>) -> Table {
        schema.has_gaps = columns.iter().any(Column::has_gaps);
        let columns = columns.into_iter().map(Arc::new).collect();
        Table {
            schema: Arc::new(schema),
            columns,
            classes,
            weights: Vec::new(),
            origins: Vec::new(),
            binnings: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.classes.len()
    }

    pub fn class_count(&self) -> usize {
        self.schema.classes.len()
    }

    pub fn attributes(&self) -> std::ops::Range<usize> {
        0..self.columns.len()
    }

    pub fn is_numeric(&self, attribute: usize) -> bool {
        self.schema.attributes[attribute].is_numeric
    }

    /// How many codes an attribute has.
    pub fn arity(&self, attribute: usize) -> usize {
        self.schema.attributes[attribute].values.len() + self.columns[attribute].levels.len()
    }

    pub fn subset(&self, rows: &[usize]) -> Table {
        Table {
            schema: self.schema.clone(),
            columns: self.columns.iter().map(|column| Arc::new(column.subset(rows))).collect(),
            classes: rows.iter().map(|&row| self.classes[row]).collect(),
            weights: rows.iter().filter_map(|&row| self.weights.get(row).copied()).collect(),
            origins: rows.iter().map(|&row| self.number(row) as u32 - 1).collect(),
            binnings: Vec::new(),
        }
    }

    /// The number by which the user knows a row, which may be a copy or one of a subset.
    pub fn number(&self, row: usize) -> usize {
        self.origins.get(row).map_or(row, |&origin| origin as usize) + 1
    }

    pub fn without(&self, ignored: &[usize]) -> Table {
        let mut schema = self.schema.without_attributes();
        ignored.iter().for_each(|&at| _ = schema.unused.add(self.schema.name(at).clone()));
        let (mut columns, mut binnings) = (Vec::new(), Vec::new());
        for old in self.attributes().filter(|attribute| !ignored.contains(attribute)) {
            let attribute =
                schema.add(self.schema.name(old).clone(), self.schema.attributes[old].clone());
            columns.push(self.columns[old].clone());
            let binning = self.binnings.iter().find(|binning| binning.attribute == old);
            binnings.extend(binning.map(|binning| Binning { attribute, ..binning.clone() }));
        }
        schema.has_gaps = columns.iter().any(|column| column.has_gaps());
        Table { schema: Arc::new(schema), columns, binnings, ..self.clone() }
    }

    /// The number that each class is, if they all are numbers.
    fn class_numbers(&self) -> Option<Vec<f64>> {
        let scratch = &mut Heap::default();
        self.schema.classes.symbols().iter().map(|class| class.number(scratch)).collect()
    }

    /// Each row's class as a number.
    pub fn targets(&self) -> Option<Vec<f64>> {
        let numbers = self.class_numbers()?;
        Some(self.classes.iter().map(|&class| numbers[class as usize]).collect())
    }

    /// Whether the class is a quantity. Numbers are labels if they are few and whole, or only two.
    pub fn has_numeric_class(&self) -> bool {
        self.class_numbers().is_some_and(|numbers| {
            // Atoms such as `'1.10'` were kept apart by their spelling, as labels are.
            let is_atom =
                |it: &Symbol| matches!(it, Symbol::Word(word) if word.as_atom().is_some());
            let is_spelled = self.schema.classes.symbols().iter().any(is_atom);
            let has_fractions =
                !is_spelled && numbers.len() > 2 && numbers.iter().any(|it| it.fract() != 0.0);
            let are_many =
                numbers.len() > MOST_NUMERIC_LABELS || numbers.len() > self.len().max(10) / 2;
            self.schema.is_class_numeric.unwrap_or(has_fractions || are_many)
        })
    }

    /// The class of each row, or the range of it, by which folds are stratified.
    pub fn strata(&self) -> Vec<u32> {
        let are_many = self.class_count() > MOST_NUMERIC_LABELS && self.has_numeric_class();
        let Some(targets) = are_many.then(|| self.targets()).flatten() else {
            return self.classes.clone();
        };
        let mut sorted = targets.clone();
        sorted.sort_by(f64::total_cmp);
        let rank = |target: f64| sorted.partition_point(|&other| other < target);
        targets.into_iter().map(|it| (rank(it) * NUMERIC_STRATA / sorted.len()) as u32).collect()
    }

    pub fn object(&self, row: usize) -> Vec<f64> {
        self.columns.iter().map(|column| column.decode(column.codes[row])).collect()
    }

    pub fn all_rows(&self) -> FixedBitSet {
        let mut rows = FixedBitSet::with_capacity(self.len());
        rows.insert_range(..);
        rows
    }

    pub fn rows_of(&self, class: u32) -> FixedBitSet {
        rows_where(&self.classes, |other| other == class)
    }

    pub fn rows_outside(&self, class: u32) -> FixedBitSet {
        rows_where(&self.classes, |other| other != class)
    }

    /// The weight that each class has among `rows`.
    pub fn counts(&self, rows: impl IntoIterator<Item = usize>) -> Vec<f64> {
        let mut counts = vec![0.0; self.class_count()];
        rows.into_iter().for_each(|row| counts[self.classes[row] as usize] += self.weight(row));
        counts
    }

    /// The commonest class, leaving aside `except` if there is another.
    pub fn majority_except(&self, except: Option<u32>) -> u32 {
        let mut counts = self.counts(0..self.len());
        if let Some(class) = except {
            counts[class as usize] = -1.0;
        }
        majority(&counts)
    }

    /// `example(Class, [Attribute = Value, ...])`, with `?` for a missing value.
    pub fn example(&self, row: usize, heap: &mut Heap) -> Cell {
        let object = heap.list_of(self.columns.iter().enumerate(), |heap, (attribute, column)| {
            let value = column.value(heap, &self.schema.attributes[attribute], column.codes[row]);
            self.schema.pair(heap, attribute, value)
        });
        let class = self.schema.classes[self.classes[row]].to_term(heap);
        heap.compound("example", &[class, object])
    }

    pub fn examples(&self, heap: &mut Heap) -> crate::term::Result<Cell> {
        heap.reserve(self.len() * (5 + 6 * self.columns.len()))?;
        Ok(heap.list_of(0..self.len(), |heap, row| self.example(row, heap)))
    }
}

/// The positions of the codes that pass a test.
pub fn rows_where(codes: &[u32], test: impl Fn(u32) -> bool) -> FixedBitSet {
    let block = |codes: &[u32]| {
        codes.iter().rev().fold(0, |bits, &code| bits << 1 | usize::from(test(code)))
    };
    FixedBitSet::with_capacity_and_blocks(
        codes.len(),
        codes.chunks(usize::BITS as usize).map(block),
    )
}

/// The position of the largest count. A tie goes to the first.
pub fn majority(counts: &[f64]) -> u32 {
    let beats = |best: usize, other: usize| counts[other] > counts[best] + TOLERANCE;
    (0..counts.len()).fold(0, |best, other| if beats(best, other) { other } else { best }) as u32
}
