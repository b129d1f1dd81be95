//! What a body covers: tables of bindings, joins, query packs, bit sets and set cover.

mod aggregate;
mod bindings;
pub mod bits;
mod cover;
mod join;
mod scan;

pub use aggregate::{Aggregate, Summary};
pub use bindings::Bindings;
pub use cover::{Item, SetCover, Weights};
pub use join::{Join, for_each_solution};
pub use scan::{Pack, Scanner};
