//! A classifier system that learns a table. Each example is posted as a message, the classifiers
//! that match it post a class, and the right ones share a reward. The strong breed.

use rand::RngExt;

use super::brigade::{ANY, BucketBrigade, Classifier, Message, Pattern, reward};
use super::operators::{Wheel, cross_anywhere};
use crate::learn::learner::{Constructor, Learner};
use crate::learn::monitor::Monitor;
use crate::learn::observer::Observer;
use crate::learn::options::{Options, Random};
use crate::learn::run::Run;
use crate::learn::table::data::Table;
use crate::learn::table::predictor::method;
use crate::learn::table::rules::{Pruning, Rule, RuleList};
use crate::learn::table::values::Values;
use crate::term::Result;

pub const CLASSIFIER_SYSTEM: Learner = Learner {
    name: "classifier_system",
    help: "Ternary rules that bid to post a class, and breed by strength.",
    options: &["population", "cycles", "bid", "tax", "mutation", "prune"],
    new: Constructor::Table(|options, _| {
        method(ClassifierSystem::new(options)?, ClassifierSystem::fit)
    }),
};

const REWARD: f64 = 1000.0;
/// The share of its strength that a wrong answer costs a classifier.
const PENALTY: f64 = 0.5;
/// The genetic algorithm runs once in this many cycles.
const BREEDING_INTERVAL: usize = 4;
/// This many classifiers are explained, and are all that become rules when time is up.
const STRONGEST: usize = 20;
/// About this many positions of a new condition are not `#`.
const SPECIFIC_POSITIONS: f64 = 3.0;

pub struct ClassifierSystem {
    population: usize,
    cycles: usize,
    brigade: BucketBrigade,
    mutation: f64,
    prunes: bool,
}

/// Rows as messages. An attribute has one bit for each value, or one in all if it has two values.
struct Encoding<'a> {
    table: &'a Table,
    attributes: Vec<Values>,
    /// The attribute of each bit, and the value for which it is 1.
    bits: Vec<(usize, usize)>,
    /// The action for each class: its number in binary.
    actions: Vec<Pattern>,
}

impl ClassifierSystem {
    pub fn new(options: &Options) -> Result<ClassifierSystem> {
        Ok(ClassifierSystem {
            population: options.count("population", 2..=100_000)?.unwrap_or(400),
            cycles: options.count("cycles", 1..)?.unwrap_or(20_000),
            brigade: BucketBrigade { bid: 0.1, tax: 0.001, capacity: usize::MAX }.with(options)?,
            mutation: options.number("mutation", 0.0..=1.0)?.unwrap_or(0.5),
            prunes: options.flag("prune")?.unwrap_or(true),
        })
    }

    /// Holland's cycle: post a message, let the classifiers bid, pay the right ones, and breed.
    pub fn fit(&self, table: &Table, run: &mut Run) -> Result<RuleList> {
        let encoding = Encoding::new(table, &run.monitor)?;
        let mut classifiers: Vec<Classifier> = Vec::new();
        let mut score = Score { period: self.cycles.div_ceil(10), right: 0 };
        for cycle in 1..=self.cycles {
            if run.should_stop()? {
                break;
            }
            let row = run.random.random_range(0..table.len());
            let (message, wanted) = (encoding.message(row), encoding.action(row));
            let input = [Message { pattern: Pattern::new(&message), sender: None }];
            let posted = self.brigade.cycle(&mut classifiers, &input);
            score.count(&classifiers, &posted, wanted);
            let niche = pay(&mut classifiers, &posted, wanted);
            if niche.is_empty() {
                self.admit(&mut classifiers, covering(&message, wanted, &mut run.random));
            } else if cycle % BREEDING_INTERVAL == 0 {
                self.breed(&mut classifiers, &niche, &message, &mut run.random);
            }
            run.observer.cycle(cycle, classifiers.len(), &mut score);
        }
        self.rules(classifiers, &encoding, run)
    }

