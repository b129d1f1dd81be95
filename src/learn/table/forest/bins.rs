//! Attributes as one byte for each row, which is what makes a forest fast.

use std::cmp::Reverse;

use crate::learn::run::Run;
use crate::learn::table::data::{MISSING, Table};
use crate::learn::table::ranges::equal_frequency;
use crate::platform::workers;
use crate::term::Result;

/// The bin of a missing value. Those below it hold values.
pub const NO_VALUE: usize = 255;

pub struct Binned {
    /// For each row.
    pub bins: Vec<u8>,
    pub kind: Kind,
}

pub enum Kind {
    /// The bins are quantiles, and this is the threshold after each but the last.
    Numeric(Vec<f64>),
    /// The value in each bin. Rarer values count as missing.
    Nominal(Vec<u32>),
}

impl Binned {
    pub fn all(table: &Table, run: &Run) -> Result<Vec<Binned>> {
        let attributes: Vec<usize> = table.attributes().collect();
        workers::try_map(run.threads, &attributes, |&attribute| {
            run.monitor.check().map(|()| Binned::new(table, attribute))
        })
    }

    fn new(table: &Table, attribute: usize) -> Binned {
        let (column, mut sizes) = (&table.columns[attribute], vec![0.0; table.arity(attribute)]);
        column.codes.iter().filter(|&&it| it != MISSING).for_each(|&it| sizes[it as usize] += 1.0);
        let mut bin_of = vec![NO_VALUE as u8; sizes.len()];
        let kind = if table.is_numeric(attribute) {
            let ends = equal_frequency(&sizes, NO_VALUE);
            for (code, bin) in bin_of.iter_mut().enumerate() {
                *bin = ends.partition_point(|&end| end < code) as u8;
            }
            Kind::Numeric(
                ends.iter().map(|&end| column.between(end as u32, end as u32 + 1)).collect(),
            )
        } else {
            let mut values: Vec<u32> = (0..sizes.len() as u32).collect();
            values.sort_by_key(|&value| Reverse(sizes[value as usize] as usize));
            values.truncate(NO_VALUE);
            values.sort_unstable();
            values.iter().enumerate().for_each(|(bin, &value)| bin_of[value as usize] = bin as u8);
            Kind::Nominal(values)
        };
        let bin = |&code: &u32| bin_of.get(code as usize).copied().unwrap_or(NO_VALUE as u8);
        Binned { bins: column.codes.iter().map(bin).collect(), kind }
    }
}
