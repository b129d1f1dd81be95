//! The spaces of programs that a problem has, and the share of the work that each gets.

use super::context::Context;
use super::definitions::{Definitions, Use};
use super::joins::{Joins, Support};
use super::problem::{Problem, Role};
use super::recursion::{Recursion, Variety};
use super::rules::Rules;
use super::search::{AnySpace, Turns};
use super::subproblems::{Link, Subproblems};
use crate::learn::relational::problem::Task;
use crate::learn::relational::verdict::Reason;
use crate::term::Result;

/// With fewer positives or negatives, a long rule fits them by chance.
const FEWEST_FOR_JOINS: usize = 10;
/// The work that the main spaces have had, for each of their shares, when a side search starts.
/// Invention that is asked for waits only until the smallest rules have been tried.
const HEAD_START: u64 = 1_000_000;
/// About a twentieth of a second, and half a second.
const BRIEF: u64 = 12_000_000;
const AWHILE: u64 = 120_000_000;

/// What is known once the best program is convincing.
#[derive(Clone, Copy, Default)]
pub struct Conviction {
    /// What it took to find.
    pub work: u64,
    /// Whether it is right, and no longer than one clause may be.
    pub needs_no_join: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Plan {
    Rules,
    /// The likeliest variety of recursion is the main one.
    Recursion {
        variety: Variety,
        is_main: bool,
    },
    Joins(Support),
    Subproblems(Link),
    Definitions(Use),
}

pub fn plans(task: &Task, problem: &Problem) -> Vec<Plan> {
    let language = &problem.language;
    if problem.role == Role::Bases {
        return vec![Plan::Rules];
    }
    if task.is_indirect() {
        let calls = if language.recursions.is_empty() { 0 } else { 1 };
        let inputs = language.recursions.first().copied().unwrap_or(language.head.inputs);
        let variety = Variety { inputs, calls, is_plain: true, is_fitted: true, is_sampled: true };
        return vec![Plan::Recursion { variety, is_main: true }];
    }
    // A search with an added definition is one of thousands, and so has only the main spaces.
    let is_outermost = problem.overhead == 0;
    // Recursion that nobody asked for has had its turn in a narrower language.
    let is_main = task.is_recursive() || !language.has_fitted();
    let mut plans = vec![Plan::Rules];
    for (rank, &inputs) in language.recursions.iter().enumerate() {
        let chain =
            Variety { inputs, calls: 1, is_plain: false, is_fitted: false, is_sampled: true };
        plans.push(Plan::Recursion { variety: chain, is_main: rank == 0 && is_main });
        if is_outermost && rank == 0 && language.has_fitted() {
            plans.push(Plan::Recursion {
                variety: Variety { is_fitted: true, ..chain },
                is_main: false,
            });
        }
        if is_outermost && problem.role == Role::Target {
            let variety = Variety { calls: 2, is_plain: true, is_fitted: true, ..chain };
            plans.push(Plan::Recursion { variety, is_main: false });
        }
    }
    let invents = language.nested_inventions > 0;
    let has_classes = !problem.sides.are_unlabelled;
    let is_test = language.head.outputs() == 0;
    let negates = is_outermost && invents && language.negates_inventions;
    let others = [
        (
            is_outermost && is_test && language.has_fitted() && !language.recursions.is_empty(),
            Plan::Subproblems(Link::Descent),
        ),
        (negates && is_test && has_classes, Plan::Subproblems(Link::Negated)),
        (
            is_outermost
                && invents
                && problem.role == Role::Target
                && (language.inventions_recurse || negates),
            Plan::Subproblems(Link::Called),
        ),
        (
            invents && language.invented_clauses > 0 && problem.role == Role::Target,
            Plan::Definitions(Use::Called),
        ),
        (negates, Plan::Definitions(Use::Negated)),
        (is_outermost && passes_predicates(task, problem), Plan::Definitions(Use::Passed)),
        (is_outermost && joins(task, problem), Plan::Joins(Support::All)),
        (is_outermost && joins(task, problem), Plan::Joins(Support::Some)),
    ];
    plans.extend(others.into_iter().filter_map(|(is_wanted, plan)| is_wanted.then_some(plan)));
    plans
}

fn passes_predicates(task: &Task, problem: &Problem) -> bool {
    problem.role == Role::Target && !task.higher_order.is_empty() && task.settings.allows("invent")
}

/// A closed bias bounds only the rules that are joined. Bounds that are given as options hold for
/// the whole clause.
fn joins(task: &Task, problem: &Problem) -> bool {
    let (settings, sides) = (&task.settings, &problem.sides);
    let is_bounded = settings.is_given("clauselength") || settings.is_given("max_vars");
    problem.role == Role::Target
        && settings.allows("invent")
        && (task.bias.is_closed || !is_bounded)
        && !sides.are_unlabelled
        && sides.positives.len().min(sides.negatives.len()) >= FEWEST_FOR_JOINS
}

impl Plan {
    pub fn start(self, context: &mut Context) -> Result<Box<dyn AnySpace>> {
        Ok(match self {
            Plan::Rules => Box::new(Rules::new(context)),
            Plan::Recursion { variety, .. } => Box::new(Recursion::new(context, variety)?),
            Plan::Joins(support) => Box::new(Joins::new(context, support)?),
            Plan::Subproblems(link) => Box::new(Subproblems::new(context, link)?),
            Plan::Definitions(usage) => Box::new(Definitions::new(context, usage)?),
        })
    }

