//! Clocks, counters and the collector.

use super::{Builtin, Session};
use crate::platform::clock::{self, Duration, Instant, since_epoch};
use crate::term::{Atom, Cell, Error, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "statistics(+Key, -Value)",
        "A measure of the run. cputime is in seconds. runtime and walltime are [Total, \
         SinceLast] in milliseconds, and real_time the same in seconds. inferences and atoms are \
         counts. stack is the bytes under the memory limit, and globalused those of the heap.",
        statistics,
    ),
    Builtin::pure("get_time(-Seconds)", "The time since 1970 began, as a float.", |heap, args| {
        let now = heap.float(since_epoch().as_secs_f64());
        Ok(heap.unify(args[0], now))
    }),
    Builtin::pure("$local_offset(+Stamp, -Seconds)", "", |heap, args| {
        let offset = clock::local_offset(heap.expect_number(args[0])?.to_f64() as i64);
        Ok(heap.unify(args[1], Cell::int(offset.into())))
    })
    .private(),
    Builtin::effect("sleep(+Seconds)", "Waits.", sleep),
    Builtin::effect(
        "garbage_collect",
        "Collects the heap's garbage at the next call.",
        |session, _| {
            session.machine.limits.collect_soon();
            Ok(true)
        },
    ),
];

pub struct Clocks {
    start: Instant,
    /// What the CPU clock, the wall clock and the calendar read when last asked.
    last: [u64; 3],
}

impl Default for Clocks {
    fn default() -> Clocks {
        Clocks { start: Instant::now(), last: [0, 0, since_epoch().as_secs()] }
    }
}

fn statistics(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (machine, clocks) = (&mut session.machine, &mut session.clocks);
    let cpu = clock::cpu_time();
    let mut lap = |clock: usize, now: u64| {
        let last = std::mem::replace(&mut clocks.last[clock], now);
        [now, now.saturating_sub(last)].map(|time| Cell::int(time as i64))
    };
    let value = match machine.heap.expect_atom(args[0])?.text().as_str() {
        "cputime" | "process_cputime" => machine.heap.float(cpu.as_secs_f64()),
        "runtime" => machine.heap.list(&lap(0, cpu.as_millis() as u64)),
        "walltime" => machine.heap.list(&lap(1, clocks.start.elapsed().as_millis() as u64)),
        "real_time" => machine.heap.list(&lap(2, since_epoch().as_secs())),
        "inferences" => Cell::int(machine.limits.inferences() as i64),
        "atoms" => Cell::count(Atom::count()),
        "stack" => Cell::count(machine.size() * size_of::<Cell>()),
        "globalused" => Cell::count(machine.heap.top() * size_of::<Cell>()),
        _ => return Err(Error::domain("statistics_key", args[0])),
    };
    Ok(machine.heap.unify(args[1], value))
}

fn sleep(session: &mut Session, args: &[Cell]) -> Result<bool> {
    const NAP: Duration = Duration::from_millis(10);
    let (seconds, start) = (session.heap().expect_number(args[0])?.to_f64(), Instant::now());
    session.streams.flush();
    while start.elapsed().as_secs_f64() < seconds {
        session.machine.check_signals()?;
        clock::sleep(NAP);
    }
    Ok(true)
}