    fn rules(
        &self,
        mut classifiers: Vec<Classifier>,
        encoding: &Encoding,
        run: &mut Run,
    ) -> Result<RuleList> {
        classifiers.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        run.explain(|| encoding.text(&classifiers));
        if run.monitor.was_cut_short() {
            classifiers.truncate(STRONGEST);
        }
        let table = encoding.table;
        let mut list = RuleList::new(table, Vec::new(), None);
        for classifier in &classifiers {
            run.monitor.check()?;
            list.rules.extend(encoding.rule(classifier));
        }
        if self.prunes {
            // Strength is shared among the classifiers of a niche, so it is a poor guide to order.
            let accuracy = |(right, wrong): (f64, f64)| (right + 1.0) / (right + wrong + 2.0);
            list.rules.sort_by(|a, b| {
                accuracy(b.right_and_wrong()).total_cmp(&accuracy(a.right_and_wrong()))
            });
            Pruning::by_description_length(table).prune(&mut list, table, &mut run.silenced())?;
        }
        list.warn_if_empty(table, run, "Try more cycles, or prune(false).");
        Ok(list)
    }

    /// Two classifiers that were just right give up a third of their strength to two children.
    fn breed(
        &self,
        classifiers: &mut Vec<Classifier>,
        niche: &[usize],
        message: &[usize],
        random: &mut Random,
    ) {
        let wheel =
            Wheel::new(&niche.iter().map(|&at| classifiers[at].strength).collect::<Vec<_>>());
        let parents = [(); 2].map(|()| niche[wheel.spin(random)]);
        let strength = parents.iter().map(|&at| classifiers[at].strength / 3.0).sum::<f64>() / 2.0;
        parents.iter().for_each(|&at| classifiers[at].strength *= 2.0 / 3.0);
        let [a, b] = parents.map(|at| classifiers[at].conditions[0].symbols());
        let action = classifiers[parents[0]].action.clone();
        for mut child in cross_anywhere(&a, &b, random) {
            if random.random_bool(self.mutation) {
                // A position is as likely to become # as to take the message's symbol.
                let frees = random.random();
                let places: Vec<usize> =
                    (0..child.len()).filter(|&at| (child[at] != ANY) == frees).collect();
                if let Some(&at) = places.get(random.random_range(0..places.len().max(1))) {
                    child[at] = if frees { ANY } else { message[at] };
                }
            }
            self.admit(
                classifiers,
                Classifier {
                    conditions: vec![Pattern::new(&child)],
                    action: action.clone(),
                    strength,
                },
            );
        }
    }

    /// A newcomer adds its strength to its twin's, or else takes the place of the weakest.
    fn admit(&self, classifiers: &mut Vec<Classifier>, new: Classifier) {
        if let Some(twin) = classifiers
            .iter_mut()
            .find(|it| it.conditions == new.conditions && it.action == new.action)
        {
            twin.strength += new.strength;
        } else if classifiers.len() < self.population {
            classifiers.push(new);
        } else if let Some(weakest) =
            classifiers.iter_mut().min_by(|a, b| a.strength.total_cmp(&b.strength))
        {
            *weakest = new;
        }
    }
}

/// Fines the classifiers that posted a wrong class, and rewards the others. Gives those others.
fn pay(classifiers: &mut [Classifier], posted: &[Message], wanted: &Pattern) -> Vec<usize> {
    let senders = posted.iter().filter_map(|message| message.sender);
    let (right, wrong): (_, Vec<_>) = senders.partition(|&at| classifiers[at].action == *wanted);
    wrong.into_iter().for_each(|at| classifiers[at].strength *= 1.0 - PENALTY);
    reward(classifiers, posted, wanted, REWARD);
    right
}

