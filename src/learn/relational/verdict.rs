//! Whether a search left anything out, and if so why.

use std::collections::BTreeSet;
use std::fmt;

use super::proof::Fault;

#[derive(Clone, Default)]
pub enum Verdict {
    /// The language has no better program than the one that was found.
    #[default]
    Exact,
    Limited(BTreeSet<Reason>),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// The search was ended early. It had been through the programs up to this size.
    Stopped(usize),
    DroppedBodies,
    ManyBindings,
    ManyTerms,
    InexactUnion,
    SampledClauses,
    PartialAnswers,
    RejectedProgram,
    /// The predicate whose constants were cut, or could not be read from its answers.
    SomeConstants(String),
    SomeThresholds,
    FittedFactors,
    Inventions,
    Joined,
    ManySteps,
    SeveralCalls,
    ManyClauses,
    Constraints,
    /// What was left out, and why.
    Omitted(String),
    /// A predicate, and what went wrong with some of its calls.
    Faulty(String, Fault),
}

impl Verdict {
    /// Limited for this reason, if `is_limited`.
    pub fn limited_if(is_limited: bool, reason: Reason) -> Verdict {
        if is_limited { Verdict::Limited(BTreeSet::from([reason])) } else { Verdict::Exact }
    }

    pub fn is_exact(&self) -> bool {
        matches!(self, Verdict::Exact)
    }

    pub fn limit(&mut self, reason: Reason) {
        match self {
            Verdict::Exact => *self = Verdict::Limited(BTreeSet::from([reason])),
            Verdict::Limited(reasons) => _ = reasons.insert(reason),
        }
    }

    pub fn absorb(&mut self, other: &Verdict) {
        other.reasons().for_each(|reason| self.limit(reason.clone()));
    }

    /// The same without this reason.
    pub fn without(&self, reason: &Reason) -> Verdict {
        let mut verdict = Verdict::Exact;
        self.reasons().filter(|&own| own != reason).for_each(|own| verdict.limit(own.clone()));
        verdict
    }

    /// Keeps the first `most` items, for this reason if there were more.
    pub fn cut<T>(&mut self, items: &mut Vec<T>, most: usize, reason: impl FnOnce() -> Reason) {
        if items.len() > most {
            items.truncate(most);
            self.limit(reason());
        }
    }

    pub fn reasons(&self) -> impl Iterator<Item = &Reason> {
        let reasons = match self {
            Verdict::Exact => None,
            Verdict::Limited(reasons) => Some(reasons),
        };
        reasons.into_iter().flatten()
    }
}

/// Verdicts by the size of the smallest program that each is about.
#[derive(Default)]
pub struct Verdicts(Vec<Verdict>);

impl Verdicts {
    pub fn at(&mut self, size: usize) -> &mut Verdict {
        self.0.resize(self.0.len().max(size + 1), Verdict::Exact);
        &mut self.0[size]
    }

    pub fn up_to(&self, size: usize) -> Verdict {
        let mut verdict = Verdict::Exact;
        self.0.iter().take(size.saturating_add(1)).for_each(|own| verdict.absorb(own));
        verdict
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Reason::Stopped(size) => write!(out, "the search was complete up to size {size}"),
            Reason::DroppedBodies => {
                write!(out, "only the most promising bodies were refined, to save work and memory")
            }
            Reason::ManyBindings => write!(out, "some bodies had too many bindings to refine"),
            Reason::ManyTerms => write!(out, "recursive programs built too many terms to keep"),
            Reason::InexactUnion => write!(out, "the choice among the rules was by local search"),
            Reason::SampledClauses => write!(out, "clauses were compared on a sample of goals"),
            Reason::PartialAnswers => {
                write!(out, "the background left variables unbound in recursive clauses")
            }
            Reason::RejectedProgram => {
                write!(out, "a smaller program looped, threw or answered wrongly when it was run")
            }
            Reason::SomeConstants(name) => {
                write!(out, "only some constants of {name} were tried")
            }
            Reason::SomeThresholds => write!(out, "only some thresholds were tried"),
            Reason::FittedFactors => write!(out, "the constants of sums and products were fitted"),
            Reason::Inventions => write!(out, "not every invented predicate was tried"),
            Reason::Joined => write!(out, "it joins small rules, beyond the bounds on a clause"),
            Reason::ManySteps => {
                write!(out, "it has more recursive clauses than max_clauses asks for")
            }
            Reason::SeveralCalls => {
                write!(out, "not every clause with several recursive calls was tried")
            }
            Reason::ManyClauses => {
                write!(out, "only programs of few clauses and errors were tried")
            }
            Reason::Constraints => {
                write!(out, "a constraint forbade a clause that stood for others")
            }
            Reason::Omitted(what) => write!(out, "it left out {what}"),
            Reason::Faulty(name, fault) => write!(out, "some calls of {name} {fault}"),
        }
    }
}
