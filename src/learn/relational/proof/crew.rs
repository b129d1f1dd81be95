//! Proving on every core: each thread has its own machine, and all share the program.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::Prover;
use super::prover::Memory;
use crate::learn::relational::problem::{Example, Task};
use crate::machine::{Driver, Effect, Machine};
use crate::program::{Definition, Program};
use crate::term::{Error, ErrorKind, Result};

/// As large as a main thread's, since the same code runs on both.
const STACK_SIZE: usize = 8 << 20;

pub struct Crew<'a> {
    pub task: &'a Task,
    positives: &'a [Example],
    driver: &'a mut dyn Driver,
    /// One for each thread. The first is also the driver's.
    members: Vec<(Machine, Memory)>,
}

/// A machine that can run anything but effects.
struct Worker<'a> {
    machine: &'a mut Machine,
    program: &'a Program,
}

impl Driver for Worker<'_> {
    fn parts(&mut self) -> (&mut Machine, &Program) {
        (self.machine, self.program)
    }

    fn perform(&mut self, effect: Effect) -> Result<bool> {
        match effect {
            Effect::Unknown(id) if matches!(self.program[id].definition, Definition::Undefined) => {
                Err(Error::existence(
                    "procedure",
                    self.machine.heap.indicator(self.program[id].functor),
                ))
            }
            _ => Err(ErrorKind::NeedsDriver.into()),
        }
    }
}

impl<'a> Crew<'a> {
    pub fn new(
        task: &'a Task,
        positives: &'a [Example],
        driver: &'a mut dyn Driver,
        threads: usize,
    ) -> Crew<'a> {
        let members =
            (0..threads.max(1)).map(|_| (driver.parts().0.worker(), Memory::default())).collect();
        Crew { task, positives, driver, members }
    }

    /// The prover of the calling thread.
    pub fn prover(&mut self) -> Prover<'_> {
        Prover {
            task: self.task,
            positives: self.positives,
            driver: self.driver,
            memory: &mut self.members[0].1,
        }
    }

    /// Does `work` on each item, and gives the results in the items' order. The threads share the
    /// items if there `is_much` to do. Work that needs an effect is done again on the driver.
    pub fn map<Item: Sync, Output: Send>(
        &mut self,
        items: &[Item],
        is_much: bool,
        work: impl Fn(&mut Prover, &Item) -> Result<Output> + Sync,
    ) -> Result<Vec<Output>> {
        self.map_until(items, is_much, work, usize::MAX, |_| false)
    }

    /// The same, for the shortest prefix of the items that gives `wanted` results that `count`.
    pub fn map_until<Item: Sync, Output: Send>(
        &mut self,
        items: &[Item],
        is_much: bool,
        work: impl Fn(&mut Prover, &Item) -> Result<Output> + Sync,
        wanted: usize,
        count: impl Fn(&Output) -> bool + Sync,
    ) -> Result<Vec<Output>> {
        let mut results: Vec<Option<Result<Output>>> = items.iter().map(|_| None).collect();
        if is_much && self.members.len() > 1 && items.len() > 1 {
            let (task, positives, program) = (self.task, self.positives, self.driver.parts().1);
            let (next, counted) = (AtomicUsize::new(0), AtomicUsize::new(0));
            let shift = |(machine, memory): &mut (Machine, Memory)| {
                let mut prover =
                    Prover { task, positives, driver: &mut Worker { machine, program }, memory };
                let mut done = Vec::new();
                while counted.load(Ordering::Relaxed) < wanted {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some(item) = items.get(index) else { break };
                    let result = work(&mut prover, item);
                    if result.as_ref().map_or(true, &count) {
                        counted.fetch_add(1, Ordering::Relaxed);
                    }
                    done.push((index, result));
                }
                done
            };
            let (own, others) = self.members.split_at_mut(1);
            std::thread::scope(|scope| {
                // If a thread cannot start, the others take its share.
                let start = |member| {
                    std::thread::Builder::new()
                        .stack_size(STACK_SIZE)
                        .spawn_scoped(scope, || shift(member))
                        .ok()
                };
                let threads: Vec<_> =
                    others.iter_mut().take(items.len() - 1).filter_map(start).collect();
                let done = shift(&mut own[0]).into_iter().chain(
                    threads.into_iter().flat_map(|thread| thread.join().unwrap_or_default()),
                );
                done.for_each(|(index, result)| results[index] = Some(result));
            });
        }
        let is_handed_back = |result: &Result<Output>| {
            result.as_ref().is_err_and(|error| matches!(error.kind(), ErrorKind::NeedsDriver))
        };
        let (mut outputs, mut counted) = (Vec::new(), 0);
        for (result, item) in results.into_iter().zip(items) {
            if counted == wanted {
                break;
            }
            let result = result.filter(|result| !is_handed_back(result));
            let output = result.unwrap_or_else(|| work(&mut self.prover(), item))?;
            counted += usize::from(count(&output));
            outputs.push(output);
        }
        Ok(outputs)
    }
}
