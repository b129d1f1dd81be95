//! Helpers for text that a person reads. They know nothing of Prolog.

pub mod layout;
pub mod spelling;
pub mod spreadsheet;
