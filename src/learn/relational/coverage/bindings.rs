//! Tables of bindings: one row of values for each way in which an example satisfies a body.

use crate::learn::relational::proof::{Probe, Prover, Value};
use crate::learn::relational::work::Work;
use crate::term::Result;

/// The rows of an example are together.
#[derive(Clone, Default)]
pub struct Bindings {
    width: usize,
    values: Vec<Value>,
    /// The example of each row.
    pub origins: Vec<u32>,
}

impl Bindings {
    /// One row for each of these numbered examples.
    pub fn new<'a>(width: usize, rows: impl Iterator<Item = (usize, &'a Vec<Value>)>) -> Bindings {
        let mut bindings = Bindings::empty(width);
        rows.for_each(|(example, row)| _ = bindings.push(example as u32, row));
        bindings
    }

    /// Adds a row that starts with these values, and lends it to be filled.
    #[inline]
    pub fn push(&mut self, origin: u32, start: &[Value]) -> &mut [Value] {
        let place = self.values.len();
        self.origins.push(origin);
        self.values.extend_from_slice(start);
        self.values.resize(place + self.width, 0);
        &mut self.values[place..]
    }

    pub fn empty(width: usize) -> Bindings {
        Bindings { width, ..Bindings::default() }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn bytes(&self) -> usize {
        size_of::<Value>() * (self.values.capacity() + self.origins.capacity())
    }

    /// Each row, after the number of its example.
    pub fn numbered_rows(&self) -> impl Iterator<Item = (usize, &[Value])> + Clone {
        self.origins.iter().map(|&example| example as usize).zip(self.rows())
    }

    pub fn len(&self) -> usize {
        self.origins.len()
    }

    pub fn examples(&self) -> usize {
        let changes = self.origins.windows(2).filter(|pair| pair[0] != pair[1]).count();
        changes + usize::from(!self.origins.is_empty())
    }

    /// How many examples have a row whose number passes.
    pub fn examples_where(&self, passes: impl Fn(usize) -> bool) -> usize {
        let (mut last, mut count) = (u32::MAX, 0);
        for (row, &example) in self.origins.iter().enumerate() {
            let is_first = passes(row) & (example != last);
            count += usize::from(is_first);
            last = if is_first { example } else { last };
        }
        count
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[Value] {
        &self.values[index * self.width..][..self.width]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Value]> + Clone {
        (0..self.len()).map(|index| self.row(index))
    }

    pub fn column(&self, variable: usize) -> impl Iterator<Item = Value> {
        self.values.chunks_exact(self.width).map(move |row| row[variable])
    }

    /// The bindings after one more literal, or `None` if they are more than `most`.
    pub fn extended(
        &self,
        prover: &mut Prover,
        probe: &Probe,
        most: usize,
    ) -> Result<Option<Bindings>> {
        let outputs = if probe.is_negated { &[][..] } else { &probe.outputs };
        let width = outputs.iter().fold(self.width, |width, output| width.max(output + 1));
        let (values, origins) =
            (Vec::with_capacity(self.len() * width), Vec::with_capacity(self.len()));
        let mut extended = Bindings { width, values, origins };
        for (row, &origin) in self.rows().zip(&self.origins) {
            let answers = prover.call(probe, row)?;
            for index in 0..probe.extensions(answers) {
                let row = extended.push(origin, row);
                prover.bind(probe, answers, index, row);
            }
            if extended.len() > most {
                break;
            }
        }
        prover.charge(Work::Row, extended.len());
        Ok((extended.len() <= most).then_some(extended))
    }
}
