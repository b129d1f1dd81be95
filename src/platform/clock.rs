//! Telling the time.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::thread;
use std::time::UNIX_EPOCH;
pub use std::time::{Duration, Instant, SystemTime};

/// The moment some seconds from now. `None` if it is too far off to matter.
pub fn after(seconds: f64) -> Option<Instant> {
    Instant::now().checked_add(Duration::try_from_secs_f64(seconds).ok()?)
}

pub fn has_passed(moment: Option<Instant>) -> bool {
    moment.is_some_and(|moment| moment <= Instant::now())
}

/// The time since 1970 began.
pub fn since_epoch() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}

/// How many seconds the local time is behind UTC, at so many seconds since 1970 began.
pub fn local_offset(stamp: i64) -> i32 {
    let moment = chrono::DateTime::from_timestamp(stamp, 0).unwrap_or_default();
    moment.with_timezone(&chrono::Local).offset().utc_minus_local()
}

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
