//! Long rules, as conjunctions of short ones that each cover the positives (Hocquette, Niskanen,
//! Morel, Järvisalo and Cropper, 2024). Choosing them is set cover with the classes swapped: each
//! piece rules out some negatives. A piece may be recursive, and is then an invented predicate.

use std::sync::Arc;

use super::constraints::is_forbidden;
use super::context::Context;
use super::descents::{DESCENT_SIZE, Descent, base_language, descents};
use super::frontier::{Node, Tested};
use super::gathering::{Gathering, Piece, all_positives};
use super::problem::{Best, Problem};
use super::search::{Space, Turns};
use crate::learn::relational::coverage::bits::{self, Word};
use crate::learn::relational::coverage::{Item, SetCover, Weights};
use crate::learn::relational::refine::body::{Mask, first_n, in_mask};
use crate::learn::relational::refine::{Callee, Goal, Grammar, Program, Usage};
use crate::learn::relational::verdict::{Reason, Verdict};
use crate::learn::relational::work::{BATCH_WORK, Work};
use crate::term::Result;

/// In a program of several long rules, each covers at least this share of the positives.
const SOME_POSITIVES: f64 = 0.25;
const MOST_RULES: usize = 4;
/// From how many positives in turn such a rule is sought.
const SEEDS: usize = 3;
/// For such a rule, a lost positive may be left to another.
const ONE_OF_SEVERAL: Weights = Weights { literal: 3, missed: 1 << 12, wrong: 1 };
const NOISY_ONE_OF_SEVERAL: Weights = Weights { literal: 2, missed: 2, wrong: 1 };
/// When there are twice this many pieces, those that tell the classes apart least are dropped.
const ROOM: usize = 4000;
/// Each recursive piece takes one of the names for inventions.
const MOST_INVENTED: usize = 15;
/// One length may take this part of the work that is left.
const BUDGET_SHARE: u64 = 3;
/// Gathering gets this many times the work of joining.
const GATHERING_SHARE: u64 = 3;
/// A rule within the bounds is left to `rules`, unless its body is longer than this.
const SHORT: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Support {
    All,
    Some,
}

pub struct Joins {
    support: Support,
    sources: Vec<Source>,
    /// Each with the number of its source.
    pieces: Vec<(usize, Piece)>,
    has_new_pieces: bool,
    next_join: u64,
    /// The cost of the latest program that it offered, if that was beyond the bounds.
    beyond_bounds: Option<u64>,
}

/// Pieces of one kind: plain, or the bases of one recursion.
struct Source {
    gathering: Gathering,
    descent: Option<Descent>,
    turns: Turns,
    /// The length in hand, and how much work the source will have had when that must end.
    length: usize,
    deadline: u64,
    is_exhausted: bool,
}

/// The numbers of its pieces, and the positives and then the negatives that it covers.
type Rule = (Vec<usize>, Vec<Word>);

impl Space for Joins {
    /// The number of a source, and some of its bodies. With none, only joining is left.
    type Candidates = Option<(usize, Vec<Node>)>;
    type Results = Option<Tested<Piece>>;

    fn generate(&mut self, context: &mut Context) -> Result<Option<Self::Candidates>> {
        loop {
            let open = self.sources.iter().enumerate().filter(|(_, source)| !source.is_exhausted);
            let Some((number, part)) = Turns::most_neglected(open.map(|(at, it)| (at, it.turns)))
            else {
                self.next_join = 0;
                return Ok(self.has_new_pieces.then_some(None));
            };
            let source = &mut self.sources[number];
            let batch = source.gathering.next_batch(source.turns.spent > source.deadline);
            if source.gathering.length() > source.length {
                let (length, kept) = (source.length, self.pieces.len());
                if length > 0 {
                    context.explain(|| {
                        format!("Pieces to join, of up to {length} literals: {kept} are kept.")
                    });
                }
                source.length = source.gathering.length();
                source.deadline =
                    source.turns.spent + (part * context.left() as f64) as u64 / BUDGET_SHARE;
            }
            source.is_exhausted = batch.is_empty() || source.length + 2 > context.max_size();
            if !source.is_exhausted {
                return Ok(Some(Some((number, batch))));
            }
        }
    }

    fn test(&mut self, context: &mut Context, batch: &Self::Candidates) -> Result<Self::Results> {
        let Some((number, nodes)) = batch else { return Ok(None) };
        let (source, start) = (&mut self.sources[*number], context.spent());
        let tested = source.gathering.test(context, nodes)?;
        source.turns.spent += 1 + context.spent() - start;
        Ok(Some(tested))
    }

