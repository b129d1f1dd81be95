//! Proving on every core: each thread has its own machine, and all share the program.

use std::mem::{swap, take};
use std::sync::atomic::{AtomicU64, Ordering};

use super::prover::{Prover, Worker};
use crate::learn::relational::work::Work;
use crate::machine::{Driver, Effect, Machine};
use crate::platform::workers::map_until;
use crate::program::{Definition, Program};
use crate::term::{Error, ErrorKind, Result};

/// Runs anything but effects.
struct PureDriver<'a> {
    machine: &'a mut Machine,
    program: &'a Program,
}

impl Driver for PureDriver<'_> {
    fn parts(&mut self) -> (&mut Machine, &Program) {
        (self.machine, self.program)
    }

    fn perform(&mut self, effect: Effect) -> Result<bool> {
        match effect {
            Effect::Unknown(id) if matches!(self.program[id].definition, Definition::Undefined) => {
                let indicator = self.machine.heap.indicator(self.program[id].functor);
                Err(Error::existence("procedure", indicator))
            }
            _ => Err(ErrorKind::NeedsDriver.into()),
        }
    }
}

impl Prover<'_> {
    /// Does `work` on each item, and gives the results in the items' order. The threads share the
    /// items if there `is_much` to do. Work that needs an effect is done again on the driver.
    pub fn map<Item: Sync, Output: Send>(
        &mut self,
        items: &[Item],
        is_much: bool,
        work: impl Fn(&mut Prover, &Item) -> Result<Output> + Sync,
    ) -> Result<Vec<Output>> {
        self.map_until(items, is_much, work, u64::MAX, |_| 0)
    }

    /// The same, for the shortest prefix of the items whose results `weigh` as much as `wanted`.
    pub fn map_until<Item: Sync, Output: Send>(
        &mut self,
        items: &[Item],
        is_much: bool,
        work: impl Fn(&mut Prover, &Item) -> Result<Output> + Sync,
        wanted: u64,
        weigh: impl Fn(&Output) -> u64 + Sync,
    ) -> Result<Vec<Output>> {
        let mut results = Vec::new();
        if is_much && self.workers.len() > 1 && items.len() > 1 {
            let (task, positives, program) = (self.task, self.positives, self.driver.parts().1);
            let (policy, spent) = (&self.policy, AtomicU64::new(0));
            let on_worker = |Worker { machine, memo }: &mut Worker, item: &Item| {
                let driver = &mut PureDriver { machine, program };
                let mut prover = Prover {
                    task,
                    positives,
                    driver,
                    memo: take(memo),
                    workers: Vec::new(),
                    policy: policy.clone(),
                    inferences: 0,
                    work: 0,
                };
                prover.trim();
                let result = work(&mut prover, item);
                *memo = prover.memo;
                if result.is_ok() {
                    let inferences = Work::Inference.of(prover.inferences as usize);
                    spent.fetch_add(prover.work + inferences, Ordering::Relaxed);
                }
                result
            };
            let counted = AtomicU64::new(0);
            let is_enough = |result: &Result<Output>| match result {
                Ok(output) => {
                    counted.fetch_add(weigh(output), Ordering::Relaxed) + weigh(output) >= wanted
                }
                Err(error) => !needs_driver(error),
            };
            // The first worker runs on this thread, so it has this prover's memo table.
            swap(&mut self.memo, &mut self.workers[0].memo);
            results = map_until(&mut self.workers, items, on_worker, is_enough);
            swap(&mut self.memo, &mut self.workers[0].memo);
            self.work += spent.into_inner();
        }
        let (mut results, mut outputs, mut counted) = (results.into_iter(), Vec::new(), 0);
        for item in items {
            if counted >= wanted {
                break;
            }
            let result = results.next().filter(|it| !it.as_ref().is_err_and(needs_driver));
            self.trim();
            let output = result.unwrap_or_else(|| work(self, item))?;
            counted += weigh(&output);
            outputs.push(output);
        }
        Ok(outputs)
    }
}

fn needs_driver(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::NeedsDriver)
}
