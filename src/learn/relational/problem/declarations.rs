//! What directives such as `modeh/2` and `set/2` have declared.

use super::Settings;
use super::modes::Pattern;
use crate::learn::options::{Options, nearest};
use crate::learn::relational::LEARNERS;
use crate::learn::relational::proof::Theory;
use crate::term::{Cell, Error, Functor, Heap, Record, Result};

#[derive(Clone, PartialEq)]
pub struct ModeDeclaration {
    pub functor: Functor,
    /// How many answers saturation takes.
    pub recall: usize,
    /// The goal with its `+type`, `-type` and `#type` marks.
    pub term: Record,
}

#[derive(Clone, Default)]
pub struct Declarations {
    pub heads: Vec<ModeDeclaration>,
    pub bodies: Vec<ModeDeclaration>,
    /// A target, and a predicate that its clauses may call.
    pub determinations: Vec<(Functor, Functor)>,
    /// The bodies of the clauses `false :- Body`.
    pub constraints: Vec<Record>,
    pub settings: Settings,
    /// A target, and a predicate that was invented for it.
    pub inventions: Vec<(Functor, Functor)>,
    /// The latest theory that was learned, and its examples as a list of `pos/1` and `neg/1`.
    pub latest: Option<(Theory, Record)>,
}

impl ModeDeclaration {
    pub fn new(heap: &mut Heap, recall: Cell, term: Cell) -> Result<ModeDeclaration> {
        let recall = match heap.expect_bound(recall)?.as_int() {
            Some(count @ 1..) => count as usize,
            None if ["*", "inf"].map(Cell::from).contains(&heap.deref(recall)) => usize::MAX,
            _ => {
                return Err(Error::domain("recall", recall)
                    .because("the recall is a positive integer, or *"));
            }
        };
        let functor = Pattern::new(heap, term)?.functor;
        Ok(ModeDeclaration { functor, recall, term: Record::new(heap, term) })
    }
}

/// Adds an item, unless consulting a file again has only repeated it.
pub fn add_new<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}

impl Declarations {
    pub fn inventions_for(&self, target: Functor) -> Vec<Functor> {
        self.inventions.iter().filter(|pair| pair.0 == target).map(|pair| pair.1).collect()
    }

    /// Obeys `set(Name, Value)`, or says why it is ignored.
    pub fn set(&mut self, heap: &mut Heap, name: Cell, value: Cell) -> Result<Option<String>> {
        let name = heap.expect_atom(name)?;
        let options = LEARNERS.iter().flat_map(|about| about.options).copied();
        let known: Vec<&str> =
            options.filter(|name| !["target", "background", "oracle"].contains(name)).collect();
        if !known.iter().any(|known| name == *known) {
            let guess = nearest(&name.text(), &known).filter(|guess| {
                strsim::levenshtein(guess, &name.text()) <= 2 && name.text().len() > 3
            });
            return Ok(Some(guess.map_or("Hornbeam has no such setting".into(), |guess| {
                format!("did you mean {guess}?")
            })));
        }
        let option = heap.compound(name, &[value]);
        let list = heap.list(&[option]);
        match self.settings.apply(&Options::new(heap, list, &[&known])?) {
            Err(_) if name == "evalfn" => {
                Ok(Some("the choices are compression, coverage, accuracy and laplace".into()))
            }
            Err(_) if name == "search" => Ok(Some("the choices are bf and heuristic".into())),
            outcome => outcome.map(|()| None),
        }
    }
}
