//! The learning algorithms, and what they share.

pub mod covering;
pub mod evaluation;
pub mod host;
pub mod layout;
pub mod options;
pub mod outline;
pub mod relational;
pub mod run;
