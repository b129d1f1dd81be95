//! The ways to turn a numeric attribute into ranges, as `discretize/2` names them.

use std::sync::Arc;

use super::column::Column;
use super::symbol::{Dictionary, Symbol};
use crate::learn::options::{finite, unknown};
use crate::term::{Cell, Error, Heap, Result, Term};

const MAX_RANGES: usize = 1000;

#[derive(Clone)]
pub enum Discretization {
    /// Given cut points, perhaps with a name for each range.
    Cuts(Vec<f64>, Option<Dictionary>),
    EqualWidth(usize),
    EqualFrequency(usize),
    Entropy,
}

#[derive(Clone)]
pub struct Binning {
    pub attribute: usize,
    pub how: Discretization,
    pub numbers: Arc<Column>,
}

impl Discretization {
    pub fn from_term(heap: &Heap, how: Cell) -> Result<Discretization> {
        let fault = |cause: &str| Error::domain("discretization", how).because(cause);
        let ranges = |count: Cell| {
            let count = heap.expect_count(count).ok().filter(|n| (1..=MAX_RANGES).contains(n));
            count.ok_or_else(|| fault("the number of ranges is an integer from 1 to 1000"))
        };
        let cuts = |list: Cell| {
            let cuts = heap.expect_list(list)?.into_iter().map(|cut| finite(heap, cut));
            let cuts = cuts.collect::<Option<Vec<f64>>>();
            cuts.filter(|cuts| cuts.is_sorted_by(|a, b| a < b))
                .ok_or_else(|| fault("the cut points are numbers in ascending order"))
        };
        match heap.view(heap.expect_bound(how)?) {
            Term::Atom(name) if name == "entropy" => Ok(Discretization::Entropy),
            Term::Compound(name, &[n]) if name == "equal_width" => {
                ranges(n).map(Discretization::EqualWidth)
            }
            Term::Compound(name, &[n]) if name == "equal_frequency" => {
                ranges(n).map(Discretization::EqualFrequency)
            }
            Term::Compound(name, &[list]) if name == "cuts" => {
                Ok(Discretization::Cuts(cuts(list)?, None))
            }
            Term::Compound(name, &[list, names]) if name == "cuts" => {
                let (cuts, given) = (cuts(list)?, heap.expect_list(names)?);
                let distinct: Dictionary = given.iter().map(|&it| Symbol::new(heap, it)).collect();
                if [distinct.len(), given.len()] != [cuts.len() + 1; 2] || !heap.is_ground(names) {
                    return Err(fault("N cut points need N + 1 different names"));
                }
                Ok(Discretization::Cuts(cuts, Some(distinct)))
            }
            _ => {
                let ways =
                    ["cuts(Points, Names)", "equal_width(N)", "equal_frequency(N)", "entropy"];
                Err(unknown(heap, "discretization", how, &ways))
            }
        }
    }
}
