//! What is to be learned, and from what: declarations, examples, modes, types and settings.

mod background;
mod bias;
mod clingo;
mod declarations;
mod demands;
mod examples;
mod extensions;
mod higher_order;
mod language;
mod messages;
mod modes;
mod popper;
mod request;
mod settings;
mod shapes;
mod task;
mod types;

pub use bias::{Bias, Numeric, Operation, Range};
pub use declarations::{Declarations, Dialect, EXAMPLE_FILES, ModeDeclaration, add_new};
pub use examples::{Coverage, Example, Examples};
pub use higher_order::{HigherOrder, Signature};
pub use modes::{Mode, Role};
pub use popper::read_bias;
pub use request::Request;
pub use settings::{Covering, Evaluation, Settings, Strategy};
pub use task::Task;
pub use types::Type;
