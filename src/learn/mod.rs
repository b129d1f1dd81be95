//! The learning algorithms, and what they share.

pub mod agreement;
pub mod cases;
pub mod covering;
pub mod evaluation;
pub mod evolve;
pub mod host;
pub mod layout;
pub mod options;
pub mod outline;
pub mod relational;
pub mod run;
pub mod table;
