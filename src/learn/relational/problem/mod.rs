//! What is to be learned, and from what: declarations, examples, modes, types and settings.

mod bias;
mod declarations;
mod examples;
mod language;
mod messages;
mod modes;
mod request;
mod settings;
mod task;
mod types;

pub use bias::read_bias;
pub use declarations::{Declarations, ModeDeclaration, add_new};
pub use examples::{Coverage, Example, Examples};
pub use modes::{Mode, Role};
pub use request::Request;
pub use settings::{Evaluation, Settings, Strategy};
pub use task::Task;
pub use types::Type;
