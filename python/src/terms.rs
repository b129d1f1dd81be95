//! Python's values as terms, and terms as Python's values. Neither way recurses.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};

use hornbeam::{BigInt, Builder, Kind, Part, Term};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyBool, PyBytes, PyFloat, PyInt, PyList, PyString, PyTuple};

use crate::errors;

/// What `hornbeam._terms` defines.
struct Classes {
    compound: Py<PyAny>,
    string: Py<PyAny>,
    variable: Py<PyAny>,
    plain: Py<PyAny>,
}

fn classes(py: Python<'_>) -> PyResult<&Classes> {
    static CLASSES: PyOnceLock<Classes> = PyOnceLock::new();
    CLASSES.get_or_try_init(py, || {
        let module = py.import("hornbeam._terms")?;
        let get = |name: &str| module.getattr(name).map(Bound::unbind);
        Ok(Classes {
            compound: get("Compound")?,
            string: get("String")?,
            variable: get("Var")?,
            plain: get("plain")?,
        })
    })
}

/// A term that stays in Rust, as a large model does.
#[pyclass(frozen, module = "hornbeam._native")]
pub struct Record(pub Term);

#[pymethods]
impl Record {
    #[new]
    fn new(py: Python<'_>, text: &str) -> PyResult<Record> {
        Term::parse(text).map(Record).map_err(|error| errors::to_python(py, error, &[]))
    }

    fn value<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Decoder::new(py).decode(&self.0)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    /// A pickle has the term's text, which every later version reads.
    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }
}

pub fn encode(value: &Bound<'_, PyAny>) -> PyResult<Term> {
    let mut encoder = Encoder::default();
    let part = encoder.encode(value)?;
    Ok(encoder.builder.finish(&[part]).remove(0))
}

/// A value as `writeq/1` writes it, with the names of its variables.
#[pyfunction]
pub fn write(value: &Bound<'_, PyAny>) -> PyResult<String> {
    let mut encoder = Encoder::default();
    let part = encoder.encode(value)?;
    let Encoder { mut builder, variables, .. } = encoder;
    for (name, variable) in variables {
        let name = builder.atom(&name);
        let named = builder.compound("$VAR", &[name]);
        builder.unify(variable, named);
    }
    Ok(builder.finish(&[part])[0].to_string())
}

/// Makes terms in which variables of one name are one variable.
#[derive(Default)]
pub struct Encoder {
    pub builder: Builder,
    /// Whether `None` and NaN are the atom `?`, as they are in a row.
    pub allows_missing: bool,
    /// In the order of their first occurrence.
    pub names: Vec<String>,
    pub variables: HashMap<String, Part>,
}

/// A list, a tuple or a compound whose parts are being encoded.
struct Container<'py> {
    value: Bound<'py, PyAny>,
    name: Option<String>,
    items: std::vec::IntoIter<Bound<'py, PyAny>>,
    /// Where its parts start on the stack.
    start: usize,
}

enum Encoded<'py> {
    Whole(Part),
    Opened(Option<String>, Vec<Bound<'py, PyAny>>),
}

impl Encoder {
    pub fn name_variable(&mut self, name: &str, part: Part) {
        self.names.push(name.into());
        self.variables.insert(name.into(), part);
    }

