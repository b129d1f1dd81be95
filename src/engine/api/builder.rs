//! Building large terms, and terms that share variables.

use super::{BigInt, Term};
use crate::term::{Cell, Heap};

/// Builds terms from their leaves up, in time proportional to their size.
///
/// ```
/// let mut builder = hornbeam::Builder::new();
/// let (x, one) = (builder.variable(), builder.integer(1));
/// let pair = builder.compound("p", &[x, x, one]);
/// assert_eq!(builder.finish(&[pair])[0].to_string(), "p(A,A,1)");
/// ```
#[derive(Default)]
pub struct Builder {
    heap: Heap,
}

/// A term in a [`Builder`]. It means nothing to another builder, which may panic on it.
#[derive(Clone, Copy, Debug)]
pub struct Part(Cell);

impl Builder {
    /// A builder with no terms yet.
    pub fn new() -> Builder {
        Builder::default()
    }

    /// A new variable.
    pub fn variable(&mut self) -> Part {
        Part(self.heap.new_var())
    }

    /// The atom with this name.
    pub fn atom(&mut self, name: &str) -> Part {
        Part(name.into())
    }

    /// An integer.
    pub fn integer(&mut self, value: i64) -> Part {
        Part(self.heap.integer(value))
    }

    /// An integer of any size.
    pub fn big_integer(&mut self, value: BigInt) -> Part {
        Part(self.heap.number(&value.into()))
    }

    /// A float.
    pub fn float(&mut self, value: f64) -> Part {
        Part(self.heap.float(value))
    }

    /// A string.
    pub fn string(&mut self, text: &str) -> Part {
        Part(self.heap.string(text))
    }

    /// `name(arguments...)`, or the atom if there are none.
    pub fn compound(&mut self, name: &str, arguments: &[Part]) -> Part {
        let arguments: Vec<Cell> = arguments.iter().map(|part| part.0).collect();
        Part(self.heap.compound(name, &arguments))
    }

    /// A proper list.
    pub fn list(&mut self, elements: &[Part]) -> Part {
        Part(self.heap.list_with_tail(elements.iter().map(|part| part.0), Cell::NIL))
    }

    /// Copies of finished terms, which keep the variables that they share.
    pub fn insert<'a>(&mut self, terms: impl IntoIterator<Item = &'a Term>) -> Vec<Part> {
        Term::copy_all_to(terms, &mut self.heap).into_iter().map(Part).collect()
    }

    /// Unifies two parts, and says whether that succeeded.
    pub fn unify(&mut self, a: Part, b: Part) -> bool {
        self.heap.unify(a.0, b.0)
    }

    /// The terms that some parts have become. They share their variables.
    pub fn finish(self, parts: &[Part]) -> Vec<Term> {
        Term::keep(self.heap, Cell::NIL).parts(parts.iter().map(|part| &part.0))
    }
}

impl std::fmt::Debug for Builder {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Builder").finish_non_exhaustive()
    }
}
