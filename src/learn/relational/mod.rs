//! Learning relations: FOIL, Progol, Cigol, TILDE and the smallest program, and
//! the clause operators beneath them.

mod budget;
mod by_class;
mod cigol;
mod coverage;
pub mod database;
mod experiment;
mod foil;
mod hypothesis;
mod learners;
pub mod logic;
mod method;
mod model;
pub mod problem;
mod progol;
pub mod proof;
mod refine;
pub mod scoring;
mod setup;
mod smallest;
mod tilde;
mod verdict;
mod work;

pub use foil::foil_gain;
pub use learners::{CIGOL, FOIL, PROGOL};
pub use method::Method;
pub use model::RelationalModel;
pub use setup::Setup;
pub use smallest::SMALLEST;
pub use tilde::{LogicalTree, TILDE};

use super::host::Host;
use super::learner::Learner;
use crate::term::{Cell, Error, Functor, Heap, Result};
use problem::{Examples, Request, Settings};
use proof::Prover;

/// Those whose options `set/2` gives values to.
const LEARNERS: &[Learner] = &[FOIL, PROGOL, CIGOL, SMALLEST];

/// The most specific clause that the modes allow for an example.
pub fn bottom_clause(host: &mut dyn Host, example: Cell) -> Result<Cell> {
    let heap = host.heap();
    let atom = heap.match_compound(example, "pos").map_or(example, |[atom]| atom);
    let (target, positive) = (heap.expect_callable(atom)?, heap.compound("pos", &[atom]));
    let mut terms = vec![positive];
    terms.extend(Examples::loaded(host)?);
    let settings = Settings { closes_world: Some(false), evaluation: None, ..host.settings() };
    let request =
        Request { target: Some(target), examples: Some(terms), settings, ..Request::default() };
    let (task, examples) = request.tasks(host)?.remove(0);
    let fits = |(head, mode)| Some((head, task.slot_values(mode, &examples.all[0])?));
    let (head, row) = task.heads.iter().enumerate().find_map(fits).ok_or_else(|| {
        Error::domain("example", example).because("it matches no modeh/2 declaration")
    })?;
    let bottom = progol::Bottom::saturate(
        &mut Prover::new(&task, examples.positives(), host, 1),
        head,
        &row,
        task.settings.variable_depth,
        false,
    )?;
    task.report_faults(host);
    if bottom.is_cut_short {
        host.warn(progol::CUT_SHORT);
    }
    Ok(bottom.whole(&task).to_record(&task).load(host.heap()))
}

/// A list of `Name/Arity`.
pub fn indicators(heap: &Heap, list: Cell) -> Result<Vec<Functor>> {
    heap.expect_list(list)?.into_iter().map(|item| heap.expect_indicator(item)).collect()
}