    pub fn encode<'py>(&mut self, root: &Bound<'py, PyAny>) -> PyResult<Part> {
        let mut open: Vec<Container<'py>> = Vec::new();
        let mut parts = Vec::new();
        // By address, which holding the value keeps in use. One that is still open has no part.
        let mut seen: HashMap<usize, (Bound<'py, PyAny>, Option<Part>)> = HashMap::new();
        let mut next = Some(root.clone());
        loop {
            if let Some(value) = next {
                let start = parts.len();
                match self.flat(&value, &mut parts)? {
                    Some(part) => parts.push(part),
                    None => match seen.get(&value.as_ptr().addr()) {
                        Some(&(_, Some(part))) => parts.push(part),
                        Some(_) => {
                            return Err(PyValueError::new_err("a term cannot contain itself"));
                        }
                        None => match self.open(&value)? {
                            Encoded::Whole(part) => parts.push(part),
                            Encoded::Opened(name, items) => {
                                seen.insert(value.as_ptr().addr(), (value.clone(), None));
                                open.push(Container {
                                    value,
                                    name,
                                    items: items.into_iter(),
                                    start,
                                });
                            }
                        },
                    },
                }
            } else if let Some(Container { value, name, start, .. }) = open.pop() {
                let part = match name {
                    Some(name) => self.builder.compound(&name, &parts[start..]),
                    None => self.builder.list(&parts[start..]),
                };
                parts.truncate(start);
                parts.push(part);
                seen.insert(value.as_ptr().addr(), (value, Some(part)));
            }
            let Some(container) = open.last_mut() else { return Ok(parts[0]) };
            next = container.items.next();
        }
    }

    /// An atom or a number, or a row of them. The top of `stack` is used for a while.
    fn flat(&mut self, value: &Bound<'_, PyAny>, stack: &mut Vec<Part>) -> PyResult<Option<Part>> {
        if let Ok(row) = value.cast_exact::<PyTuple>() {
            self.flat_row(row.iter(), stack)
        } else if let Ok(row) = value.cast_exact::<PyList>() {
            self.flat_row(row.iter(), stack)
        } else {
            self.atomic(value)
        }
    }

    fn flat_row<'py>(
        &mut self,
        items: impl Iterator<Item = Bound<'py, PyAny>>,
        stack: &mut Vec<Part>,
    ) -> PyResult<Option<Part>> {
        let start = stack.len();
        for item in items {
            let Some(part) = self.atomic(&item)? else {
                stack.truncate(start);
                return Ok(None);
            };
            stack.push(part);
        }
        let list = self.builder.list(&stack[start..]);
        stack.truncate(start);
        Ok(Some(list))
    }

    fn atomic(&mut self, value: &Bound<'_, PyAny>) -> PyResult<Option<Part>> {
        let builder = &mut self.builder;
        Ok(Some(if let Ok(truth) = value.cast_exact::<PyBool>() {
            builder.atom(if truth.is_true() { "true" } else { "false" })
        } else if value.is_instance_of::<PyInt>() {
            match value.extract() {
                Ok(small) => builder.integer(small),
                Err(_) => builder.big_integer(big_integer(value)?),
            }
        } else if let Ok(text) = value.cast::<PyString>() {
            builder.atom(text.to_str()?)
        } else if let Ok(number) = value.cast::<PyFloat>() {
            match number.value() {
                number if number.is_nan() && self.allows_missing => builder.atom("?"),
                number => builder.float(number),
            }
        } else if value.is_none() && self.allows_missing {
            builder.atom("?")
        } else {
            return Ok(None);
        }))
    }

    fn open<'py>(&mut self, value: &Bound<'py, PyAny>) -> PyResult<Encoded<'py>> {
        let py = value.py();
        let classes = classes(py)?;
        let text = |name| value.getattr(name)?.extract::<String>();
        let items = |items: &Bound<'py, PyAny>| items.try_iter()?.collect::<PyResult<Vec<_>>>();
        Ok(if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
            Encoded::Opened(None, items(value)?)
        } else if value.is_instance(classes.compound.bind(py))? {
            let arguments = items(&value.getattr(intern!(py, "args"))?)?;
            Encoded::Opened(Some(text(intern!(py, "name"))?), arguments)
        } else if value.is_instance(classes.variable.bind(py))? {
            Encoded::Whole(self.variable(&text(intern!(py, "name"))?))
        } else if value.is_instance(classes.string.bind(py))? {
            Encoded::Whole(self.builder.string(&text(intern!(py, "text"))?))
        } else if let Ok(record) = value.cast::<Record>() {
            Encoded::Whole(self.builder.insert([&record.get().0])[0])
        } else {
            let plain = classes.plain.bind(py).call1((value,))?;
            match self.atomic(&plain)? {
                Some(part) => Encoded::Whole(part),
                None if plain.is_none() => {
                    return Err(PyTypeError::new_err(format!("Prolog has no term for {value}")));
                }
                None => self.open(&plain)?,
            }
        })
    }

    fn variable(&mut self, name: &str) -> Part {
        self.variables.get(name).copied().unwrap_or_else(|| {
            let part = self.builder.variable();
            if name != "_" {
                self.name_variable(name, part);
            }
            part
        })
    }
}

fn big_integer(value: &Bound<'_, PyAny>) -> PyResult<BigInt> {
    let length = value.call_method0("bit_length")?.extract::<usize>()? / 8 + 1;
    let signed = [("signed", true)].into_py_dict(value.py())?;
    let bytes = value.call_method("to_bytes", (length, "little"), Some(&signed))?;
    Ok(BigInt::from_le_bytes(bytes.cast::<PyBytes>()?.as_bytes()))
}

/// Makes values in which one variable has one name, and shared parts stay shared.
pub struct Decoder<'py> {
    py: Python<'py>,
    seen: Option<HashMap<(usize, u64), Bound<'py, PyAny>>>,
    pub has_variables: bool,
}

