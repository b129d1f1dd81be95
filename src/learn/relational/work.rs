//! The price of each step of a search. A unit is about four nanoseconds of one core.

#[derive(Clone, Copy)]
pub enum Work {
    /// Reading or combining one word of a bit set.
    Word = 1,
    /// Looking up one call of the background.
    Call = 5,
    /// Building or numbering one cell of a term.
    Cell = 2,
    /// Copying, hashing or sorting one row of bindings.
    Row = 9,
    /// Proposing one literal, or hashing it as a part of a body.
    Literal = 24,
    /// One inference on the machine.
    Inference = 10,
    /// Starting a proof on the machine, and remembering its answers.
    Proof = 180,
    /// Preparing, judging and storing one body or one set of clauses.
    Candidate = 200,
    /// Building a clause as a term, and proving a goal about it.
    Clause = 5000,
}

impl Work {
    #[inline(always)]
    pub fn of(self, count: usize) -> u64 {
        self as u64 * count as u64
    }
}

/// A batch aims at this much work, so that threads are worth starting and limits are soon noticed.
pub const BATCH_WORK: u64 = 4_000_000;
