//! The first argument of a model term: what the model knows of the table that it came from.

use super::format::Format;
use super::schema::{Attribute, Schema, number_term};
use super::symbol::{Dictionary, Symbol};
use crate::learn::options::finite;
use crate::term::{Atom, Cell, Heap, Term};

/// An attribute with more values than this has `many` in their place.
const MOST_VALUES: usize = 1000;

/// `classes(Classes)` unless the model predicts numbers, `ranges(Attribute, Cuts, Names)` for each
/// discretized attribute, `attributes([Attribute-Values, ...])`, `unused(Names)`,
/// `missing_values(true)` and `read_with(Format)`.
pub fn items(heap: &mut Heap, schema: &Schema, is_numeric: bool) -> Vec<Cell> {
    let mut items = Vec::new();
    if !is_numeric {
        let classes = schema.classes.to_term(heap);
        items.push(heap.compound("classes", &[classes]));
    }
    for (name, attribute) in schema.names().iter().zip(&schema.attributes) {
        if let Some(cuts) = &attribute.cuts {
            let cuts = heap.list_of(cuts, |heap, &cut| number_term(heap, cut));
            let args = [name.to_term(heap), cuts, attribute.to_term(heap)];
            items.push(heap.compound("ranges", &args));
        }
    }
    let attributes = schema.names().iter().zip(&schema.attributes);
    let attributes = heap.list_of(attributes, |heap, (name, attribute)| {
        let are_many = attribute.values.len() > MOST_VALUES;
        let pair =
            [name.to_term(heap), if are_many { "many".into() } else { attribute.to_term(heap) }];
        heap.compound(Atom::MINUS, &pair)
    });
    items.push(heap.compound("attributes", &[attributes]));
    if schema.unused.len() > 0 {
        // As strings, so that a search of the term finds only attributes that the model knows.
        let unused = heap.list_of(schema.unused.symbols(), |heap, name| {
            let name = name.to_term(heap);
            name.as_atom().map_or(name, |atom| heap.string(&atom.text()))
        });
        items.push(heap.compound("unused", &[unused]));
    }
    if schema.has_gaps {
        items.push(heap.compound("missing_values", &[Cell::TRUE]));
    }
    if schema.format != Format::default() {
        let format = schema.format.to_term(heap);
        items.push(heap.compound("read_with", &[format]));
    }
    items
}

/// Reads a ground, acyclic list. A model of format version 1 has no `attributes` or `unused`.
pub fn schema(heap: &Heap, context: Cell) -> Option<Schema> {
    let mut schema = Schema::default();
    schema.is_partial = true;
    let symbols = |list: Cell| -> Option<Dictionary> {
        Some(heap.expect_list(list).ok()?.into_iter().map(|it| Symbol::new(heap, it)).collect())
    };
    let mut unchecked = Vec::new();
    for item in heap.expect_list(context).ok()? {
        let Term::Compound(name, args) = heap.view(item) else { return None };
        match (name.text().as_str(), args) {
            ("classes", &[list]) => schema.classes = symbols(list)?,
            ("unused", &[list]) => {
                for name in heap.expect_list(list).ok()? {
                    unchecked.push(match heap.view(name) {
                        Term::String(text) => Atom::try_new(&text).ok()?.into(),
                        _ => Symbol::new(heap, name),
                    });
                }
            }
            ("ranges", &[name, cuts, names]) => {
                let cuts = heap.expect_list(cuts).ok()?.into_iter().map(|cut| finite(heap, cut));
                let (cuts, values): (Vec<f64>, _) = (cuts.collect::<Option<_>>()?, symbols(names)?);
                if values.len() != cuts.len() + 1 {
                    return None;
                }
                schema.add(
                    Symbol::new(heap, name),
                    Attribute { is_numeric: false, values, cuts: Some(cuts) },
                );
            }
            ("attributes", &[list]) => {
                schema.is_partial = false;
                for pair in heap.expect_list(list).ok()? {
                    let [name, values] = heap.match_compound(pair, Atom::MINUS)?;
                    let symbol = Symbol::new(heap, name);
                    if heap.deref(values) == "many".into() {
                        unchecked.push(symbol);
                    } else {
                        schema.add(symbol, Attribute::from_term(heap, name, values).ok()?);
                    }
                }
            }
            ("missing_values", &[flag]) => schema.has_gaps = heap.expect_bool(flag).ok()?,
            ("read_with", &[list]) => schema.format = Format::from_term(heap, list)?,
            // It belongs to a list of rules.
            ("otherwise", [_]) => {}
            _ => return None,
        }
    }
    schema.unused = unchecked.into_iter().collect();
    Some(schema)
}
