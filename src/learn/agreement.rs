//! Comparing labellings: a system's with an oracle's, and annotators' with each other.

use rustc_hash::FxHashSet;

use super::evaluation::precision_recall_f;
use super::table::symbol::{Dictionary, Symbol};
use crate::term::{Atom, Cell, Error, Heap, Result};

/// Precision, recall and F over two lists of `Instance-Class`. A repeated pair counts once.
pub fn precision_recall(heap: &Heap, system: Cell, oracle: Cell) -> Result<[f64; 3]> {
    let pair = |it: Cell| match heap.match_compound::<2>(it, Atom::MINUS) {
        Some(_) => label(heap, it),
        None => Err(heap.mismatch("pair", it).because("write each as Instance-Class")),
    };
    let pairs =
        |list| heap.expect_list(list)?.into_iter().map(pair).collect::<Result<FxHashSet<_>>>();
    let (system, oracle) = (pairs(system)?, pairs(oracle)?);
    Ok(precision_recall_f(system.intersection(&oracle).count(), system.len(), oracle.len()))
}

fn label(heap: &Heap, term: Cell) -> Result<Symbol> {
    heap.is_ground(term).then(|| Symbol::new(heap, term)).ok_or_else(Error::instantiation)
}

/// The share of pairs of annotators that agree on an item, and kappa: Cohen's for two annotators,
/// and Fleiss's for more.
pub fn agreement(heap: &Heap, labelings: Cell) -> Result<[f64; 2]> {
    let mut labels = Dictionary::default();
    let mut codes = |list| -> Result<Vec<usize>> {
        heap.expect_list(list)?
            .into_iter()
            .map(|it| Ok(labels.add(label(heap, it)?) as usize))
            .collect()
    };
    let lists: Vec<Vec<usize>> =
        heap.expect_list(labelings)?.into_iter().map(&mut codes).collect::<Result<_>>()?;
    let (annotators, items) = (lists.len(), lists.first().map_or(0, Vec::len));
    if annotators < 2 || items == 0 || lists.iter().any(|list| list.len() != items) {
        let cause = "it takes two or more lists of the same length, with one label for each item";
        return Err(Error::domain("labelings", labelings).because(cause));
    }
    let mut agreeing_pairs = 0;
    for item in 0..items {
        let mut given: Vec<usize> = lists.iter().map(|list| list[item]).collect();
        given.sort_unstable();
        agreeing_pairs +=
            given.chunk_by(|a, b| a == b).map(|same| same.len() * (same.len() - 1)).sum::<usize>();
    }
    // The chance that a label from one group is the same as one from another.
    let chance = |one: &[Vec<usize>], other: &[Vec<usize>]| {
        let mut counts = vec![0.0; labels.len()];
        one.iter().flatten().for_each(|&label| counts[label] += 1.0);
        let same: f64 = other.iter().flatten().map(|&label| counts[label]).sum();
        (same, (one.len() * items) as f64 * (other.len() * items) as f64)
    };
    let (same, all) =
        if annotators == 2 { chance(&lists[..1], &lists[1..]) } else { chance(&lists, &lists) };
    // Dividing last keeps a textbook's figures exact.
    let (agreeing, pairs) = (agreeing_pairs as f64, (items * annotators * (annotators - 1)) as f64);
    let kappa =
        if same == all { 1.0 } else { (agreeing * all - same * pairs) / ((all - same) * pairs) };
    Ok([agreeing / pairs, kappa])
}
