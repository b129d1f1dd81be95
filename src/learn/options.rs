//! Option lists, checked against the names that their owner knows.

use std::fmt::Debug;
use std::ops::RangeBounds;

use rand::SeedableRng;

use crate::platform::workers;
use crate::term::{Atom, Cell, Error, Heap, Result};
pub use crate::text::spelling::closest as nearest;

/// The options that every learner takes.
pub const COMMON: &[&str] = &["assert", "explain", "seed", "threads", "time_limit"];

const DEFAULT_SEED: u64 = 1;
const MAX_THREADS: usize = 256;

/// Its stream is the same in every version and on every platform.
pub type Random = rand_chacha::ChaCha8Rng;

pub fn random(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

/// The `domain_error` for a term whose name is none of `valid`. It names one that is close.
pub fn unknown(heap: &Heap, domain: &'static str, culprit: Cell, valid: &[&str]) -> Error {
    let name = heap.functor(culprit).map(|functor| functor.name.text()).unwrap_or_default();
    let names = valid.iter().filter_map(|choice| choice.split('(').next());
    let choices = valid.join(", ");
    Error::domain(domain, culprit).because(match nearest(&name, names) {
        Some(guess) if guess != name.as_str() => {
            format!("did you mean {guess}? The choices are {choices}")
        }
        _ => format!("the choices are {choices}"),
    })
}

/// A list of `Name(Value)` or `Name = Value`. Where a name is repeated, the first counts.
pub struct Options<'heap> {
    pub heap: &'heap Heap,
    given: Vec<Given>,
}

struct Given {
    name: Atom,
    value: Cell,
    whole: Cell,
}

impl<'heap> Options<'heap> {
    /// Checks `list` against groups of valid names, such as `&[&["beam"], COMMON]`.
    pub fn new(heap: &'heap Heap, list: Cell, valid: &[&[&str]]) -> Result<Options<'heap>> {
        let valid = valid.concat();
        let check = |whole: Cell| {
            let pair = heap.match_compound::<2>(whole, Atom::EQUALS);
            let named = pair.map_or(whole, |[name, _]| name);
            let name = heap.functor(heap.expect_bound(named)?).map(|functor| functor.name);
            let Some(name) = name.filter(|name| valid.iter().any(|valid| name == valid)) else {
                return Err(unknown(heap, "option", named, &valid));
            };
            match (pair, heap.args(whole)) {
                (Some([_, value]), _) | (None, &[value]) => {
                    Ok(Given { name, value: heap.expect_bound(value)?, whole })
                }
                _ => Err(Error::domain("option", whole).because(format!("write {name}(Value)"))),
            }
        };
        let given = heap.expect_list(list)?.into_iter().map(check).collect::<Result<_>>()?;
        Ok(Options { heap, given })
    }

    fn find(&self, name: &str) -> Option<&Given> {
        self.given.iter().find(|given| given.name == name)
    }

    /// The dereferenced value, which is bound.
    pub fn get(&self, name: &str) -> Option<Cell> {
        self.find(name).map(|given| given.value)
    }

    /// The error for an option whose value is not what was `expected`.
    pub fn invalid(&self, name: &str, expected: &str) -> Error {
        let culprit = self.find(name).map_or_else(|| name.into(), |given| given.whole);
        Error::domain("option", culprit).because(format!("{name} takes {expected}"))
    }

    /// What `read` makes of the value, if the option was given.
    pub fn read<T>(
        &self,
        name: &str,
        expected: &str,
        read: impl FnOnce(Cell) -> Option<T>,
    ) -> Result<Option<T>> {
        let checked = |value| read(value).ok_or_else(|| self.invalid(name, expected));
        self.get(name).map(checked).transpose()
    }

    pub fn flag(&self, name: &str) -> Result<Option<bool>> {
        self.read(name, "true or false", |value| self.heap.expect_bool(value).ok())
    }

    pub fn count(&self, name: &str, range: impl RangeBounds<usize>) -> Result<Option<usize>> {
        self.read(name, &format!("an integer{}", describe(&range)), |value| {
            self.heap.expect_count(value).ok().filter(|count| range.contains(count))
        })
    }

    pub fn number(&self, name: &str, range: impl RangeBounds<f64>) -> Result<Option<f64>> {
        self.read(name, &format!("a number{}", describe(&range)), |value| {
            finite(self.heap, value).filter(|number| range.contains(number))
        })
    }

    /// The meaning of the atom that was chosen among `choices`.
    pub fn choice<T: Clone>(&self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let choose = |value: Cell| {
            let chosen = choices.iter().find(|(word, _)| value == Cell::from(*word));
            chosen.map(|(_, meaning)| meaning.clone()).ok_or_else(|| {
                let words: Vec<&str> = choices.iter().map(|(word, _)| *word).collect();
                unknown(self.heap, "option_value", value, &words)
            })
        };
        self.get(name).map(choose).transpose()
    }

    /// The elements of a list, or a lone value as a list of one. None if it was not given.
    pub fn list(&self, name: &str) -> Vec<Cell> {
        let elements = |value| self.heap.expect_list(value).unwrap_or_else(|_| vec![value]);
        self.get(name).map(elements).unwrap_or_default()
    }
}

/// The value of a number that is neither infinite nor NaN.
pub fn finite(heap: &Heap, cell: Cell) -> Option<f64> {
    heap.as_number(cell).map(|number| number.to_f64()).filter(|number| number.is_finite())
}

fn describe<T: Debug>(range: &impl RangeBounds<T>) -> String {
    use std::ops::Bound::{Excluded, Included, Unbounded};
    match (range.start_bound(), range.end_bound()) {
        (Included(low), Included(high)) => format!(" from {low:?} to {high:?}"),
        (Included(low) | Excluded(low), Included(high) | Excluded(high)) => {
            format!(" between {low:?} and {high:?}")
        }
        (Included(low) | Excluded(low), Unbounded) => format!(" from {low:?} up"),
        (Unbounded, _) => String::new(),
    }
}

/// The values of the [`COMMON`] options.
#[derive(Clone, Copy)]
pub struct Common {
    pub assert: bool,
    pub explain: bool,
    pub seed: u64,
    /// `as(Name)`.
    pub name: Option<Atom>,
    /// One for each core, unless given.
    pub threads: Option<usize>,
    /// In seconds.
    pub time_limit: Option<f64>,
}

impl Default for Common {
    fn default() -> Common {
        Common {
            assert: true,
            explain: false,
            seed: DEFAULT_SEED,
            name: None,
            threads: None,
            time_limit: None,
        }
    }
}

impl Common {
    pub fn new(options: &Options) -> Result<Common> {
        Common::default().overridden_by(options)
    }

    pub fn overridden_by(self, options: &Options) -> Result<Common> {
        let seed = options.read("seed", "an integer", |seed| options.heap.expect_int(seed).ok())?;
        Ok(Common {
            assert: options.flag("assert")?.unwrap_or(self.assert),
            explain: options.flag("explain")?.unwrap_or(self.explain),
            seed: seed.map_or(self.seed, |seed| seed as u64),
            name: options.read("as", "an atom", Cell::as_atom)?.or(self.name),
            threads: options.count("threads", 1..=MAX_THREADS)?.or(self.threads),
            time_limit: options.number("time_limit", 0.0..)?.or(self.time_limit),
        })
    }

    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(workers::cores)
    }
}