    /// The usual share is 4. A space that was asked for, or is the likeliest in its language, gets
    /// more. One that is slow, or is searched elsewhere too, gets less.
    pub fn turns(self, task: &Task, problem: &Problem) -> Turns {
        let is_target = problem.role == Role::Target;
        // Where invention was added by widening, a narrower language has the other spaces too.
        let is_repeat = is_target
            && problem.overhead == 0
            && problem.language.nested_inventions > 0
            && !task.settings.invents;
        let share = match self {
            Plan::Rules
            | Plan::Recursion { .. }
            | Plan::Joins(_)
            | Plan::Subproblems(Link::Descent)
                if is_repeat =>
            {
                1
            }
            Plan::Recursion { is_main: true, .. } | Plan::Definitions(Use::Passed) => 16,
            Plan::Definitions(Use::Called) if task.settings.invents => 16,
            Plan::Subproblems(Link::Negated | Link::Descent) if is_target => 16,
            Plan::Rules if !is_target => 12,
            _ if self.has_two_calls() => 2,
            _ => 4,
        };
        let delay = match self {
            Plan::Definitions(Use::Called | Use::Passed) => HEAD_START / 16,
            _ if self.is_side_search() => HEAD_START,
            _ => 0,
        };
        Turns::new(share, delay)
    }

    fn is_side_search(self) -> bool {
        self.patience(Conviction::default()) < u64::MAX
    }

    /// The work after which it is given up, once the best program is convincing.
    pub fn patience(self, Conviction { work, needs_no_join }: Conviction) -> u64 {
        match self {
            Plan::Rules | Plan::Definitions(Use::Called | Use::Passed) => u64::MAX,
            _ if self.has_two_calls() => BRIEF.max(work / 4),
            Plan::Recursion { variety, .. } if variety.is_sampled => u64::MAX,
            // With no sample, the same programs take a few times as long.
            Plan::Recursion { .. } => AWHILE.max(3 * work),
            Plan::Joins(_) if needs_no_join => 0,
            Plan::Joins(_) | Plan::Subproblems(_) | Plan::Definitions(Use::Negated) => {
                AWHILE.max(work / 2)
            }
        }
    }

    /// Whether no claim is made about its programs.
    pub fn is_beyond_bounds(self) -> bool {
        matches!(self, Plan::Joins(_))
    }

    pub fn has_two_calls(self) -> bool {
        matches!(self, Plan::Recursion { variety: Variety { calls: 2, .. }, .. })
    }

    /// The size of its smallest program: 2 for each clause, and 1 for each further literal that
    /// it cannot do without.
    pub fn least_size(self) -> usize {
        match self {
            Plan::Rules => 1,
            Plan::Recursion { variety: Variety { calls: 1, is_plain: false, .. }, .. } => 4,
            Plan::Recursion { variety: Variety { calls: 2, .. }, .. } => 5,
            Plan::Recursion { .. } => 2,
            Plan::Subproblems(Link::Negated) | Plan::Definitions(Use::Negated | Use::Passed) => 4,
            Plan::Subproblems(Link::Descent) | Plan::Joins(_) => 5,
            Plan::Definitions(Use::Called) => 6,
            Plan::Subproblems(Link::Called) => 7,
        }
    }

    /// The plan that tries the same programs, and takes no two clauses to be alike.
    /// There is none for constants, which come from the sample.
    pub fn without_sample(self, problem: &Problem) -> Option<Plan> {
        let is_claimed = problem.role == Role::Target && problem.overhead == 0;
        match self {
            Plan::Recursion { variety, is_main }
                if variety.is_sampled && is_claimed && !problem.language.has_fitted() =>
            {
                Some(Plan::Recursion { variety: Variety { is_sampled: false, ..variety }, is_main })
            }
            _ => None,
        }
    }

    pub fn reason_if_unfinished(self, size_reached: usize) -> Option<Reason> {
        match self {
            Plan::Joins(_) | Plan::Subproblems(Link::Descent) => None,
            Plan::Recursion { variety, .. } if !variety.is_sampled => Some(Reason::SampledClauses),
            Plan::Subproblems(Link::Negated | Link::Called) | Plan::Definitions(_) => {
                Some(Reason::Inventions)
            }
            _ => Some(Reason::Stopped(size_reached)),
        }
    }
}
