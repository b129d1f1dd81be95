//! Learning from tables of attribute-value examples.

pub mod binning;
mod clauses;
mod column;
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
pub mod rule_list;
pub mod rules;
pub mod schema;
pub mod symbol;
pub mod tree;
pub mod values;
