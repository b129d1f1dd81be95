//! Terms that belong to no engine.

use std::fmt;
use std::sync::{Arc, LazyLock};

use super::Error;
use crate::engine::Diagnostic;
use crate::syntax::{Syntax, WriteOptions, name_variables, parse_term, write_term};
use crate::term::{self, Atom, Cell, Heap, Record};

static STANDARD_SYNTAX: LazyLock<Syntax> = LazyLock::new(Syntax::default);

/// A Prolog term. It is a copy, which outlives its query and is cheap to clone and to take apart.
///
/// It displays as `writeq/1` writes it with the standard operators. Two terms are equal if they
/// differ at most in the names of their variables.
///
/// ```
/// use hornbeam::Term;
///
/// let age = Term::compound("=", &[Term::atom("age"), Term::from(31)]);
/// let object = Term::list(&[age]);
/// assert_eq!(object.to_string(), "[age=31]");
/// assert_eq!(object, Term::parse("[age = 31]")?);
///
/// let (name, arguments) = object.as_list().unwrap()[0].as_compound().unwrap();
/// assert_eq!((name.as_str(), arguments[1].as_i64()), ("=", Some(31)));
/// # Ok::<(), hornbeam::Error>(())
/// ```
#[derive(Clone)]
pub struct Term {
    // A flat heap, so that neither a deep term nor a cyclic one can trouble `Drop`.
    heap: Arc<Heap>,
    cell: Cell,
}

/// Making terms. Numbers come by `Term::from`.
impl Term {
    /// The term that `text` spells, with the standard operators.
    ///
    /// # Errors
    ///
    /// [`Error::Syntax`] if it is not one term.
    pub fn parse(text: &str) -> Result<Term, Error> {
        let mut heap = Heap::default();
        match parse_term(&mut heap, &STANDARD_SYNTAX, text) {
            Ok(read) => Ok(Term::keep(heap, read.term)),
            Err(error) => Err(Error::Syntax {
                message: Diagnostic::syntax(error, "term", text).render(false),
            }),
        }
    }

    /// The atom with this name.
    pub fn atom(name: &str) -> Term {
        Term::build(|_| name.into())
    }

    /// A string, as `"text"` reads.
    pub fn string(text: &str) -> Term {
        Term::build(|heap| heap.string(text))
    }

    /// `name(arguments...)`, or the atom if there are none. The arguments are copied one by one, so
    /// they share no variables.
    pub fn compound(name: &str, arguments: &[Term]) -> Term {
        Term::build(|heap| {
            let arguments: Vec<Cell> = arguments.iter().map(|term| term.copy_to(heap)).collect();
            heap.compound(name, &arguments)
        })
    }

    /// A list of copies of `elements`.
    pub fn list(elements: &[Term]) -> Term {
        Term::build(|heap| heap.list_of(elements, |heap, term| term.copy_to(heap)))
    }

    fn build(build: impl FnOnce(&mut Heap) -> Cell) -> Term {
        let mut heap = Heap::default();
        let cell = build(&mut heap);
        Term::keep(heap, cell)
    }

    fn keep(mut heap: Heap, cell: Cell) -> Term {
        heap.shrink();
        Term { heap: Arc::new(heap), cell }
    }

    pub(super) fn copy_of(heap: &Heap, cell: Cell) -> Term {
        Term::build(|own| Record::new(heap, cell).load(own))
    }

    /// Copies that still share their variables.
    pub(super) fn copies(heap: &mut Heap, cells: &[Cell]) -> Vec<Term> {
        let list = heap.list(cells);
        Term::copy_of(heap, list).as_list().unwrap_or_default()
    }

    pub(super) fn copy_to(&self, heap: &mut Heap) -> Cell {
        Record::new(&self.heap, self.cell).load(heap)
    }
}

/// Taking terms apart. Each gives `None` for a term of another kind.
impl Term {
    /// Whether it is an unbound variable.
    pub fn is_variable(&self) -> bool {
        self.heap.is_var(self.cell)
    }

    /// The name of an atom.
    pub fn as_atom(&self) -> Option<String> {
        self.heap.deref(self.cell).as_atom().as_ref().map(Atom::to_string)
    }

    /// The text of a string.
    pub fn as_string(&self) -> Option<String> {
        match self.heap.view(self.cell) {
            term::Term::String(text) => Some(text),
            _ => None,
        }
    }

    /// An integer, if it fits. `to_string` gives the digits of any.
    pub fn as_i64(&self) -> Option<i64> {
        match self.heap.as_number(self.cell)? {
            term::Number::Int(value) => Some(value),
            _ => None,
        }
    }

    /// Any number, as the nearest float.
    pub fn as_f64(&self) -> Option<f64> {
        self.heap.as_number(self.cell).map(|number| number.to_f64())
    }

    /// The elements of a proper list.
    pub fn as_list(&self) -> Option<Vec<Term>> {
        Some(self.parts(&self.heap.expect_list(self.cell).ok()?))
    }

    /// The name and the arguments of a compound term. A list cell is named `.`.
    pub fn as_compound(&self) -> Option<(String, Vec<Term>)> {
        match self.heap.view(self.cell) {
            term::Term::Compound(name, arguments) => {
                Some((name.to_string(), self.parts(arguments)))
            }
            _ => None,
        }
    }

    fn parts(&self, cells: &[Cell]) -> Vec<Term> {
        cells.iter().map(|&cell| Term { heap: self.heap.clone(), cell }).collect()
    }
}

impl From<i64> for Term {
    fn from(value: i64) -> Term {
        Term::build(|heap| heap.integer(value))
    }
}

impl From<f64> for Term {
    fn from(value: f64) -> Term {
        Term::build(|heap| heap.float(value))
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Term) -> bool {
        let heap = &mut Heap::default();
        let (own, other) = (self.copy_to(heap), other.copy_to(heap));
        heap.is_variant(own, other)
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let variable_names = name_variables(&self.heap, self.cell, &[]);
        let options = WriteOptions { variable_names, ..WriteOptions::quoted() };
        let text = write_term(&self.heap, &STANDARD_SYNTAX, self.cell, &options);
        out.pad(text.as_deref().unwrap_or("..."))
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
