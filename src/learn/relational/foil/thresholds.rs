//! Comparing a variable with the best constant.

use super::bindings::Partial;
use super::cost;
use super::gain::Counts;
use super::groups::{Group, Groups};
use super::scan::Scored;
use crate::learn::relational::hypothesis::{Argument, Literal, RelationId};
use crate::learn::relational::problem::{Coverage, Task};

/// The best `X =< T` and the best `X > T`. Only a value where the classes change can be best.
pub fn best_thresholds(
    task: &Task,
    clause: &Partial,
    variable: usize,
    column: &Groups,
) -> Vec<Scored> {
    let values = task.values.lock();
    let number = |row: &[u32]| values.number(row[variable]);
    let point = |group| Some((number(Group::row(group, clause))?, group));
    let mut points: Vec<(f64, &Group)> = column.groups.iter().filter_map(point).collect();
    let all = Coverage::<usize> {
        positives: points.iter().map(|it| it.1.positives()).sum(),
        negatives: points.iter().map(|it| it.1.negatives()).sum(),
    };
    points.sort_by(|a, b| a.0.total_cmp(&b.0));

    let (mut below, mut best) = (Coverage::<usize>::default(), [None::<(f64, usize, Counts)>; 2]);
    for (index, pair) in points.windows(2).enumerate() {
        let [(low, group), (high, next)] = [pair[0], pair[1]];
        below.positives += group.positives();
        below.negatives += group.negatives();
        if low == high
            || group.positives() + next.positives() == 0
            || group.negatives() + next.negatives() == 0
        {
            continue;
        }
        let above = Coverage {
            positives: all.positives - below.positives,
            negatives: all.negatives - below.negatives,
        };
        for (best, Coverage { positives, negatives }) in best.iter_mut().zip([below, above]) {
            let counts = Counts { kept: positives, positives, negatives };
            if clause.raises_share(counts) && clause.gain(counts) > best.map_or(0.0, |best| best.0)
            {
                *best = Some((clause.gain(counts), index, counts));
            }
        }
    }

    // A comparison would throw on a value that is no number, such as a missing one.
    let relations = match points.len() == column.groups.len() && !task.bias.has_gaps {
        true => [RelationId::AT_MOST, RelationId::GREATER],
        false => [RelationId::NUMBER_AT_MOST, RelationId::NUMBER_GREATER],
    };
    let scored = |(best, relation): (Option<(f64, usize, Counts)>, RelationId)| {
        let (gain, index, counts) = best?;
        let (threshold, group) = points[index];
        let examples = clause.positives.examples_where(|row| {
            number(clause.positives.row(row))
                .is_some_and(|it| (it > threshold) == (relation == relations[1]))
        });
        let literal =
            Literal::test(relation, variable, Argument::Constant(group.row(clause)[variable]));
        Some(Scored {
            literal,
            bits: cost::literal_bits(task, points.len()),
            gain,
            examples,
            counts,
        })
    };
    best.into_iter().zip(relations).filter_map(scored).collect()
}