    fn prune(
        &mut self,
        context: &mut Context,
        batch: Self::Candidates,
        tested: Self::Results,
    ) -> Result<()> {
        let (Some((number, nodes)), Some(tested)) = (batch, tested) else { return Ok(()) };
        let sides = &context.problem.sides;
        let split = bits::words_for(sides.negatives.len());
        for piece in self.sources[number].gathering.merge(context, nodes, tested) {
            let grammar = &self.sources[number].gathering.grammar;
            if !bits::is_empty(&piece.excluded[..split])
                && !is_forbidden(context.prover(), grammar, &piece.body)?
            {
                self.pieces.push((number, piece));
                self.has_new_pieces = true;
            }
        }
        if self.pieces.len() > 2 * ROOM {
            self.pieces.sort_by_cached_key(|(_, piece)| {
                let (negatives, positives) = piece.excluded.split_at(split);
                let lost = bits::count(positives) * sides.negatives.len() as u64;
                lost as i64 - (bits::count(negatives) * sides.positives.len() as u64) as i64
            });
            self.pieces.truncate(ROOM);
        }
        Ok(())
    }

    fn combine(&mut self, context: &mut Context) -> Result<()> {
        let start = context.spent();
        if start >= self.next_join {
            self.finish(context)?;
            self.next_join = context.spent() + GATHERING_SHARE * (context.spent() - start);
        }
        Ok(())
    }

    fn finish(&mut self, context: &mut Context) -> Result<()> {
        if !std::mem::take(&mut self.has_new_pieces) {
            return Ok(());
        }
        let (problem, positives) = (context.problem, context.problem.sides.positives.len());
        let rules = match self.support {
            Support::All => {
                let all = bits::set_of(positives, 0..positives);
                Vec::from_iter(self.join(context, None, &all, problem.weights))
            }
            Support::Some => self.several_rules(context),
        };
        let items = rules.iter().map(|(pieces, covered)| Item { size: self.size(pieces), covered });
        let mut union = SetCover::new(items.collect(), positives, problem.weights);
        union.solve(Vec::new(), context.bound(), BATCH_WORK);
        let chosen = Vec::from_iter(union.chosen.iter().map(|&rule| &rules[rule].0));
        let size: usize = chosen.iter().map(|pieces| self.size(pieces)).sum();
        let is_beyond = chosen.iter().any(|pieces| self.is_beyond_bounds(pieces));
        // With any more literals than this, pieces could be found to fit random labels.
        let compresses = size * chosen.len().min(2) <= problem.sides.len();
        if compresses && (is_beyond || chosen.iter().any(|pieces| self.size(pieces) > 1 + SHORT)) {
            let clauses = chosen.iter().map(|pieces| self.body(pieces)).collect();
            let before = context.best.cost;
            context.offer(
                Program::new(problem.arity(), clauses),
                union.cost - problem.weights.of_size(size),
            )?;
            if context.best.cost < before {
                self.beyond_bounds = is_beyond.then_some(context.best.cost);
            }
        }
        Ok(())
    }

    fn verdict(&self, _: &Problem, best: &Best) -> Verdict {
        Verdict::limited_if(self.beyond_bounds == Some(best.cost), Reason::Joined)
    }
}

impl Joins {
    pub fn new(context: &mut Context, support: Support) -> Result<Joins> {
        let (problem, language) = (context.problem, &context.problem.language);
        let share = match support {
            Support::All => all_positives(problem.is_noisy()),
            Support::Some => SOME_POSITIVES,
        };
        let source = |gathering, descent| {
            let turns = Turns::new(1, 0);
            Source { gathering, descent, turns, length: 0, deadline: u64::MAX, is_exhausted: false }
        };
        let plain = Gathering::new(Grammar::parts(language.clone()), &problem.sides, share);
        let mut sources = vec![source(plain, None)];
        if !language.recursions.is_empty() && language.head.outputs() == 0 {
            for descent in descents(context)? {
                let grammar = Grammar::rules(base_language(language));
                sources.push(source(Gathering::new(grammar, &descent.bags, share), Some(descent)));
            }
        }
        Ok(Joins {
            support,
            sources,
            pieces: Vec::new(),
            has_new_pieces: false,
            next_join: 0,
            beyond_bounds: None,
        })
    }

    /// Covers the positives one rule after another, and gives every rule that it found on the way.
    fn several_rules(&self, context: &mut Context) -> Vec<Rule> {
        let positives = context.problem.sides.positives.len();
        let weights =
            if context.problem.is_noisy() { NOISY_ONE_OF_SEVERAL } else { ONE_OF_SEVERAL };
        let (mut left, mut rules) = (bits::set_of(positives, 0..positives), Vec::<Rule>::new());
        for _ in 0..MOST_RULES {
            let (seeds, first) = (Vec::from_iter(bits::members(&left)), rules.len());
            for &seed in seeds.iter().step_by(seeds.len().div_ceil(SEEDS).max(1)) {
                rules.extend(self.join(context, Some(seed), &left, weights));
            }
            let gain = |(pieces, covered): &&Rule| {
                (bits::count(&left) - bits::count_outside(&left, covered)) as i64
                    - self.size(pieces) as i64
            };
            let Some((_, covered)) = rules[first..].iter().max_by_key(gain) else { break };
            left.iter_mut().zip(covered).for_each(|(word, covered)| *word &= !covered);
        }
        rules
    }

