//! Sharing the work among the enumerations of plain, recursive and inventing programs.

use super::context::{Context, Enumeration};
use super::invention::Invention;
use super::language::Language;
use super::recursion::Recursion;
use super::rules::Rules;
use crate::term::Result;

/// Where recursion or invention is asked for, it gets this many times the work of plain rules.
const PREFERENCE: u64 = 4;

pub struct Search {
    lanes: Vec<Lane>,
}

struct Lane {
    enumeration: Box<dyn Enumeration>,
    share: u64,
    spent: u64,
    is_finished: bool,
}

impl Search {
    /// `depth` is how many invented predicates the language has.
    pub fn new(context: &mut Context, language: Language, depth: usize) -> Result<Search> {
        let lane = |enumeration, share| Lane { enumeration, share, spent: 0, is_finished: false };
        let mut lanes = vec![lane(Box::new(Rules::new(context, language.clone())), 1)];
        if language.max_clauses > 1 {
            for (&inputs, share) in language.recursions.iter().zip([PREFERENCE, 1]) {
                lanes.push(lane(
                    Box::new(Recursion::new(context, language.clone(), inputs)?),
                    share,
                ));
            }
            if context.prover.task.invented(depth, 1).is_some() {
                lanes.push(lane(Box::new(Invention::new(context, language, depth)?), PREFERENCE));
            }
        }
        Ok(Search { lanes })
    }

    /// Searches until no better program can exist, and says whether it got there with the budget
    /// and this `allowance`. Each better program that it finds tightens the bound on the rest.
    pub fn run(&mut self, context: &mut Context, allowance: u64) -> Result<bool> {
        let end = context.budget.spent().saturating_add(allowance);
        while let Some(lane) = self.most_neglected() {
            let start = context.budget.spent();
            if start > end || context.budget.is_spent()? {
                return Ok(false);
            }
            lane.is_finished = !lane.enumeration.advance(context)?;
            lane.spent += 1 + context.budget.spent() - start;
            if context.inventions.is_empty() && context.is_time_to_report() {
                context.show_progress(self.size_reached() + 1);
            }
        }
        Ok(true)
    }

    fn most_neglected(&mut self) -> Option<&mut Lane> {
        self.lanes.iter_mut().filter(|lane| !lane.is_finished).min_by_key(|it| it.spent / it.share)
    }

    /// Makes the most of what was found before the budget ran out.
    pub fn finish(&mut self, context: &mut Context) -> Result<()> {
        let mut open = self.lanes.iter_mut().filter(|lane| !lane.is_finished);
        open.try_for_each(|lane| lane.enumeration.finish(context).map(drop))
    }

    pub fn is_exact(&self) -> bool {
        self.lanes.iter().all(|lane| lane.is_finished && lane.enumeration.is_exact())
    }

    pub fn size_reached(&self) -> usize {
        let open =
            self.lanes.iter().filter(|lane| !lane.is_finished || !lane.enumeration.is_exact());
        open.map(|lane| lane.enumeration.size_reached()).min().unwrap_or(0)
    }
}
