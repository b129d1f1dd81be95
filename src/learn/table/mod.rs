//! Learning from tables of attribute-value examples.

mod clauses;
pub mod condition;
pub mod data;
pub mod examples;
pub mod experiment;
pub mod file;
pub mod information;
pub mod instances;
pub mod loaded;
pub mod model;
pub mod predictor;
pub mod ranges;
pub mod rules;
pub mod schema;
pub mod symbol;
pub mod tree;
pub mod values;
