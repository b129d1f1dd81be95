//! Terms that belong to no engine.

use std::fmt;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::{BigInt, Error};
use crate::engine::Diagnostic;
use crate::syntax::{Syntax, WriteOptions, name_variables, parse_term, write_term};
use crate::term::{self, Atom, Cell, Heap, Record};

static STANDARD_SYNTAX: LazyLock<Syntax> = LazyLock::new(Syntax::default);
static NO_CELLS: LazyLock<Heap> = LazyLock::new(Heap::default);

/// A Prolog term. It is a copy, which outlives its query and is cheap to clone and to take apart.
///
/// It displays as `writeq/1` writes it with the standard operators. Two terms are equal if they
/// differ at most in the names of their variables. The parts of one term share their variables, as
/// do the values of one answer and the terms of one [`Builder`](super::Builder).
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
    // An atom or a small integer needs none.
    heap: Option<Arc<Heap>>,
    pub(super) cell: Cell,
}

/// What a [`Term`] is, with its parts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Kind {
    /// An unbound variable. [`Term::identity`] tells it from others.
    Variable,
    /// An atom other than `[]`.
    Atom(String),
    /// An integer that fits.
    Integer(i64),
    /// Any other integer.
    BigInteger(BigInt),
    /// A float.
    Float(f64),
    /// A string.
    String(String),
    /// A proper list, which may be empty.
    List(Vec<Term>),
    /// Some elements and a tail that is no list, as in `[a|T]`.
    PartialList(Vec<Term>, Term),
    /// A name and its arguments. A cell of a cyclic list is named `.`.
    Compound(String, Vec<Term>),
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

    pub(super) fn keep(mut heap: Heap, cell: Cell) -> Term {
        heap.shrink();
        Term { heap: (heap.top() > 0).then(|| Arc::new(heap)), cell }
    }

    pub(super) fn copy_of(heap: &Heap, cell: Cell) -> Term {
        Term::copies(heap, &[cell]).remove(0)
    }

    /// Copies that still share their variables.
    pub(super) fn copies(heap: &Heap, cells: &[Cell]) -> Vec<Term> {
        if cells.iter().all(|&cell| !heap.deref(cell).is_pointer()) {
            return cells.iter().map(|&cell| Term { heap: None, cell: heap.deref(cell) }).collect();
        }
        let all = Term::keep(Record::of_all(heap, cells).into_heap(), Cell::NIL);
        all.parts(&all.heap().cells()[..cells.len()])
    }

    pub(super) fn copy_to(&self, heap: &mut Heap) -> Cell {
        Record::new(self.heap(), self.cell).load(heap)
    }

    /// Copies on `heap`, which still share their variables.
    pub(super) fn copy_all_to<'a>(
        terms: impl IntoIterator<Item = &'a Term>,
        heap: &mut Heap,
    ) -> Vec<Cell> {
        let mut cells = Vec::new();
        let mut by_heap: FxHashMap<*const Heap, (&Heap, Vec<usize>)> = FxHashMap::default();
        for term in terms {
            if let Some(own) = &term.heap {
                by_heap.entry(Arc::as_ptr(own)).or_insert((own, Vec::new())).1.push(cells.len());
            }
            cells.push(term.cell);
        }
        // The order of addresses would make that of the variables vary from run to run.
        let mut groups = Vec::from_iter(by_heap.into_values());
        groups.sort_by_key(|(_, places)| places[0]);
        for (own, places) in groups {
            let roots = Vec::from_iter(places.iter().map(|&place| cells[place]));
            let start = Record::of_all(own, &roots).load_all(heap);
            for (place, &copy) in places.into_iter().zip(&heap.cells()[start..]) {
                cells[place] = copy;
            }
        }
        cells
    }

    pub(super) fn heap(&self) -> &Heap {
        self.heap.as_deref().unwrap_or_else(|| &NO_CELLS)
    }
}

