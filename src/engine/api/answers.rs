//! A running query, and its answers.

use std::fmt;
use std::ops::Index;

use super::{Error, Term};
use crate::builtins::Session;
use crate::machine::Query;
use crate::syntax::{ReadTerm, Variable};
use crate::term::Mark;

/// The answers of a query, in order. After an error there are no more. Dropping it ends the query.
#[must_use = "a query does nothing until an answer is asked for"]
pub struct Answers<'engine> {
    session: &'engine mut Session,
    query: Option<Query>,
    variables: Vec<Variable>,
    /// The heap before the goal was built.
    mark: Mark,
}

impl Answers<'_> {
    pub(super) fn open(
        session: &mut Session,
        goal: Result<ReadTerm, Error>,
        mark: Mark,
    ) -> Result<Answers<'_>, Error> {
        let mut answers = Answers { session, query: None, variables: Vec::new(), mark };
        let (goal, session) = (goal?, &mut *answers.session);
        session.begin_query(goal.term);
        let query = Query::open(session, goal.term, None);
        answers.query = Some(query.map_err(|error| Error::new(session, &error))?);
        answers.variables = goal.variables;
        Ok(answers)
    }

    fn close(&mut self) {
        if let Some(query) = self.query.take() {
            query.close(self.session);
        }
    }
}

impl Iterator for Answers<'_> {
    type Item = Result<Answer, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let _files = self.session.enter_files();
        let found = self.query.as_mut()?.next(self.session);
        self.session.streams.flush();
        if let Ok(true) = found {
            let cells: Vec<_> = self.variables.iter().map(|variable| variable.cell).collect();
            let names = self.variables.iter().map(|variable| variable.name.to_string());
            return Some(Ok(Answer(
                names.zip(Term::copies(self.session.heap(), &cells)).collect(),
            )));
        }
        self.close();
        found.err().map(|error| Err(Error::new(self.session, &error)))
    }
}

impl Drop for Answers<'_> {
    fn drop(&mut self) {
        let _files = self.session.enter_files();
        self.close();
        self.session.streams.flush();
        self.session.machine.limits.alarm = None;
        self.session.heap().release(self.mark);
    }
}

impl fmt::Debug for Answers<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Answers").finish_non_exhaustive()
    }
}

/// The values of a query's variables. `answer["X"]` is that of `X`, and panics if there is none.
#[derive(Clone, Debug)]
pub struct Answer(Vec<(String, Term)>);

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
