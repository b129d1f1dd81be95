//! Conditions on an object: what rules test, and what a path through a tree adds up to.

use fixedbitset::FixedBitSet;

use super::data::{MISSING, Table, rows_where};
use super::schema::{Object, Schema, is_missing, number_term};
use crate::learn::options::finite;
use crate::term::{Atom, Cell, Heap, Term};

/// A condition in a model term may nest this deep.
const MAX_NESTING: usize = 100;

/// A test on an attribute fails where its value is missing, so the test's negation holds there.
#[derive(Clone, PartialEq)]
pub enum Condition {
    Is(usize, u32),
    In(usize, Vec<u32>),
    Compare(usize, Order, f64),
    Missing(usize),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    AtMost,
    Above,
}

impl Order {
    pub fn holds(self, value: f64, threshold: f64) -> bool {
        match self {
            Order::AtMost => value <= threshold,
            Order::Above => value > threshold,
        }
    }

    pub fn opposite(self) -> Order {
        if self == Order::AtMost { Order::Above } else { Order::AtMost }
    }

    pub fn atom(self) -> Atom {
        match self {
            Order::AtMost => Atom::AT_MOST,
            Order::Above => Atom::GREATER,
        }
    }
}

impl Condition {
    pub fn one_of(attribute: usize, values: Vec<u32>) -> Condition {
        match values[..] {
            [value] => Condition::Is(attribute, value),
            _ => Condition::In(attribute, values),
        }
    }

    pub fn all(mut parts: Vec<Condition>) -> Condition {
        if parts.len() == 1 { parts.remove(0) } else { Condition::All(parts) }
    }

    pub fn negated(self) -> Condition {
        match self {
            Condition::Not(inner) => *inner,
            other => Condition::Not(Box::new(other)),
        }
    }

    pub fn holds(&self, object: &Object) -> bool {
        match self {
            &Condition::Is(attribute, code) => object[attribute] == f64::from(code),
            Condition::In(at, codes) => codes.iter().any(|&code| object[*at] == f64::from(code)),
            &Condition::Compare(at, order, threshold) => order.holds(object[at], threshold),
            &Condition::Missing(attribute) => object[attribute].is_nan(),
            Condition::Not(inner) => !inner.holds(object),
            Condition::All(parts) => parts.iter().all(|part| part.holds(object)),
            Condition::Any(parts) => parts.iter().any(|part| part.holds(object)),
        }
    }

    /// Whether a test of one value or one threshold holds of its attribute's value.
    #[inline]
    pub fn holds_of(&self, value: f64) -> bool {
        match *self {
            Condition::Is(_, code) => value == f64::from(code),
            Condition::Compare(_, order, threshold) => order.holds(value, threshold),
            _ => false,
        }
    }

    /// The rows for which it holds.
    pub fn cover(&self, table: &Table) -> FixedBitSet {
        let codes = |attribute: usize| &table.columns[attribute].codes;
        match self {
            &Condition::Is(attribute, value) => rows_where(codes(attribute), |code| code == value),
            Condition::In(at, values) => rows_where(codes(*at), |code| values.contains(&code)),
            &Condition::Compare(attribute, order, threshold) => {
                let levels = &table.columns[attribute].levels;
                let is_upper = order == Order::AtMost;
                let edge = levels.partition_point(|&it| order.holds(it, threshold) == is_upper);
                let ranks =
                    if is_upper { 0..edge as u32 } else { edge as u32..levels.len() as u32 };
                rows_where(codes(attribute), |code| ranks.contains(&code))
            }
            &Condition::Missing(at) => rows_where(codes(at), |code| code == MISSING),
            Condition::Not(inner) => &table.all_rows() ^ &inner.cover(table),
            Condition::All(parts) => cover_all(parts, table),
            Condition::Any(parts) => {
                let mut rows = FixedBitSet::with_capacity(table.len());
                parts.iter().for_each(|part| rows.union_with(&part.cover(table)));
                rows
            }
        }
    }

    /// Whether every object that passes this passes `other`, as far as their forms show.
    pub fn implies(&self, other: &Condition) -> bool {
        use Condition::{Compare, In, Is, Not};
        match (self, other) {
            (&Compare(a, Order::AtMost, x), &Compare(b, Order::AtMost, y)) => a == b && x <= y,
            (&Compare(a, Order::Above, x), &Compare(b, Order::Above, y)) => a == b && x >= y,
            (Is(a, value), In(b, values)) => a == b && values.contains(value),
            (In(a, some), In(b, values)) => a == b && some.iter().all(|it| values.contains(it)),
            (Is(a, x), Not(inner)) => matches!(**inner, Is(b, y) if *a == b && *x != y),
            _ => self == other,
        }
    }

    pub fn text(&self, schema: &Schema) -> String {
        let joined = |parts: &[Condition], word: &str| {
            let parts: Vec<String> = parts.iter().map(|part| part.text(schema)).collect();
            format!("({})", parts.join(word))
        };
        match self {
            &Condition::Is(at, code) => format!("{} = {}", schema.name(at), schema.value(at, code)),
            Condition::In(at, codes) => {
                let values = codes.iter().map(|&code| schema.value(*at, code).to_string());
                format!("{} in [{}]", schema.name(*at), values.collect::<Vec<_>>().join(", "))
            }
            &Condition::Compare(at, order, threshold) => {
                format!(
                    "{} {} {}",
                    schema.name(at),
                    order.atom(),
                    schema.number_text(at, threshold)
                )
            }
            &Condition::Missing(at) => format!("{} = ?", schema.name(at)),
            Condition::Not(inner) => match **inner {
                Condition::Is(at, code) => {
                    format!("{} \\= {}", schema.name(at), schema.value(at, code))
                }
                Condition::Missing(at) => format!("{} \\= ?", schema.name(at)),
                _ => format!("NOT {}", inner.text(schema)),
            },
            Condition::All(parts) => joined(parts, " AND "),
            Condition::Any(parts) => joined(parts, " OR "),
        }
    }

