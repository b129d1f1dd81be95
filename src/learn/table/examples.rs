//! Tables made from `example/2` and `attribute/2` terms.

use super::data::{Column, MISSING, Table};
use super::schema::{Attribute, Schema, is_missing, measurement, pairs, range_of};
use super::symbol::{Dictionary, Symbol, written};
use crate::term::{Cell, Error, Heap, Result};

/// How far the examples must keep to what was declared.
#[derive(Clone, Copy, PartialEq)]
pub enum Adherence {
    /// Only the declared attributes count, and a value that was not declared is an error.
    Strict,
    /// Only the declared attributes count. Their lists of values grow as needed.
    Chosen,
    /// The examples say which attributes there are. Declarations give order and type.
    Open,
}

/// Gathers examples, one at a time, into a table.
pub struct Builder {
    adherence: Adherence,
    /// Each attribute's values are all the terms met so far, numbers too.
    schema: Schema,
    /// For each attribute, whether its type was declared, and whether an example has it.
    is_declared: Vec<bool>,
    is_used: Vec<bool>,
    codes: Vec<Vec<u32>>,
    classes: Vec<u32>,
    /// Attributes that examples have, and that do not count.
    pub passed_over: Dictionary,
}

/// The class and the object of `example(Class, Object)`.
pub fn parts(heap: &Heap, example: Cell) -> Result<(Cell, Vec<[Cell; 2]>)> {
    let parts = heap.match_compound(heap.expect_bound(example)?, "example");
    let parts = parts.filter(|&[class, _]| heap.is_ground(class));
    parts.and_then(|[class, object]| Some((heap.deref(class), pairs(heap, object)?))).ok_or_else(
        || malformed(example, "write example(Class, [Attribute = Value, ...]), with no variables"),
    )
}

fn malformed(example: Cell, cause: impl Into<String>) -> Error {
    Error::domain("example", example).because(cause)
}

impl Builder {
    pub fn new(adherence: Adherence) -> Builder {
        Builder {
            adherence,
            schema: Schema::default(),
            is_declared: Vec::new(),
            is_used: Vec::new(),
            codes: Vec::new(),
            classes: Vec::new(),
            passed_over: Dictionary::default(),
        }
    }

    pub fn declaring(schema: &Schema, adherence: Adherence) -> Builder {
        let mut builder = Builder::new(adherence);
        builder.schema.unused = schema.unused.clone();
        builder.schema.is_class_numeric = schema.is_class_numeric;
        builder.schema.has_weights = schema.has_weights;
        builder.schema.format = schema.format.clone();
        builder.schema.wanted = schema.wanted.clone();
        for (at, attribute) in schema.attributes.iter().enumerate() {
            builder.declare(schema.name(at).clone(), Some(attribute.clone()));
        }
        builder
    }

    /// Adds an attribute. Without a declaration, it is numeric if all its values are numbers.
    pub fn declare(&mut self, name: Symbol, declaration: Option<Attribute>) -> usize {
        let is_declared = declaration.is_some();
        let number = self.schema.add(name, declaration.unwrap_or_default());
        if number == self.codes.len() {
            self.is_declared.push(is_declared);
            self.is_used.push(false);
            self.codes.push(Vec::new());
        }
        number
    }

    pub fn add(&mut self, heap: &Heap, example: Cell) -> Result<()> {
        let (class, pairs) = parts(heap, example)?;
        self.add_parts(heap, example, class, &pairs)
    }

    /// `example` is what an error shows.
    pub fn add_parts(
        &mut self,
        heap: &Heap,
        example: Cell,
        class: Cell,
        pairs: &[[Cell; 2]],
    ) -> Result<()> {
        let row = self.classes.len();
        heap.reserve(row * self.codes.len() / 2)?;
        for &[name, value] in pairs {
            let number = match self.schema.find(heap, name) {
                Some(number) => number,
                None if self.adherence == Adherence::Open => {
                    self.declare(Symbol::new(heap, name), None)
                }
                None => {
                    self.passed_over.add_term(heap, name);
                    continue;
                }
            };
            let fault = |fault| malformed(example, format!("{} {fault}", written(heap, name)));
            if self.codes[number].len() > row {
                return Err(fault("has two values".to_string()));
            }
            let code = self.encode(heap, number, value).map_err(fault)?;
            self.is_used[number] = true;
            self.codes[number].resize(row, MISSING);
            self.codes[number].push(code);
        }
        self.classes.push(self.schema.classes.add_term(heap, class));
        Ok(())
    }

    fn encode(
        &mut self,
        heap: &Heap,
        number: usize,
        value: Cell,
    ) -> std::result::Result<u32, String> {
        let attribute = &mut self.schema.attributes[number];
        if is_missing(value) {
            Ok(MISSING)
        } else if attribute.is_numeric && measurement(heap, value).is_none() {
            Err(format!("is numeric, and {} is not a number", written(heap, value)))
        } else if attribute.is_numeric || !self.is_declared[number] {
            Ok(attribute.values.add_term(heap, value))
        } else if let (Some(cuts), Some(number)) = (&attribute.cuts, measurement(heap, value)) {
            Ok(range_of(cuts, number))
        } else if self.adherence == Adherence::Strict {
            attribute.values.find(heap, value).ok_or_else(|| {
                let values = attribute.values.symbols().iter().take(20).map(Symbol::to_string);
                let values = values.collect::<Vec<_>>().join(", ");
                format!("cannot be {}: attribute/2 gives it {values}", written(heap, value))
            })
        } else {
            let known = attribute.values.find(heap, value);
            Ok(known.unwrap_or_else(|| attribute.values.add_term(heap, value)))
        }
    }

    pub fn finish(self) -> Table {
        let mut schema = self.schema.without_attributes();
        if self.adherence == Adherence::Open && self.is_used.contains(&false) {
            // These are not examples of the declared table.
            (schema.unused, schema.is_class_numeric) = (Dictionary::default(), None);
            if !self
                .is_used
                .iter()
                .zip(&self.is_declared)
                .any(|(used, declared)| *used && *declared)
            {
                (schema.format, schema.has_weights) = Default::default();
            }
        }
        self.passed_over.symbols().iter().for_each(|name| _ = schema.unused.add(name.clone()));
        let mut columns = Vec::new();
        let mut scratch = Heap::default();
        for (number, mut codes) in self.codes.into_iter().enumerate() {
            if self.adherence == Adherence::Open && !self.is_used[number] {
                continue;
            }
            codes.resize(self.classes.len(), MISSING);
            let attribute = &self.schema.attributes[number];
            let as_number = |value: &Symbol| {
                scratch.release(crate::term::Mark::default());
                let value = value.to_term(&mut scratch);
                measurement(&scratch, value)
            };
            let numbers: Option<Vec<f64>> =
                attribute.values.symbols().iter().map(as_number).collect();
            let name = self.schema.name(number).clone();
            match numbers.filter(|_| attribute.is_numeric || !self.is_declared[number]) {
                Some(numbers) => {
                    schema.add(name, Attribute::numeric());
                    columns.push(Column::numeric(codes, &numbers));
                }
                None => {
                    schema.add(name, attribute.clone());
                    columns.push(Column::nominal(codes));
                }
            }
        }
        Table::new(schema, columns, self.classes)
    }

    /// The table of a list of examples.
    pub fn of_list(mut self, heap: &Heap, examples: Cell) -> Result<Table> {
        heap.expect_list(examples)?.into_iter().try_for_each(|example| self.add(heap, example))?;
        Ok(self.finish())
    }
}