    /// The cheapest conjunction of the pieces that cover the seed. It pays for each negative that
    /// it covers, and for each of the positives `wanted` that it does not.
    fn join(
        &self,
        context: &mut Context,
        seed: Option<usize>,
        wanted: &[Word],
        weights: Weights,
    ) -> Option<Rule> {
        let sides = &context.problem.sides;
        let split = bits::words_for(sides.negatives.len());
        let covers_seed = |&number: &usize| {
            seed.is_none_or(|seed| !bits::contains(&self.pieces[number].1.excluded[split..], seed))
        };
        let numbers = Vec::from_iter((0..self.pieces.len()).filter(covers_seed));
        let at_stake = |&number: &usize| {
            let mut excluded = self.pieces[number].1.excluded.clone();
            excluded[split..].iter_mut().zip(wanted).for_each(|(word, wanted)| *word &= wanted);
            excluded
        };
        let sets = Vec::from_iter(numbers.iter().map(at_stake));
        let items = numbers
            .iter()
            .zip(&sets)
            .map(|(&number, covered)| Item { size: self.size(&[number]) - 1, covered });
        let mut cover = SetCover::new(items.collect(), sides.negatives.len(), weights);
        cover.solve(Vec::new(), u64::MAX, BATCH_WORK);
        context.prover().charge(Work::Word, cover.work as usize);
        context.prover().charge(Work::Literal, numbers.len());

        let mut pieces = Vec::from_iter(cover.chosen.iter().map(|&item| numbers[item]));
        // A piece that only negates comes after those that give the head its values.
        pieces.sort_by_key(|&number| (self.pieces[number].1.demands_met == 0, number));
        let (mut excluded, mut demands_met) = (vec![0; split + wanted.len()], 0);
        for (_, piece) in pieces.iter().map(|&number| &self.pieces[number]) {
            bits::unite(&mut excluded, &piece.excluded);
            demands_met |= piece.demands_met;
        }
        let negatives = bits::complement(&excluded[..split], sides.negatives.len());
        let is_allowed = (bits::is_empty(&negatives) || context.problem.is_noisy())
            && !pieces.is_empty()
            && pieces.iter().filter(|&&number| self.pieces[number].0 > 0).count() <= MOST_INVENTED
            && self.sources[0].gathering.grammar.meets_demands(demands_met);
        let positives = bits::complement(&excluded[split..], sides.positives.len());
        is_allowed.then(|| (pieces, [positives, negatives].concat()))
    }

    /// The size of a rule of these pieces, with the predicates that it invents.
    fn size(&self, pieces: &[usize]) -> usize {
        let size = |&number: &usize| {
            let (source, piece) = &self.pieces[number];
            // A recursive piece is a call, a base clause and a descent.
            piece.body.len()
                + self.sources[*source].descent.as_ref().map_or(0, |_| 2 + DESCENT_SIZE)
        };
        1 + pieces.iter().map(size).sum::<usize>()
    }

    fn is_beyond_bounds(&self, pieces: &[usize]) -> bool {
        let (grammar, mut usage) = (&self.sources[0].gathering.grammar, Usage::default());
        let pieces = || pieces.iter().map(|&number| &self.pieces[number]);
        for (source, piece) in pieces() {
            usage = usage + grammar.scope(&piece.body).usage;
            if *source > 0 || !grammar.language.allows(usage, pieces().flat_map(|it| &it.1.body)) {
                return true;
            }
        }
        false
    }

    /// Each piece is proved only once, or a negative would have every proof of each tried with
    /// every proof of the others. A piece that gives a variable of the head its values must give all.
    fn body(&self, pieces: &[usize]) -> Vec<Goal> {
        let (mut goals, mut locals, mut mentioned): (_, _, Mask) = (Vec::new(), 0, 0);
        for (group, (source, piece)) in (1..).zip(pieces.iter().map(|&number| &self.pieces[number]))
        {
            let Source { gathering, descent, .. } = &self.sources[*source];
            let (language, head) = (&gathering.grammar.language, gathering.grammar.head());
            let (scope, everything) = (gathering.grammar.scope(&piece.body), first_n(head.arity()));
            let own = match descent {
                Some(descent) => {
                    let program = Arc::new(descent.over(&language.program([&piece.body[..]])));
                    vec![Goal::call(
                        Callee::Invented(program),
                        &Vec::from_iter(in_mask(everything)),
                        false,
                    )]
                }
                None => language.goals(&piece.body),
            };
            let generates = scope.used & (head.generated | head.outputs()) & !mentioned != 0;
            let is_once = !generates && (descent.is_some() || scope.usage.locals > 0);
            let place = |goal: &Goal| Goal {
                group: if is_once { group } else { 0 },
                ..goal.shifted(head.arity(), locals)
            };
            goals.extend(own.iter().map(place));
            locals += usize::from(scope.usage.locals);
            mentioned |= scope.used;
        }
        goals
    }
}