/// The covering operator: a new classifier that keeps a few of a message's symbols, and rather its
/// 1s, which say more.
fn covering(message: &[usize], action: &Pattern, random: &mut Random) -> Classifier {
    let ones = message.iter().filter(|&&symbol| symbol == 1).count();
    let chance = |among: usize| (SPECIFIC_POSITIONS / 2.0 / among as f64).min(0.6);
    let chances = [chance(message.len() - ones), chance(ones), 0.0];
    let kept = |&symbol: &usize| if random.random_bool(chances[symbol]) { symbol } else { ANY };
    let conditions = vec![Pattern::new(&message.iter().map(kept).collect::<Vec<_>>())];
    Classifier { conditions, action: action.clone(), strength: REWARD }
}

/// How often the strongest bidder has been right in this period of cycles.
struct Score {
    period: usize,
    right: usize,
}

impl Score {
    fn count(&mut self, classifiers: &[Classifier], posted: &[Message], wanted: &Pattern) {
        let bidders = posted.iter().filter_map(|it| Some(&classifiers[it.sender?]));
        let strongest = bidders.max_by(|a, b| a.strength.total_cmp(&b.strength));
        self.right += usize::from(strongest.is_some_and(|it| it.action == *wanted));
    }
}

impl Observer {
    fn cycle(&mut self, cycle: usize, classifiers: usize, score: &mut Score) {
        if cycle.is_multiple_of(score.period) {
            let percent = 100.0 * std::mem::take(&mut score.right) as f64 / score.period as f64;
            let line = format!(
                "Cycle {cycle}: {classifiers} classifiers, the strongest bidder right \
                 {percent:.1}% of the time"
            );
            self.monitor.progress(&line);
            self.explain(|| line);
        }
    }
}

impl<'a> Encoding<'a> {
    fn new(table: &'a Table, monitor: &Monitor) -> Result<Encoding<'a>> {
        let attributes = Values::of_all(table, monitor)?;
        let bits = attributes.iter().enumerate().flat_map(|(at, values)| {
            (usize::from(values.len() <= 2)..values.len()).map(move |value| (at, value))
        });
        let digits = table.class_count().max(2).next_power_of_two().ilog2();
        let action = |class: usize| {
            Pattern::new(&(0..digits).rev().map(|at| class >> at & 1).collect::<Vec<_>>())
        };
        Ok(Encoding {
            table,
            bits: bits.collect(),
            attributes,
            actions: (0..table.class_count()).map(action).collect(),
        })
    }

    fn action(&self, row: usize) -> &Pattern {
        &self.actions[self.table.classes[row] as usize]
    }

    fn message(&self, row: usize) -> Vec<usize> {
        let symbol = |&(at, value): &(usize, usize)| {
            self.attributes[at].of(row).map_or(ANY, |it| usize::from(it == value))
        };
        self.bits.iter().map(symbol).collect()
    }

    fn rule(&self, classifier: &Classifier) -> Option<Rule> {
        let symbols = classifier.conditions[0].symbols();
        let specific: Vec<_> = self.bits.iter().zip(symbols).filter(|it| it.1 != ANY).collect();
        let mut conditions = Vec::new();
        for bits in specific.chunk_by(|a, b| a.0.0 == b.0.0) {
            let values = &self.attributes[bits[0].0.0];
            let fits = |&value: &usize| {
                bits.iter().all(|&(bit, symbol)| usize::from(bit.1 == value) == symbol)
            };
            conditions
                .extend(values.conditions(&(0..values.len()).filter(fits).collect::<Vec<_>>()));
        }
        let class = self.actions.iter().position(|action| *action == classifier.action)?;
        Some(Rule::new(self.table, conditions, class as u32))
    }

    fn text(&self, classifiers: &[Classifier]) -> String {
        let line = |it: &Classifier| {
            let rule = self.rule(it)?.text(&self.table.schema);
            Some(format!("  {}:{} {:>8.1}  {rule}\n", it.conditions[0], it.action, it.strength))
        };
        format!(
            "The strongest classifiers:\n{}",
            classifiers.iter().take(STRONGEST).filter_map(line).collect::<String>()
        )
    }
}
