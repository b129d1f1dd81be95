//! Telling the time.

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "native.rs")]
mod system;

pub use std::time::Duration;

pub use system::{Instant, SystemTime, cpu_time, keep_ticking, sleep, tick};

/// The moment some seconds from now. `None` if it is too far off to matter.
pub fn after(seconds: f64) -> Option<Instant> {
    Instant::now().checked_add(Duration::try_from_secs_f64(seconds).ok()?)
}

pub fn has_passed(moment: Option<Instant>) -> bool {
    moment.is_some_and(|moment| moment <= Instant::now())
}

/// The first of two moments, either of which may never come.
pub fn earlier(a: Option<Instant>, b: Option<Instant>) -> Option<Instant> {
    a.into_iter().chain(b).min()
}

/// The time since 1970 began.
pub fn since_epoch() -> Duration {
    SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

/// How many seconds the local time is behind UTC, at so many seconds since 1970 began.
pub fn local_offset(stamp: i64) -> i32 {
    let moment = chrono::DateTime::from_timestamp(stamp, 0).unwrap_or_default();
    moment.with_timezone(&chrono::Local).offset().utc_minus_local()
}
