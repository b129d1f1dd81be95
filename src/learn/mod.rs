//! The learning algorithms, and what they share. `registry` lists them all.

pub mod agreement;
pub mod auto;
pub mod cases;
pub mod covering;
pub mod evaluation;
pub mod evolve;
pub mod experiment;
pub mod goal;
pub mod host;
pub mod learned;
pub mod learner;
pub mod monitor;
pub mod observer;
pub mod options;
pub mod outline;
pub mod registry;
pub mod relational;
pub mod run;
mod start;
pub mod statistics;
pub mod table;
