//! The worker pool: threads take items in turn, and the results come back in the items' order.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;

/// As large as a main thread's, since the same code runs on both.
const STACK_SIZE: usize = 8 << 20;

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Does `work` on each item, on this many threads. The first error in the items' order is given.
pub fn try_map<Item: Sync, Output: Send, Error: Send>(
    threads: usize,
    items: &[Item],
    work: impl Fn(&Item) -> Result<Output, Error> + Sync,
) -> Result<Vec<Output>, Error> {
    let workers = &mut vec![(); threads.max(1)];
    map_until(workers, items, |(), item| work(item), Result::is_err).into_iter().collect()
}

/// Gives each of `workers` a thread, and the first of them this one. No item is begun once a result
/// `is_enough`, so the results are those of a prefix of the items. A worker's panic goes on in the
/// caller.
pub fn map_until<Worker: Send, Item: Sync, Output: Send>(
    workers: &mut [Worker],
    items: &[Item],
    work: impl Fn(&mut Worker, &Item) -> Output + Sync,
    is_enough: impl Fn(&Output) -> bool + Sync,
) -> Vec<Output> {
    let (next, is_over) = (AtomicUsize::new(0), AtomicBool::new(false));
    let take_items = |worker: &mut Worker| {
        let mut done = Vec::new();
        while !is_over.load(Ordering::Relaxed) {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { break };
            let output = work(worker, item);
            if is_enough(&output) {
                is_over.store(true, Ordering::Relaxed);
            }
            done.push((index, output));
        }
        done
    };
    let (own, others) = workers.split_first_mut().expect("a pool has a worker");
    let mut done = thread::scope(|scope| {
        // If a thread cannot start, the others take its share.
        let start = |worker| {
            let builder = thread::Builder::new().stack_size(STACK_SIZE);
            builder.spawn_scoped(scope, || take_items(worker)).ok()
        };
        let helpers = others.iter_mut().take(items.len().saturating_sub(1));
        let threads: Vec<_> = helpers.filter_map(start).collect();
        let mut done = take_items(own);
        for thread in threads {
            done.extend(thread.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        done
    });
    done.sort_by_key(|&(index, _)| index);
    done.into_iter().map(|(_, output)| output).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn results_keep_their_order_and_the_first_error_wins() {
        let items: Vec<usize> = (0..500).collect();
        assert_eq!(try_map(4, &items, |&item| Ok::<_, ()>(item)), Ok(items.clone()));
        let fail_late = |&item: &usize| if item < 70 { Ok(item) } else { Err(item) };
        assert_eq!(try_map(4, &items, fail_late), Err(70));
    }

    #[test]
    #[should_panic(expected = "in the second worker")]
    fn a_workers_panic_reaches_the_caller() {
        let both = Barrier::new(2);
        let work = |worker: &mut usize, _: &()| {
            both.wait();
            assert!(*worker == 0, "in the second worker");
        };
        map_until(&mut [0, 1], &[(), ()], work, |()| false);
    }
}
