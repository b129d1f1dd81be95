//! Honest evaluation: dividing the examples, scoring predictions, and presenting the scores.

mod comparison;
mod curve;
mod export;
mod folds;
mod items;
mod plot;
mod prediction;
mod report;
mod roc;
mod text;
mod validation;

pub use comparison::compare_learners;
pub use curve::learning_curve;
pub use export::{report_csv, report_json};
pub use folds::{Plan, Split, stratified_order};
pub use items::Items;
pub use plot::plot;
pub use prediction::{NO_ANSWER, Prediction};
pub use report::{Metric, Report, precision_recall_f};
pub use text::{figure, report_tables};
pub use validation::{Protocol, validate};