enum Shape {
    List,
    /// Its last part is the tail.
    PartialList,
    Compound(String),
}

/// A term whose parts are being decoded.
struct Parent {
    identity: (usize, u64),
    shape: Shape,
    parts: std::vec::IntoIter<Term>,
    /// Where their values start on the stack.
    start: usize,
}

enum Decoded<'py> {
    Whole(Bound<'py, PyAny>),
    Opened(Shape, Vec<Term>),
}

impl<'py> Decoder<'py> {
    pub fn new(py: Python<'py>) -> Decoder<'py> {
        Decoder { py, seen: None, has_variables: false }
    }

    /// Gives the variable `term` this name.
    pub fn name_variable(&mut self, name: &str, term: &Term) -> PyResult<Bound<'py, PyAny>> {
        let variable = classes(self.py)?.variable.bind(self.py).call1((name,))?;
        self.seen.get_or_insert_default().insert(term.identity(), variable.clone());
        self.has_variables = true;
        Ok(variable)
    }

    pub fn decode(&mut self, root: &Term) -> PyResult<Bound<'py, PyAny>> {
        let (shape, parts) = match self.open(root)? {
            Decoded::Whole(value) => return Ok(value),
            Decoded::Opened(shape, parts) => (shape, parts.into_iter()),
        };
        if root.is_cyclic() {
            let cause = "the term is cyclic, so it has no value in Python. A variable whose name \
                         starts with _ is left out of the answer";
            return Err(PyValueError::new_err(cause));
        }
        let mut open = vec![Parent { identity: root.identity(), shape, parts, start: 0 }];
        let mut values = Vec::new();
        while let Some(parent) = open.last_mut() {
            if let Some(part) = parent.parts.next() {
                match self.open(&part)? {
                    Decoded::Whole(value) => values.push(value),
                    Decoded::Opened(shape, parts) => {
                        let (identity, start) = (part.identity(), values.len());
                        open.push(Parent { identity, shape, parts: parts.into_iter(), start });
                    }
                }
            } else if let Some(Parent { identity, shape, start, .. }) = open.pop() {
                let value = self.join(shape, values.drain(start..))?;
                if !open.is_empty() {
                    self.seen.get_or_insert_default().insert(identity, value.clone());
                }
                values.push(value);
            }
        }
        Ok(values.remove(0))
    }

    fn open(&mut self, term: &Term) -> PyResult<Decoded<'py>> {
        static VARIABLES: AtomicU64 = AtomicU64::new(0);
        let py = self.py;
        if let Some(known) = self.seen.as_ref().and_then(|seen| seen.get(&term.identity())) {
            return Ok(Decoded::Whole(known.clone()));
        }
        Ok(Decoded::Whole(match term.kind() {
            Kind::Atom(name) => PyString::new(py, &name).into_any(),
            Kind::Integer(value) => PyInt::new(py, value).into_any(),
            Kind::Float(value) => PyFloat::new(py, value).into_any(),
            Kind::BigInteger(value) => {
                let bytes = PyBytes::new(py, &value.to_le_bytes());
                let signed = [("signed", true)].into_py_dict(py)?;
                py.get_type::<PyInt>().call_method(
                    "from_bytes",
                    (bytes, "little"),
                    Some(&signed),
                )?
            }
            Kind::String(text) => classes(py)?.string.bind(py).call1((text,))?,
            Kind::Variable => {
                let number = VARIABLES.fetch_add(1, Ordering::Relaxed);
                self.name_variable(&format!("_G{number}"), term)?
            }
            Kind::List(elements) if elements.is_empty() => PyList::empty(py).into_any(),
            Kind::List(elements) => return Ok(Decoded::Opened(Shape::List, elements)),
            Kind::PartialList(mut elements, tail) => {
                elements.push(tail);
                return Ok(Decoded::Opened(Shape::PartialList, elements));
            }
            Kind::Compound(name, parts) => {
                return Ok(Decoded::Opened(Shape::Compound(name), parts));
            }
            _ => return Err(PyTypeError::new_err(format!("Python has no value for {term}"))),
        }))
    }

    fn join(
        &self,
        shape: Shape,
        mut parts: std::vec::Drain<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = self.py;
        let compound = classes(py)?.compound.bind(py);
        match shape {
            Shape::List => Ok(PyList::new(py, parts)?.into_any()),
            Shape::Compound(name) => compound.call1((name, PyTuple::new(py, parts)?)),
            Shape::PartialList => {
                let tail = parts.next_back().expect("a partial list has a tail");
                parts.try_rfold(tail, |tail, head| compound.call1((".", (head, tail))))
            }
        }
    }
}
