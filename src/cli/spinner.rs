//! The progress line of a terminal.

use std::sync::{Arc, Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressFinish};

use crate::platform::progress::Display;

pub fn display() -> Display {
    let shown = Mutex::new(None::<ProgressBar>);
    Arc::new(move |text| {
        let mut shown = shown.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(text) = text else { return *shown = None };
        let new = || ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        let spinner = shown.get_or_insert_with(new);
        spinner.set_message(text.to_owned());
        spinner.tick();
    })
}
