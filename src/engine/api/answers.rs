//! A running query, and its answers.

use std::fmt;
use std::ops::Index;

use super::{Engine, Error, Query, Term};

/// The answers of a query, in order. After an error there are no more. Dropping it ends the query.
#[must_use = "a query does nothing until an answer is asked for"]
pub struct Answers<'engine> {
    pub(super) engine: &'engine mut Engine,
    pub(super) query: Query,
    pub(super) names: Vec<String>,
}

impl Iterator for Answers<'_> {
    type Item = Result<Answer, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let values = self.query.next(self.engine).transpose()?;
        Some(values.map(|values| Answer(self.names.iter().cloned().zip(values).collect())))
    }
}

impl Drop for Answers<'_> {
    fn drop(&mut self) {
        // A panic in one of the host's predicates leaves the machine in the middle of a goal.
        if !std::thread::panicking() {
            self.query.close(self.engine);
        }
    }
}

impl fmt::Debug for Answers<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Answers").finish_non_exhaustive()
    }
}

/// The values of a query's variables. `answer["X"]` is that of `X`, and panics if there is none.
#[derive(Clone, Debug)]
pub struct Answer(pub(super) Vec<(String, Term)>);

impl Answer {
    /// The value of the variable with this name.
    pub fn get(&self, name: &str) -> Option<&Term> {
        self.iter().find(|binding| binding.0 == name).map(|binding| binding.1)
    }

    /// Each name and its value, in the order of the query.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Term)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }
}

impl Index<&str> for Answer {
    type Output = Term;

    fn index(&self, name: &str) -> &Term {
        self.get(name).unwrap_or_else(|| panic!("the query has no variable {name}"))
    }
}