    pub fn to_term(&self, heap: &mut Heap, schema: &Schema) -> Cell {
        let value = |heap: &mut Heap, at: usize, code: u32| schema.value(at, code).to_term(heap);
        let (name, attribute, operand) = match self {
            &Condition::Is(at, code) => (Atom::EQUALS, at, value(heap, at, code)),
            Condition::In(at, codes) => {
                ("in".into(), *at, heap.list_of(codes, |heap, &code| value(heap, *at, code)))
            }
            &Condition::Compare(at, order, limit) => (order.atom(), at, number_term(heap, limit)),
            &Condition::Missing(at) => (Atom::EQUALS, at, "?".into()),
            Condition::Not(inner) => match **inner {
                Condition::Is(at, code) => ("\\=".into(), at, value(heap, at, code)),
                Condition::Missing(at) => ("\\=".into(), at, "?".into()),
                _ => {
                    let inner = inner.to_term(heap, schema);
                    return heap.compound("not", &[inner]);
                }
            },
            Condition::All(parts) | Condition::Any(parts) => {
                let name = if matches!(self, Condition::All(_)) { "and" } else { "or" };
                let parts = conditions_term(heap, parts, schema);
                return heap.compound(name, &[parts]);
            }
        };
        let attribute = schema.name(attribute).to_term(heap);
        heap.compound(name, &[attribute, operand])
    }

    pub fn read(heap: &Heap, term: Cell, schema: &mut Schema) -> Option<Condition> {
        Condition::from_term(heap, term, schema, MAX_NESTING)
    }

    fn from_term(heap: &Heap, term: Cell, schema: &mut Schema, depth: usize) -> Option<Condition> {
        let Term::Compound(name, args) = heap.view(term) else { return None };
        let depth = depth.checked_sub(1)?;
        let mut parts = |list: Cell| -> Option<Vec<Condition>> {
            let parts = heap.expect_list(list).ok()?.into_iter();
            parts.map(|part| Condition::from_term(heap, part, schema, depth)).collect()
        };
        match (name.text().as_str(), args) {
            ("and", &[list]) => parts(list).map(Condition::All),
            ("or", &[list]) => parts(list).map(Condition::Any),
            ("not", &[inner]) => {
                Condition::from_term(heap, inner, schema, depth).map(Self::negated)
            }
            (test @ ("=" | "\\="), &[name, operand]) if is_missing(heap.deref(operand)) => {
                let attribute =
                    schema.find(heap, name).or_else(|| schema.mention(heap, name, false))?;
                let condition = Condition::Missing(attribute);
                Some(if test == "=" { condition } else { condition.negated() })
            }
            (test @ ("=" | "\\=" | "in"), &[attribute, operand]) => {
                let attribute = schema.mention(heap, attribute, false)?;
                let values =
                    if test == "in" { heap.expect_list(operand).ok()? } else { vec![operand] };
                let known = &mut schema.attributes[attribute].values;
                let codes = values.into_iter().map(|value| known.add_term(heap, value)).collect();
                let condition = Condition::one_of(attribute, codes);
                Some(if test == "\\=" { condition.negated() } else { condition })
            }
            (_, &[attribute, threshold]) => {
                let orders = [Order::AtMost, Order::Above];
                let order = orders.into_iter().find(|order| order.atom() == name)?;
                let attribute = schema.mention(heap, attribute, true)?;
                Some(Condition::Compare(attribute, order, finite(heap, threshold)?))
            }
            _ => None,
        }
    }
}

pub fn number_text(number: f64) -> String {
    let is_plain = number == 0.0 || (1e-6..1e16).contains(&number.abs());
    if is_plain { number.to_string() } else { format!("{number:e}") }
}

/// The rows for which all the conditions hold.
pub fn cover_all(conditions: &[Condition], table: &Table) -> FixedBitSet {
    let mut rows = table.all_rows();
    conditions.iter().for_each(|condition| rows.intersect_with(&condition.cover(table)));
    rows
}

/// Adds a condition to a conjunction, and leaves out what another implies.
pub fn conjoin(conditions: &mut Vec<Condition>, new: Condition) {
    if !conditions.iter().any(|old| old.implies(&new)) {
        conditions.retain(|old| !new.implies(old));
        conditions.push(new);
    }
}

pub fn conditions_text(conditions: &[Condition], schema: &Schema) -> String {
    let parts: Vec<String> = conditions.iter().map(|condition| condition.text(schema)).collect();
    if parts.is_empty() { "true".to_string() } else { parts.join(" AND ") }
}

pub fn conditions_term(heap: &mut Heap, conditions: &[Condition], schema: &Schema) -> Cell {
    heap.list_of(conditions, |heap, condition| condition.to_term(heap, schema))
}

pub fn conditions_from_term(
    heap: &Heap,
    list: Cell,
    schema: &mut Schema,
) -> Option<Vec<Condition>> {
    let conditions = heap.expect_list(list).ok()?.into_iter();
    conditions.map(|term| Condition::read(heap, term, schema)).collect()
}
