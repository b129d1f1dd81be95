//! The user's wish to stop the running goal.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Clones share the one flag.
#[derive(Clone, Default)]
pub struct Interrupt {
    flag: Arc<AtomicBool>,
    /// Asked at each look, for a host that has no other thread to raise the flag from.
    pub poll: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

impl Interrupt {
    /// Raises or lowers the flag, and says whether it was raised.
    pub fn replace(&self, is_raised: bool) -> bool {
        self.flag.swap(is_raised, Ordering::Relaxed)
    }

    #[inline]
    pub fn is_raised(&self) -> bool {
        if self.poll.as_ref().is_some_and(|poll| poll()) {
            self.replace(true);
        }
        self.flag.load(Ordering::Relaxed)
    }
}
