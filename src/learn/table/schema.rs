//! The attributes and classes that a table or a model speaks of, and objects encoded by them.

use super::condition::number_text;
use super::file::date_text;
use super::format::Format;
use super::symbol::{Dictionary, Symbol, written};
use crate::learn::options::{Options, finite};
use crate::term::{Atom, Cell, Error, Heap, Result};
use crate::text::spelling::suggestion;

/// The code of a nominal value that the schema does not list.
pub const UNSEEN: u32 = u32::MAX - 1;

#[derive(Clone, Default)]
pub struct Schema {
    names: Dictionary,
    pub attributes: Vec<Attribute>,
    /// In the order in which they are declared or first occur, which settles ties.
    pub classes: Dictionary,
    /// Whether the class is a quantity, where a file or an option has said.
    pub is_class_numeric: Option<bool>,
    /// The table's other columns: the class, and those that were ignored.
    pub unused: Dictionary,
    /// Whether it has only what a model tests, and not all that the model was learned from.
    pub is_partial: bool,
    /// Whether the table has missing values.
    pub has_gaps: bool,
    /// Whether the table's file gave its rows weights.
    pub has_weights: bool,
    /// Whether those are all whole numbers.
    pub has_frequencies: bool,
    pub format: Format,
    /// The identifiers that `use(Columns)` kept when the table was loaded.
    pub wanted: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Attribute {
    pub is_numeric: bool,
    /// Of a nominal attribute.
    pub values: Dictionary,
    /// Where the values are ranges of a number: the upper end of each but the last.
    pub cuts: Option<Vec<f64>>,
}

/// One entry for each attribute: a number, the code of a nominal value, or NaN if it is missing.
pub type Object = [f64];

impl Attribute {
    pub fn numeric() -> Attribute {
        Attribute { is_numeric: true, ..Attribute::default() }
    }

    pub fn nominal(values: Dictionary) -> Attribute {
        Attribute { values, ..Attribute::default() }
    }

    /// What `attribute/2` says of it: `numeric`, or a list of values.
    pub fn from_term(heap: &Heap, name: Cell, values: Cell) -> Result<Attribute> {
        if heap.deref(values) == "numeric".into() {
            return Ok(Attribute::numeric());
        }
        match heap.expect_list(values) {
            Ok(list) if heap.is_ground(values) => {
                let known = list.into_iter().filter(|&value| !is_missing(value));
                Ok(Attribute::nominal(known.map(|value| Symbol::new(heap, value)).collect()))
            }
            _ => Err(Error::domain("attribute_values", values).because(format!(
                "the attribute {} needs a list of values, or the word numeric",
                written(heap, name)
            ))),
        }
    }

    pub fn to_term(&self, heap: &mut Heap) -> Cell {
        if self.is_numeric { "numeric".into() } else { self.values.to_term(heap) }
    }

    pub fn encode(&self, heap: &Heap, value: Cell) -> f64 {
        match (measurement(heap, value), &self.cuts) {
            (number, _) if self.is_numeric => number.unwrap_or(f64::NAN),
            (Some(number), Some(cuts)) => range_of(cuts, number).into(),
            _ if is_missing(value) => f64::NAN,
            _ => self.values.find(heap, value).unwrap_or(UNSEEN).into(),
        }
    }
}

/// The value of a numeric attribute, which may be infinite.
pub fn measurement(heap: &Heap, value: Cell) -> Option<f64> {
    heap.as_number(value).map(|number| number.to_f64()).filter(|number| !number.is_nan())
}

pub fn range_of(cuts: &[f64], number: f64) -> u32 {
    cuts.partition_point(|&cut| cut < number) as u32
}

/// Whether a dereferenced value is `?`.
pub fn is_missing(value: Cell) -> bool {
    value == "?".into()
}

impl Schema {
    /// Whether the table had a column of this name that is no attribute.
    pub fn is_unused(&self, name: &str) -> bool {
        self.unused.symbols().iter().any(|it| it.unquoted() == name)
    }

    pub fn name(&self, attribute: usize) -> &Symbol {
        &self.names[attribute as u32]
    }

    pub fn names(&self) -> &[Symbol] {
        self.names.symbols()
    }

    /// The same classes, with no attribute yet.
    pub fn without_attributes(&self) -> Schema {
        Schema { names: Dictionary::default(), attributes: Vec::new(), ..self.clone() }
    }

    pub fn value(&self, attribute: usize, code: u32) -> &Symbol {
        &self.attributes[attribute].values[code]
    }

    pub fn is_date(&self, attribute: usize) -> bool {
        self.format.date_pattern(&self.name(attribute).unquoted()).is_some()
    }

    /// A number of an attribute as a person reads it, which may be as a date.
    pub fn number_text(&self, attribute: usize, number: f64) -> String {
        let date = self.is_date(attribute).then(|| date_text(number)).flatten();
        date.unwrap_or_else(|| number_text(number))
    }

    /// Adds an attribute, unless one has its name. Gives its number.
    pub fn add(&mut self, name: Symbol, attribute: Attribute) -> usize {
        let number = self.names.add(name) as usize;
        if number == self.attributes.len() {
            self.attributes.push(attribute);
        }
        number
    }

