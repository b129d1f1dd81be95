//! Warnings of the attributes and values in an object that a model never saw.

use rustc_hash::{FxHashMap, FxHashSet};

use super::schema::{Schema, UNSEEN, is_missing};
use super::symbol::{Dictionary, Symbol};
use crate::learn::host::Host;
use crate::term::{Cell, Heap};
use crate::text::spelling::suggestion;

/// A column of identifiers would else have a warning for each row.
const MOST_VALUES_NAMED: usize = 10;
/// A suggestion is sought among this many names.
const MOST_COMPARED: usize = 1000;

/// What has been warned of, so that each name is warned of once.
#[derive(Default)]
pub struct Unseen {
    attributes: FxHashSet<Symbol>,
    /// By attribute. Those under `None` are classes.
    values: FxHashMap<Option<Symbol>, FxHashSet<Symbol>>,
}

fn close_to(name: &Symbol, known: &[Symbol]) -> String {
    suggestion(&name.to_string(), known.iter().take(MOST_COMPARED).map(Symbol::to_string))
}

impl Unseen {
    /// A model with a partial schema may have seen more than it says. Then only a name that is
    /// close to one of its own is warned of.
    pub fn check(&mut self, host: &mut dyn Host, schema: &Schema, pairs: &[[Cell; 2]]) {
        for &[name, value] in pairs {
            let heap = host.heap();
            let warning = match schema.find(heap, name) {
                Some(attribute) => self.value(heap, schema, attribute, value),
                None => self.attribute(heap, schema, name, pairs),
            };
            if let Some(warning) = warning {
                host.warn(&warning);
            }
        }
    }

    pub fn check_class(&mut self, host: &mut dyn Host, schema: &Schema, class: Cell) {
        let class = Symbol::new(host.heap(), class);
        if let Some(close) = self.first_time(None, &class, &schema.classes, schema.is_partial) {
            host.warn(&format!("the model never saw the class {class}{close}"));
        }
    }

    fn attribute(
        &mut self,
        heap: &Heap,
        schema: &Schema,
        name: Cell,
        pairs: &[[Cell; 2]],
    ) -> Option<String> {
        let name = Symbol::new(heap, name);
        if schema.unused.code(&name).is_some() || !self.attributes.insert(name.clone()) {
            return None;
        }
        let given: FxHashSet<Symbol> = pairs.iter().map(|it| Symbol::new(heap, it[0])).collect();
        let absent = schema.names().iter().filter(|known| !given.contains(known));
        let close = close_to(&name, &absent.cloned().collect::<Vec<_>>());
        (!schema.is_partial || !close.is_empty())
            .then(|| format!("the model never saw the attribute {name}, so it is not used{close}"))
    }

    fn value(&mut self, heap: &Heap, schema: &Schema, at: usize, value: Cell) -> Option<String> {
        let (name, attribute) = (schema.name(at), &schema.attributes[at]);
        let code = attribute.encode(heap, value);
        let is_seen = if attribute.is_numeric { !code.is_nan() } else { code != f64::from(UNSEEN) };
        if is_seen || is_missing(value) || schema.unused.code(name).is_some() {
            return None;
        }
        let (value, is_doubtful) =
            (Symbol::new(heap, value), schema.is_partial && !attribute.is_numeric);
        let close = self.first_time(Some(name.clone()), &value, &attribute.values, is_doubtful)?;
        Some(if attribute.is_numeric {
            format!("{name} is numeric, so its value {value} counts as missing{close}")
        } else {
            format!("the model never saw the value {value} of {name}{close}")
        })
    }

    /// The end of the warning, if one is due.
    fn first_time(
        &mut self,
        attribute: Option<Symbol>,
        value: &Symbol,
        known: &Dictionary,
        needs_close: bool,
    ) -> Option<String> {
        let named = self.values.entry(attribute).or_default();
        if named.len() == MOST_VALUES_NAMED || !named.insert(value.clone()) {
            return None;
        }
        let close = close_to(value, known.symbols());
        let last = if named.len() == MOST_VALUES_NAMED { " (no more will be named)" } else { "" };
        (!needs_close || !close.is_empty()).then(|| close + last)
    }
}
