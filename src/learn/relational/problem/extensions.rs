//! The declarations with which MagicPopper, NumSynth and NOPI extend Popper's bias.

use super::popper::{Reading, tuple};
use super::{Numeric, Operation, Range, add_new};
use crate::term::{Atom, Cell, Error, Functor, Heap, Record, Result};

/// Each name, with an example for the message about one that is malformed.
pub const EXTENSIONS: [(&str, &str); 5] = [
    ("magic_value_type", "magic_value_type(colour)"),
    ("magic_value", "magic_value(colour_of, 1)"),
    ("numerical_pred", "numerical_pred(geq, 2), for geq/2, leq/2, add/3 or mult/3"),
    ("bounds", "bounds(geq, 1, (0, 100))"),
    ("neg_bk", "neg_bk((red, blue))"),
];

impl Reading {
    /// Takes one, once the predicates and their types are known. Says whether it names anything.
    pub(super) fn take_extension(&mut self, heap: &mut Heap, fact: Cell) -> Result<bool> {
        let name = heap.expect_callable(fact)?.name;
        self.read_extension(heap, name, fact).ok_or_else(|| {
            let example = EXTENSIONS.iter().find(|known| name == known.0).map_or("", |it| it.1);
            Error::domain("declaration", fact).because(format!("write it as in {example}"))
        })
    }

    /// `None` if it is malformed.
    fn read_extension(&mut self, heap: &mut Heap, name: Atom, fact: Cell) -> Option<bool> {
        let (args, bias) = (heap.args(fact).to_vec(), &mut self.declarations.bias);
        let atom = |cell| heap.deref(cell).as_atom();
        match (name.text().as_str(), &args[..]) {
            ("magic_value_type", &[kind]) => {
                let kind = Cell::from(atom(kind)?);
                add_new(&mut bias.constant_types, Record::new(heap, kind));
                Some(self.types.iter().any(|(_, kinds)| kinds.contains(&kind)))
            }
            ("magic_value", &[predicate, place]) => {
                let (name, place) = (atom(predicate)?, heap.expect_count(place).ok()?);
                bias.constant_places.push((name, place));
                let mut declared = self.heads.iter().chain(&self.bodies);
                Some(declared.any(|functor| functor.name == name && place < functor.arity))
            }
            ("numerical_pred", &[predicate, arity]) => {
                let functor = Functor::new(atom(predicate)?, heap.expect_count(arity).ok()?);
                let is_it = |known: &&(&str, _, _)| functor == Functor::named(known.0, known.1);
                let operation = Operation::ALL.iter().find(is_it)?.2;
                let untyped = Vec::from_iter((0..functor.arity).map(|_| heap.new_var()));
                let kinds = tuple(&self.types, functor).unwrap_or(&untyped);
                let types = kinds.iter().map(|&kind| Record::new(heap, kind)).collect();
                bias.numeric.push(Numeric { operation, types, range: Range::ANY });
                Some(true)
            }
            ("bounds", &[predicate, place, ends]) => {
                let (name, place) = (atom(predicate)?, heap.expect_count(place).ok()?);
                let [low, high] = heap.match_compound(ends, ",")?.map(|end| heap.as_number(end));
                let range = Range { low: low?.to_f64(), high: high?.to_f64() };
                let operation = Operation::ALL.iter().find(|known| name == known.0).map(|it| it.2);
                let declared = bias.numeric.iter_mut().find(|it| Some(it.operation) == operation);
                let bounded = declared.filter(|_| place == 1).map(|numeric| numeric.range = range);
                (range.low <= range.high).then_some(bounded.is_some())
            }
            ("neg_bk", &[names]) => {
                let names: Vec<Atom> =
                    heap.conjuncts(names).into_iter().map(atom).collect::<Option<_>>()?;
                bias.negatable.extend(&names);
                Some(names.iter().all(|&name| self.bodies.iter().any(|it| it.name == name)))
            }
            _ => None,
        }
    }
}
