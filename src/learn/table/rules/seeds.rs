//! Covering that is led by seed examples, which AQ and concept trees share.

use fixedbitset::FixedBitSet;

use super::{Rule, classes_to_learn};
use crate::learn::covering::{Step, cover};
use crate::learn::run::Run;
use crate::learn::table::condition::{Condition, Order, conjoin, cover_all};
use crate::learn::table::data::{MISSING, Table};
use crate::learn::table::information::{Tally, add, all_cases, bits, total};
use crate::learn::table::tree::MAX_DEPTH;
use crate::term::Result;
use crate::text::layout::counted;

pub type Conjunction = Vec<Condition>;

/// Each search reads the whole table, and noise takes a search for every few rows. So a table with
/// more rows than this, which also takes more than `MOST_SEEDS` searches, is learned in parts.
const MOST_ROWS: usize = 5000;
const MOST_SEEDS: usize = 100;
const ROWS_PER_PART: usize = 2000;

/// The rules of a table, and the rows that no rule could cover.
#[derive(Default)]
pub struct Cover {
    pub rules: Vec<Rule>,
    uncovered: Vec<usize>,
}

/// Covers a table with at most so many seeds, or else gives `None`.
pub type CoverFn<'a> = &'a dyn Fn(&Table, usize, &mut Run) -> Result<Option<Cover>>;

/// Covers the `only` class, or each in turn. The seed is the first positive that is left, and
/// `generalise` gives conjunctions that cover it and no other class.
pub fn cover_from_seeds(
    table: &Table,
    only: Option<u32>,
    mut seeds_left: usize,
    run: &mut Run,
    generalise: impl Fn(usize, &FixedBitSet, &mut Run) -> Result<Vec<Conjunction>>,
) -> Result<Option<Cover>> {
    let mut found = Cover::default();
    for class in classes_to_learn(table, only) {
        let covering = cover(table.rows_of(class), |left, _| {
            let Some(seed) = left.minimum().filter(|_| seeds_left > 0) else {
                return Ok(Step::Stop);
            };
            if run.should_stop()? {
                return Ok(Step::Stop);
            }
            seeds_left -= 1;
            run.observer.search(
                &table.schema,
                class,
                left.count_ones(..),
                Some(table.number(seed)),
            );
            let mut covered = FixedBitSet::with_capacity(table.len());
            for conditions in generalise(seed, left, run)? {
                let rows = cover_all(&conditions, table);
                covered.union_with(&rows);
                found.rules.push(Rule { conditions, class, counts: table.counts(rows.ones()) });
            }
            Ok(if covered.is_clear() { Step::GiveUpOn(seed) } else { Step::Learned((), covered) })
        })?;
        found.uncovered.extend(covering.uncovered.ones());
    }
    Ok((seeds_left > 0).then_some(found))
}

/// The rules that `cover` finds for the table: in parts, if it is large, noisy and may be divided.
pub fn rules_by(cover: CoverFn, table: &Table, divides: bool, run: &mut Run) -> Result<Vec<Rule>> {
    let seeds = if divides && table.len() > MOST_ROWS { MOST_SEEDS } else { usize::MAX };
    let found = match cover(table, seeds, run)? {
        Some(found) => found,
        None => {
            run.note(format!(
                "The table is large and takes many rules, so it is learned in parts \
                of up to {ROWS_PER_PART} rows. divide(false) learns it whole, which is much \
                slower."
            ));
            in_parts(cover, table, 0, run)?
        }
    };
    warn_of_contradictions(table, found.uncovered, run);
    Ok(found.rules)
}

/// Divides the table by a condition, and adds that condition or its negation to the rules of each
/// part. So a rule that covers no negative of its part covers none of the whole.
fn in_parts(cover: CoverFn, table: &Table, depth: usize, run: &mut Run) -> Result<Cover> {
    let is_large = table.len() > ROWS_PER_PART && depth < MAX_DEPTH && !run.should_stop()?;
    let Some(condition) = is_large.then(|| divider(table, run)).transpose()?.flatten() else {
        return Ok(if run.should_stop()? { None } else { cover(table, usize::MAX, run)? }
            .unwrap_or_default());
    };
    let mut whole = Cover::default();
    for condition in [condition.clone(), other_side(table, condition)] {
        run.explain(|| format!("The part where {}", condition.text(&table.schema)));
        let rows: Vec<usize> = condition.cover(table).ones().collect();
        let part = in_parts(cover, &table.subset(&rows), depth + 1, run)?;
        whole.uncovered.extend(part.uncovered.into_iter().map(|row| rows[row]));
        for mut rule in part.rules {
            conjoin(&mut rule.conditions, condition.clone());
            whole.rules.push(rule);
        }
    }
    Ok(whole)
}

/// The condition that tells most about the class, among those that leave no part very small.
fn divider(table: &Table, run: &Run) -> Result<Option<Condition>> {
    let (cases, all) = (all_cases(table), table.counts(0..table.len()));
    let (mut tally, mut best, mut least) = (Tally::default(), None, (true, f64::INFINITY));
    for attribute in table.attributes() {
        run.monitor.check()?;
        tally.count(table, attribute, &cases);
        let (mut inside, mut outside) = (vec![0.0; all.len()], all.clone());
        for (at, counts) in tally.counts().enumerate() {
            if !table.is_numeric(attribute) {
                inside.fill(0.0);
            }
            add(&mut inside, counts, 1.0);
            outside.copy_from_slice(&all);
            add(&mut outside, &inside, -1.0);
            let smaller = total(&inside).min(total(&outside));
            let is_small = smaller < table.len() as f64 / 8.0;
            let merit =
                (is_small, if is_small { -smaller } else { bits(&inside) + bits(&outside) });
            if smaller > 0.0 && merit < least {
                (best, least) =
                    (Some((attribute, tally.codes[at], tally.codes.get(at + 1).copied())), merit);
            }
        }
    }
    Ok(best
        .map(|(attribute, code, next)| {
            let column = &table.columns[attribute];
            if !table.is_numeric(attribute) {
                return Condition::Is(attribute, code);
            }
            let threshold = next.map_or(f64::MAX, |next| column.between(code, next));
            Condition::Compare(attribute, Order::AtMost, threshold)
        })
        .filter(|it| (1..table.len()).contains(&it.cover(table).count_ones(..))))
}

/// What holds of the rows that fail a condition, in the plainest form.
fn other_side(table: &Table, condition: Condition) -> Condition {
    match condition {
        Condition::Compare(at, order, threshold) if !table.columns[at].codes.contains(&MISSING) => {
            Condition::Compare(at, order.opposite(), threshold)
        }
        _ => condition.negated(),
    }
}

/// Reports the examples of each class that no consistent rule can cover.
fn warn_of_contradictions(table: &Table, mut uncovered: Vec<usize>, run: &mut Run) {
    if run.monitor.was_cut_short() {
        return;
    }
    uncovered.sort_by_key(|&row| (table.classes[row], row));
    uncovered.dedup_by_key(|&mut row| table.number(row));
    for rows in uncovered.chunk_by(|&a, &b| table.classes[a] == table.classes[b]) {
        run.warn(format!(
            "no rule covers {} of {} (the first is example {}). As far as this learner's \
             conditions can tell, they contradict examples of another class. Add an attribute \
             that tells them apart, or use cn2, which allows for noise.",
            counted(rows.len(), "example"),
            table.schema.classes[table.classes[rows[0]]],
            table.number(rows[0])
        ));
    }
}
