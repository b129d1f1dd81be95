//! Types of arguments: declared in modes, or inferred from the constants that positions share.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::learn::relational::proof::Value;
use crate::term::{Functor, Record};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(usize);

impl Type {
    /// The type of a position of which nothing is known.
    pub const ANY: Type = Type(usize::MAX);

    pub fn is_inferred(self) -> bool {
        self.0 >= FIRST_INFERRED
    }

    pub fn number(self) -> u64 {
        self.0 as u64
    }

    pub fn fits(self, other: Type) -> bool {
        self == other || self == Type::ANY || other == Type::ANY
    }
}

/// Named types are numbered below this.
const FIRST_INFERRED: usize = 1 << 24;

/// An argument of a predicate.
pub type Position = (Functor, usize);

#[derive(Default)]
pub struct Types {
    names: FxHashMap<Record, Type>,
    /// What has been seen at each position, without repeats.
    seen: Vec<(Position, Vec<Value>)>,
    declared: FxHashMap<Position, Type>,
    inferred: FxHashMap<Position, Type>,
}

impl Types {
    pub fn named(&mut self, name: &Record) -> Type {
        if name.cells()[0].is_var() {
            return Type::ANY;
        }
        let next = Type(self.names.len());
        *self.names.entry(name.clone()).or_insert(next)
    }

    /// The type that has been given this name.
    pub fn find(&self, name: &Record) -> Type {
        self.names.get(name).copied().unwrap_or(Type::ANY)
    }

    /// The names alone.
    pub fn names(&self) -> Types {
        Types { names: self.names.clone(), ..Types::default() }
    }

    pub fn name_of(&self, kind: Type) -> Option<&Record> {
        self.names.iter().find(|entry| *entry.1 == kind).map(|entry| entry.0)
    }

    pub fn declare(&mut self, position: Position, kind: Type) {
        self.declared.entry(position).or_insert(kind);
    }

    pub fn observe(&mut self, position: Position, values: impl Iterator<Item = Value>) {
        let mut distinct = FxHashSet::default();
        let values: Vec<Value> = values.filter(|&value| distinct.insert(value)).collect();
        if !values.is_empty() {
            self.seen.push((position, values));
        }
    }

    /// Gives one type to the undeclared positions that are linked by shared constants: that of a
    /// declared position among them, if there is one.
    pub fn infer(&mut self) {
        let mut parents: Vec<usize> = (0..self.seen.len()).collect();
        let root = |parents: &[usize], start: usize| {
            std::iter::successors(Some(start), |&at| Some(parents[at]).filter(|&up| up != at))
                .last()
                .unwrap_or(start)
        };
        let mut first_seen = FxHashMap::default();
        for (index, (_, values)) in self.seen.iter().enumerate() {
            for &value in values {
                let (a, b) = (
                    root(&parents, index),
                    root(&parents, *first_seen.entry(value).or_insert(index)),
                );
                parents[a.max(b)] = a.min(b);
            }
        }
        for (index, &(position, _)) in self.seen.iter().enumerate() {
            let group = root(&parents, index);
            let mut linked = (0..self.seen.len()).filter(|&other| root(&parents, other) == group);
            let declared = linked.find_map(|other| self.declared.get(&self.seen[other].0));
            self.inferred
                .insert(position, declared.copied().unwrap_or(Type(FIRST_INFERRED + group)));
        }
    }

    pub fn at(&self, position: Position) -> Type {
        self.declared
            .get(&position)
            .or_else(|| self.inferred.get(&position))
            .copied()
            .unwrap_or(Type::ANY)
    }

    /// The constants seen at the positions of a type, in the order in which they were met.
    pub fn constants(&self, kind: Type) -> Vec<Value> {
        let mut distinct = FxHashSet::default();
        let lists = self.seen.iter().filter(|(position, _)| self.at(*position) == kind);
        lists
            .flat_map(|(_, values)| values.iter().copied())
            .filter(|&value| distinct.insert(value))
            .collect()
    }
}
