//! The clocks of an operating system.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::thread;
use std::time::Duration;
pub use std::time::{Instant, SystemTime};

/// The processor time that the process has used.
pub fn cpu_time() -> Duration {
    cpu_time::ProcessTime::now().as_duration()
}

pub fn sleep(time: Duration) {
    thread::sleep(time);
}

const TICK_LENGTH: Duration = Duration::from_millis(40);
static TICK: AtomicU32 = AtomicU32::new(0);

/// A count that tells that time has passed, for a hundredth of the cost of reading a clock.
#[inline(always)]
pub fn tick() -> u32 {
    TICK.load(Ordering::Relaxed)
}

/// Gives the count, and sees that it changes soon. An idle process has no thread left counting.
pub fn keep_ticking() -> u32 {
    static IS_DUE: AtomicBool = AtomicBool::new(false);
    let now = tick();
    if !IS_DUE.load(Ordering::Relaxed) && !IS_DUE.swap(true, Ordering::SeqCst) {
        // Without the thread, signals are still noticed after so many calls.
        let _ = thread::Builder::new().stack_size(1 << 16).spawn(|| {
            sleep(TICK_LENGTH);
            IS_DUE.store(false, Ordering::SeqCst);
            TICK.fetch_add(1, Ordering::SeqCst);
        });
    }
    now
}