    /// The number of an attribute that a model tests, which is added if it is new.
    pub fn mention(&mut self, heap: &Heap, name: Cell, is_numeric: bool) -> Option<usize> {
        let attribute = Attribute { is_numeric, ..Attribute::default() };
        let number = self.add(Symbol::new(heap, name), attribute);
        (self.attributes[number].is_numeric == is_numeric).then_some(number)
    }

    pub fn find(&self, heap: &Heap, name: Cell) -> Option<usize> {
        self.names.find(heap, name).map(|number| number as usize)
    }

    pub fn expect_attribute(&self, heap: &Heap, name: Cell) -> Result<usize> {
        Ok(expect_among(&self.names, "attribute", heap, name)? as usize)
    }

    pub fn expect_class(&self, heap: &Heap, class: Cell) -> Result<u32> {
        expect_among(&self.classes, "class", heap, class)
    }

    /// The class of the option `class(C)`, which narrows a learner to it.
    pub fn only_class(&self, options: &Options) -> Result<Option<u32>> {
        options.get("class").map(|class| self.expect_class(options.heap, class)).transpose()
    }

    /// Attributes that the schema lacks are passed over.
    pub fn encode_pairs(&self, heap: &Heap, pairs: &[[Cell; 2]]) -> Vec<f64> {
        let mut encoded = vec![f64::NAN; self.attributes.len()];
        for &[name, value] in pairs.iter().rev() {
            if let Some(number) = self.find(heap, name) {
                encoded[number] = self.attributes[number].encode(heap, value);
            }
        }
        encoded
    }

    /// `Attribute = Value`.
    pub fn pair(&self, heap: &mut Heap, attribute: usize, value: Cell) -> Cell {
        let name = self.name(attribute).to_term(heap);
        heap.compound(Atom::EQUALS, &[name, value])
    }

    /// "4 yes, 2 no", for the classes that have examples.
    pub fn counts_text(&self, counts: &[f64]) -> String {
        let classes = counts.iter().zip(self.classes.symbols()).filter(|(n, _)| **n >= 0.05);
        let parts: Vec<String> = classes
            .map(|(&count, class)| format!("{} {class}", crate::text::layout::rounded(count, 1)))
            .collect();
        if parts.is_empty() { "no examples".to_string() } else { parts.join(", ") }
    }
}

pub fn expect_among(known: &Dictionary, what: &'static str, heap: &Heap, it: Cell) -> Result<u32> {
    known.find(heap, heap.expect_bound(it)?).ok_or_else(|| {
        let name = written(heap, it);
        let guess = suggestion(&name, known.symbols().iter().take(1000).map(Symbol::to_string));
        Error::domain(what, it).because(format!("the examples have no {what} {name}{guess}"))
    })
}

/// The dereferenced sides of each element of a ground list of `Attribute = Value`.
pub fn pairs(heap: &Heap, list: Cell) -> Option<Vec<[Cell; 2]>> {
    let sides = |pair| {
        let sides = heap.match_compound(pair, Atom::EQUALS)?.map(|side| heap.deref(side));
        sides.iter().all(|&side| !side.is_pointer() || heap.is_ground(side)).then_some(sides)
    };
    heap.expect_list(list).ok()?.into_iter().map(sides).collect()
}

pub fn expect_pairs(heap: &Heap, object: Cell) -> Result<Vec<[Cell; 2]>> {
    pairs(heap, heap.expect_bound(object)?).ok_or_else(|| {
        Error::type_error("object", object).because(
            "an object is a list of Attribute = Value with no variables, such as [pat = full]",
        )
    })
}

/// An integer if the number is whole, and else a float.
pub fn number_term(heap: &mut Heap, number: f64) -> Cell {
    if is_whole(number) { heap.integer(number as i64) } else { heap.float(number) }
}

pub fn is_whole(number: f64) -> bool {
    number.fract() == 0.0 && number.abs() < 1e18
}

/// `[Class-Count, ...]`, for the classes that have examples.
pub fn counts_term(heap: &mut Heap, counts: &[f64], schema: &Schema) -> Cell {
    let counts = counts.iter().map(|count| (count * 1e6).round() / 1e6);
    let counts = schema.classes.symbols().iter().zip(counts).filter(|&(_, count)| count > 0.0);
    heap.list_of(counts, |heap, (class, count)| {
        let pair = [class.to_term(heap), number_term(heap, count)];
        heap.compound(Atom::MINUS, &pair)
    })
}

pub fn counts_from_term(heap: &Heap, list: Cell, schema: &mut Schema) -> Option<Vec<f64>> {
    let mut counts = Vec::new();
    for pair in heap.expect_list(list).ok()? {
        let [class, count] = heap.match_compound(pair, Atom::MINUS)?;
        let class = schema.classes.add_term(heap, class) as usize;
        counts.resize(counts.len().max(class + 1), 0.0);
        counts[class] = finite(heap, count).filter(|&count| count >= 0.0)?;
    }
    Some(counts)
}
