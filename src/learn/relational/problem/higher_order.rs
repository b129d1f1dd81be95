//! Predicates that take predicates: those that `higher_order_predicate/4` declares, and the
//! library's when they are listed in the background.

use super::modes::Pattern;
use super::types::Types;
use super::{Role, Task, Type};
use crate::learn::host::Host;
use crate::learn::relational::proof::prepare_reachable;
use crate::term::{Atom, Cell, Error, Functor, Heap, Result};

pub const DECLARATION: &str = "higher_order_predicate";
/// What a bias calls the predicates that are passed, as in `map_p_a`, and each use.
const CLOSURE_NAMES: [char; 4] = ['p', 'q', 'r', 's'];
const USE_NAMES: [char; 4] = ['a', 'b', 'c', 'd'];
/// Of a predicate that is passed, and of the ordinary arguments.
const MAX_CLOSURE_ARITY: usize = 5;
const MAX_ARGUMENTS: usize = 8;

/// A name, the directions of its ordinary arguments, and those of the predicate that it takes.
const LIBRARY: [(&str, &str, &str); 6] = [
    ("maplist", "+", "+"),
    ("maplist", "+-", "+-"),
    ("maplist", "++-", "++-"),
    ("foldl", "++-", "++-"),
    ("include", "+-", "+"),
    ("exclude", "+-", "+"),
];

#[derive(Clone, PartialEq)]
pub struct Signature {
    pub kinds: Vec<Type>,
    /// A bit for each input.
    pub inputs: u32,
}

#[derive(PartialEq)]
pub struct HigherOrder {
    pub functor: Functor,
    /// Of the ordinary arguments, and then the context.
    pub call: Signature,
    /// Of the predicates that it takes. Each starts with the context.
    pub closures: Vec<Signature>,
    /// How many values of the calling clause go along with each of those predicates.
    pub context: usize,
}

impl Signature {
    fn new(slots: impl Iterator<Item = (Role, Type)>) -> Signature {
        let (roles, kinds): (Vec<Role>, _) = slots.unzip();
        let inputs =
            roles.iter().rev().fold(0, |set, &it| set << 1 | u32::from(it != Role::Output));
        Signature { kinds, inputs }
    }

    fn untyped(directions: &str) -> Signature {
        let role = |sign| if sign == '+' { Role::Input } else { Role::Output };
        Signature::new(directions.chars().map(|sign| (role(sign), Type::ANY)))
    }
}

impl Task {
    pub(super) fn add_higher_order(
        &mut self,
        host: &mut dyn Host,
        types: &mut Types,
    ) -> Result<()> {
        let declaration = Functor::named(DECLARATION, 4);
        if host.program().user_predicate(declaration).is_some() {
            let goal = host.heap().skeleton(declaration);
            for fact in host.answers(goal, goal)? {
                self.add_declared_uses(host, fact, types)?;
            }
        }
        for (name, call, closure) in LIBRARY {
            let functor = Functor::named(name, 1 + call.len());
            if self.background.contains(&functor) && !self.is_higher_order(functor) {
                let (call, closures) =
                    (Signature::untyped(call), vec![Signature::untyped(closure)]);
                self.higher_order.push(HigherOrder { functor, call, closures, context: 0 });
            }
        }
        for arity in (1..=MAX_CLOSURE_ARITY).filter(|_| !self.higher_order.is_empty()) {
            prepare_reachable(host, Functor::named("$closure", 3 + arity))?;
        }
        Ok(())
    }

    pub fn is_higher_order(&self, functor: Functor) -> bool {
        self.higher_order.iter().any(|known| known.functor == functor)
    }

    fn add_declared_uses(
        &mut self,
        host: &mut dyn Host,
        fact: Cell,
        types: &mut Types,
    ) -> Result<()> {
        let (name, arities, arguments, uses) = read_declaration(host.heap(), fact)?;
        // Arguments that the predicate does not have are passed to those that it takes.
        let functor = |context: usize| Functor::new(name, arities.len() + arguments - context);
        let most_context = arities.iter().fold(arguments, |most, &arity| most.min(arity - 1));
        let Some(context) = (0..=most_context).find(|&it| host.is_defined(functor(it))) else {
            host.warn(&format!("{DECLARATION}/4 names {}, which is not defined", functor(0)));
            return Ok(());
        };
        prepare_reachable(host, functor(context))?;
        for turn in &USE_NAMES[..uses] {
            let mut slots = |own: String, arity| self.declared_slots(&own, arity, context, types);
            let call = Signature::new(slots(format!("{name}_{turn}"), arguments)?.into_iter());
            let mut closures = Vec::new();
            for (&arity, letter) in arities.iter().zip(CLOSURE_NAMES) {
                let mut slots = slots(format!("{name}_{letter}_{turn}"), arity)?;
                slots.rotate_right(context);
                closures.push(Signature::new(slots.into_iter()));
            }
            let declared = HigherOrder { functor: functor(context), call, closures, context };
            super::add_new(&mut self.higher_order, declared);
        }
        Ok(())
    }

    /// With no directions, the last argument before the context is the output, unless it is alone.
    fn declared_slots(
        &self,
        name: &str,
        arity: usize,
        context: usize,
        types: &mut Types,
    ) -> Result<Vec<(Role, Type)>> {
        let is_output = |slot: usize| slot > 0 && slot + 1 + context == arity;
        let role = |slot| if is_output(slot) { Role::Output } else { Role::Input };
        let mut slots = Vec::from_iter((0..arity).map(|slot| (role(slot), Type::ANY)));
        let is_own = |functor: Functor| functor.name == name && functor.arity == arity;
        for mode in self.bias.signatures.iter().filter(|mode| is_own(mode.functor)) {
            let heap = &mut Heap::default();
            let term = mode.term.load(heap);
            for (slot, (role, kind)) in slots.iter_mut().zip(Pattern::new(heap, term)?.marks) {
                *slot = (if mode.is_free { slot.0 } else { role }, types.named(&kind));
            }
        }
        Ok(slots)
    }
}

/// The name, the arities of the predicates that it takes, its other arguments, and its uses.
fn read_declaration(heap: &Heap, fact: Cell) -> Result<(Atom, Vec<usize>, usize, usize)> {
    let count = |cell, most| heap.expect_count(cell).ok().filter(|it| (1..=most).contains(it));
    let read = || {
        let [name, arities, arguments, uses] = heap.match_compound(fact, DECLARATION)?;
        let arities = heap.expect_list(arities).ok()?;
        let arities: Vec<usize> =
            arities.into_iter().map(|it| count(it, MAX_CLOSURE_ARITY)).collect::<Option<_>>()?;
        let uses = heap.expect_count(uses).ok()?.min(USE_NAMES.len());
        (1..=CLOSURE_NAMES.len()).contains(&arities.len()).then_some(())?;
        Some((heap.deref(name).as_atom()?, arities, count(arguments, MAX_ARGUMENTS)?, uses))
    };
    read().ok_or_else(|| {
        Error::domain("declaration", fact).because(
            "write the name, a list of up to 4 arities of at most 5, the number of other arguments and the \
             number of uses, as in higher_order_predicate(map, [2], 2, 1)",
        )
    })
}