/// Taking terms apart. Each `as_` method gives `None` for a term of another kind.
impl Term {
    /// What it is, with its parts.
    ///
    /// ```
    /// use hornbeam::{Kind, Term};
    ///
    /// let Kind::Compound(_, parts) = Term::parse("p(X, X, Y)")?.kind() else { panic!() };
    /// assert_eq!(parts[0].kind(), Kind::Variable);
    /// assert_eq!(parts[0].identity(), parts[1].identity());
    /// assert_ne!(parts[0].identity(), parts[2].identity());
    /// # Ok::<(), hornbeam::Error>(())
    /// ```
    pub fn kind(&self) -> Kind {
        let heap = self.heap();
        match heap.view(self.cell) {
            term::Term::Var(_) => Kind::Variable,
            term::Term::Atom(Atom::NIL) => Kind::List(Vec::new()),
            term::Term::Atom(name) => Kind::Atom(name.with_text(str::to_owned)),
            term::Term::Number(term::Number::Int(value)) => Kind::Integer(value),
            term::Term::Number(term::Number::Big(value)) => Kind::BigInteger(value),
            term::Term::Number(term::Number::Float(value)) => Kind::Float(value),
            term::Term::String(text) => Kind::String(text),
            term::Term::Compound(name, arguments) => {
                let tail = heap.skip_list(self.cell).1;
                let elements = || heap.elements(self.cell).map(|cell| self.part(cell)).collect();
                match tail {
                    Cell::NIL => Kind::List(elements()),
                    _ if tail != heap.deref(self.cell) && !tail.is(term::Tag::List) => {
                        Kind::PartialList(elements(), self.part(tail))
                    }
                    _ => Kind::Compound(name.with_text(str::to_owned), self.parts(arguments)),
                }
            }
        }
    }

    /// A key that is the same for two occurrences of one variable, or of one shared subterm, for as
    /// long as both are kept.
    pub fn identity(&self) -> (usize, u64) {
        (std::ptr::from_ref(self.heap()).addr(), self.heap().deref(self.cell).bits())
    }

    /// Whether it contains itself, so that a walk over its parts would not end.
    pub fn is_cyclic(&self) -> bool {
        self.heap().deref(self.cell).is_compound() && self.heap().is_cyclic(self.cell)
    }

    /// Whether it is an unbound variable.
    pub fn is_variable(&self) -> bool {
        self.heap().is_var(self.cell)
    }

    /// The name of an atom.
    pub fn as_atom(&self) -> Option<String> {
        self.heap().deref(self.cell).as_atom().as_ref().map(Atom::to_string)
    }

    /// The text of a string.
    pub fn as_string(&self) -> Option<String> {
        match self.heap().view(self.cell) {
            term::Term::String(text) => Some(text),
            _ => None,
        }
    }

    /// An integer, if it fits. [`kind`](Term::kind) gives any.
    pub fn as_i64(&self) -> Option<i64> {
        match self.heap().as_number(self.cell)? {
            term::Number::Int(value) => Some(value),
            _ => None,
        }
    }

    /// Any number, as the nearest float.
    pub fn as_f64(&self) -> Option<f64> {
        self.heap().as_number(self.cell).map(|number| number.to_f64())
    }

    /// The elements of a proper list.
    pub fn as_list(&self) -> Option<Vec<Term>> {
        Some(self.parts(&self.heap().expect_list(self.cell).ok()?))
    }

    /// The name and the arguments of a compound term. A list cell is named `.`.
    pub fn as_compound(&self) -> Option<(String, Vec<Term>)> {
        match self.heap().view(self.cell) {
            term::Term::Compound(name, arguments) => {
                Some((name.to_string(), self.parts(arguments)))
            }
            _ => None,
        }
    }

    fn part(&self, cell: Cell) -> Term {
        let cell = self.heap().deref(cell);
        Term { heap: cell.is_pointer().then(|| self.heap.clone()).flatten(), cell }
    }

    pub(super) fn parts<'a>(&self, cells: impl IntoIterator<Item = &'a Cell>) -> Vec<Term> {
        cells.into_iter().map(|&cell| self.part(cell)).collect()
    }
}

impl From<BigInt> for Term {
    fn from(value: BigInt) -> Term {
        Term::build(|heap| heap.number(&value.into()))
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
        let variable_names = name_variables(self.heap(), self.cell, &[]);
        let options = WriteOptions { variable_names, ..WriteOptions::quoted() };
        let text = write_term(self.heap(), &STANDARD_SYNTAX, self.cell, &options);
        out.pad(text.as_deref().unwrap_or("..."))
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
