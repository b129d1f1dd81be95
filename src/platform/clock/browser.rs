//! The clocks of WebAssembly under JavaScript, which has one thread and cannot wait.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

pub use web_time::{Instant, SystemTime};

/// With no thread to count time, a tick passes whenever it has been asked for so often.
const LOOKS_PER_TICK: u32 = 256;
static LOOKS: AtomicU32 = AtomicU32::new(0);

/// The time since it was first asked for, as the processor's own is not told.
pub fn cpu_time() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

pub fn sleep(time: Duration) {
    let start = Instant::now();
    while start.elapsed() < time {}
}

#[inline(always)]
pub fn tick() -> u32 {
    LOOKS.fetch_add(1, Ordering::Relaxed) / LOOKS_PER_TICK
}

pub fn keep_ticking() -> u32 {
    LOOKS.store(0, Ordering::Relaxed);
    0
}
