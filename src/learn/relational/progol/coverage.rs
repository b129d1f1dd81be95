//! The coverage of a clause, as the intersection of that of its independent parts.
//!
//! Literals that share no variable outside the head can be proved apart. The same parts come up
//! again and again, under other seeds too, so what each is known to cover is kept.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::learn::relational::coverage::Join;
use crate::learn::relational::hypothesis::{Argument, Literal};
use crate::learn::relational::proof::{Prover, Value};
use crate::term::Result;

/// The cache starts afresh when it passes this many bytes.
const CACHE_SIZE: usize = 24 << 20;
const BYTES_PER_ENTRY: usize = 120;
const BITS: usize = usize::BITS as usize;

#[derive(Default)]
pub struct Cache {
    /// Where in `words` each part has the examples that it was tested on, and then those it covers.
    parts: FxHashMap<SmallVec<[u32; 16]>, usize>,
    words: Vec<usize>,
    /// The part in hand: its literals in a canonical order, its variables and its key.
    order: Vec<usize>,
    numbers: Vec<usize>,
    key: Vec<u32>,
    start: usize,
}

/// One part of a clause, ready to be tested.
pub struct Part<'a> {
    cache: &'a mut Cache,
    literals: &'a [Literal],
    head_width: usize,
    join: Option<Join>,
}

impl Cache {
    /// The part of the clause `body` that its last literal belongs to.
    pub fn last_part<'a>(
        &'a mut self,
        head: usize,
        head_width: usize,
        literals: &'a [Literal],
        body: &[usize],
        examples: usize,
    ) -> Part<'a> {
        self.connect(head_width, literals, body);
        self.canonise(head, head_width, literals);
        if self.words.len() * size_of::<usize>() + self.parts.len() * BYTES_PER_ENTRY > CACHE_SIZE {
            self.parts.clear();
            self.words.clear();
        }
        self.start = self.parts.get(&self.key[..]).copied().unwrap_or_else(|| {
            let start = self.words.len();
            self.words.resize(start + 2 * examples.div_ceil(BITS), 0);
            self.parts.insert(self.key[..].into(), start);
            start
        });
        Part { cache: self, literals, head_width, join: None }
    }

    fn connect(&mut self, head_width: usize, literals: &[Literal], body: &[usize]) {
        self.order.clear();
        self.order.extend(body.last());
        let mut next = 0;
        while let Some(&member) = self.order.get(next) {
            for variable in literals[member].variables().filter(|&variable| variable >= head_width)
            {
                for &other in body {
                    if literals[other].args.contains(&Argument::Variable(variable))
                        && !self.order.contains(&other)
                    {
                        self.order.push(other);
                    }
                }
            }
            next += 1;
        }
    }

    /// Orders the literals so that tests come as early as they can, which is also nearly always
    /// the same order for the same part, and numbers the variables by it.
    fn canonise(&mut self, head: usize, head_width: usize, literals: &[Literal]) {
        self.numbers.clear();
        self.numbers.extend(0..head_width);
        self.key.clear();
        self.key.push(head as u32);
        for place in 0..self.order.len() {
            let number = |variable| self.numbers.iter().position(|&known| known == variable);
            let rank = |index: &usize| {
                let literal = &literals[self.order[*index]];
                let is_blocked = literal.input_variables().any(|input| number(input).is_none());
                let outputs =
                    literal.variables().filter(|&variable| number(variable).is_none()).count();
                (is_blocked, outputs, literal.relation, literal.variables().find_map(number))
            };
            let first = if place + 1 == self.order.len() {
                place
            } else {
                (place..self.order.len()).min_by_key(rank).unwrap_or(place)
            };
            self.order.swap(place, first);
            let literal = &literals[self.order[place]];
            self.key.push(literal.relation.0 << 1 | u32::from(literal.is_negated));
            for &arg in &literal.args {
                let code = match self.renumbered(arg) {
                    Argument::Variable(variable) => (variable as u32) << 1,
                    Argument::Constant(value) => value << 1 | 1,
                };
                self.key.push(code);
            }
        }
    }

    fn renumbered(&mut self, arg: Argument) -> Argument {
        let Argument::Variable(variable) = arg else { return arg };
        Argument::Variable(self.numbers.iter().position(|&known| known == variable).unwrap_or_else(
            || {
                self.numbers.push(variable);
                self.numbers.len() - 1
            },
        ))
    }
}

impl Part<'_> {
    /// Keeps in `examples` those that the part covers, and gives their number. Stops with `None`
    /// as soon as that number is sure to be outside `wanted`.
    pub fn filter(
        &mut self,
        prover: &mut Prover,
        rows: &[Option<Vec<Value>>],
        examples: &mut FixedBitSet,
        wanted: std::ops::RangeInclusive<usize>,
    ) -> Result<Option<usize>> {
        let (start, words) = (self.cache.start, examples.as_mut_slice());
        let length = words.len();
        let (mut sure, mut possible) = (0, 0);
        for (index, word) in words.iter_mut().enumerate() {
            let (tested, covered) =
                (self.cache.words[start + index], self.cache.words[start + length + index]);
            *word &= covered | !tested;
            sure += (*word & tested).count_ones() as usize;
            possible += word.count_ones() as usize;
        }
        for (index, word) in words.iter_mut().enumerate() {
            let mut untested = *word & !self.cache.words[start + index];
            while untested != 0 && sure <= *wanted.end() && possible >= *wanted.start() {
                let (bit, example) = (
                    untested & untested.wrapping_neg(),
                    index * BITS + untested.trailing_zeros() as usize,
                );
                untested ^= bit;
                if rows[example]
                    .as_ref()
                    .map_or(Ok(false), |row| self.join(prover).holds(prover, row))?
                {
                    self.cache.words[start + length + index] |= bit;
                    sure += 1;
                } else {
                    *word ^= bit;
                    possible -= 1;
                }
                self.cache.words[start + index] |= bit;
            }
        }
        Ok((sure == possible && wanted.contains(&sure)).then_some(sure))
    }

    pub fn join(&mut self, prover: &mut Prover) -> &mut Join {
        self.join.get_or_insert_with(|| {
            let count = self.cache.order.len();
            let renumber = |place: usize| {
                let literal = &self.literals[self.cache.order[place]];
                Literal {
                    args: literal.args.iter().map(|&arg| self.cache.renumbered(arg)).collect(),
                    ..*literal
                }
            };
            let body: SmallVec<[Literal; 4]> = (0..count).map(renumber).collect();
            Join::new(prover, self.head_width, &body)
        })
    }
}
