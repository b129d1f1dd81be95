//! What the caller asks for, and what the declarations and the program supply in its place.

use super::background::Background;
use super::task::count_facts;
use super::types::Types;
use super::{
    Declarations, Dialect, Evaluation, Examples, ModeDeclaration, Settings, Task, add_new,
};
use crate::learn::host::Host;
use crate::learn::relational::by_class::answer_argument;
use crate::learn::relational::hypothesis::Relation;
use crate::learn::relational::proof::prepare_reachable;
use crate::term::{Cell, Error, Functor, Result};
use crate::text::layout::counted;

/// How many atoms of unknown truth stand for all, when there are no negatives.
const UNLABELLED: usize = 2000;

/// What the caller has said. The rest comes from the declarations.
#[derive(Clone, Default)]
pub struct Request {
    pub target: Option<Functor>,
    pub background: Option<Vec<Functor>>,
    /// `pos/1` and `neg/1` terms, in place of those that are loaded.
    pub examples: Option<Vec<Cell>>,
    /// In place of the session's.
    pub declarations: Option<Declarations>,
    pub settings: Settings,
    pub seed: u64,
    /// Whether the target is among the background when nobody has said what that is.
    pub offers_recursion: bool,
    /// Whether the learner wants `Task::unlabelled` when there are no negatives.
    pub weighs_unlabelled: bool,
    /// Whether it invents predicates, and can learn from the examples of the target's caller.
    pub learns_programs: bool,
    /// Whether it predicts an argument that is a class or a number, and then needs no negatives.
    pub finds_answers: bool,
}

impl Request {
    /// A task for each target, in the order in which they are to be learned.
    pub fn tasks(mut self, host: &mut dyn Host) -> Result<Vec<(Task, Examples)>> {
        let declarations =
            self.declarations.take().map_or_else(|| declarations_with_facts(host), Ok)?;
        let are_loaded = self.examples.is_none();
        let mut terms = self.examples.take().map_or_else(|| Examples::loaded(host), Ok)?;
        let shown = Examples::predicates(host.heap(), &terms)?;
        let declared = if are_loaded { declared_targets(&declarations) } else { Vec::new() };
        let targets = match self.target {
            Some(target) => vec![target],
            None if declared.is_empty() => shown.clone(),
            None => declared,
        };
        self.finds_answers &= targets.len() == 1;
        let (mut tasks, mut barren) = (Vec::<(Task, Examples)>::new(), Vec::new());
        for &target in &targets {
            if target.arity > Relation::MAX_SLOTS {
                return Err(Error::representation("max_arity")
                    .because(format!("a target has at most {} arguments", Relation::MAX_SLOTS)));
            }
            let mut task = Task::bare(host, target, self.settings.clone())?;
            let mut examples = Examples::from_terms(host.heap(), &task, &terms)?;
            if examples.positives == 0 && are_loaded && (targets.len() == 1 || shown.is_empty()) {
                terms.extend(Examples::facts_of(host, target));
                examples = Examples::from_terms(host.heap(), &task, &terms)?;
            }
            if examples.positives == 0
                && let ([_], &[caller]) = (&targets[..], &shown[..])
                && count_facts(host, caller).is_none()
                && host.program().user_predicate(caller).is_some()
                && caller != target
            {
                if !self.learns_programs {
                    return Err(no_examples(host, Some(target)).because(format!(
                        "only smallest learns it from the examples of {caller}, which may call it"
                    )));
                }
                prepare_reachable(host, caller)?;
                task.observed = caller;
                examples = Examples::from_terms(host.heap(), &task, &terms)?;
            }
            if examples.positives == 0 {
                barren.push(target);
                continue;
            }
            let earlier: Vec<Functor> = tasks.iter().map(|(task, _)| task.target).collect();
            let background =
                Background::new(host, &self, &declarations, target, &earlier, &targets)?;
            self.complete(host, &mut task, &mut examples, &declarations, background)?;
            tasks.push((task, examples));
        }
        if tasks.is_empty() {
            return Err(no_examples(host, barren.first().copied()));
        }
        barren
            .iter()
            .for_each(|it| host.warn(&format!("{it} has no positives, so it is not learned")));
        let is_used = |shown: &Functor| targets.contains(shown) || tasks[0].0.observed == *shown;
        for other in shown.iter().filter(|shown| self.target.is_none() && !is_used(shown)) {
            host.warn(&format!(
                "the examples of {other} are left out, since it is not declared as a target"
            ));
        }
        Ok(tasks)
    }

    /// Gives a task its language, and its negatives if they are to be made up.
    fn complete(
        &self,
        host: &mut dyn Host,
        task: &mut Task,
        examples: &mut Examples,
        declarations: &Declarations,
        background: Background,
    ) -> Result<()> {
        examples.warn_of_contradictions(host, task);
        (task.background, task.is_background_named) = (background.predicates, background.is_named);
        let caller = Some(task.observed).filter(|_| task.is_indirect());
        task.background.retain(|&functor| Some(functor) != caller);
        let (mut types, has_none) = (Types::default(), examples.negatives().is_empty());
        let is_positives_only = task.settings.evaluation == Some(Evaluation::PositivesOnly);
        let is_plain = declarations.dialect == Dialect::Plain && !is_positives_only;
        let undeclared = task.add_declared_modes(host, declarations, &mut types)?;
        let needs_none = self.finds_answers && answer_argument(task, examples, true).is_some();
        let closes_world =
            task.settings.closes_world.unwrap_or(has_none && is_plain && !needs_none);
        let samples = !closes_world && (is_positives_only || (has_none && self.weighs_unlabelled));
        if closes_world || samples || !undeclared.is_empty() || task.heads.is_empty() {
            task.observe(host, examples, &mut types)?;
        }
        task.add_free_modes(host, &undeclared, &types);
        task.add_bias(host, declarations, examples, &mut types)?;
        if self.learns_programs {
            task.add_program_bias(host, examples, &mut types)?;
        } else if let Some(what) = task.bias.only_for_programs() {
            host.warn(&format!("only smallest honours the bias's {what}"));
        }
        task.warn_of_unproduced_types(host, &types);
        task.types = types.names();
        if closes_world || samples {
            let domain = |position| task.domain(host, &types, types.at((task.observed, position)));
            let domains = (0..task.observed.arity).map(domain).collect::<Result<Vec<_>>>()?;
            if samples {
                task.unlabelled = examples.other_atoms(&domains, UNLABELLED, self.seed).0;
            } else {
                let note = examples.close_world(&domains, self.seed);
                host.note(&format!("{}: {note}", task.target));
            }
        }
        if has_none
            && !needs_none
            && !closes_world
            && !is_positives_only
            && self.settings.closes_world.is_none()
        {
            host.note(&format!(
                "{} has {} and no negatives, so what is learned may be too general. Give some, \
                 or try negatives(closed_world).",
                task.target,
                counted(examples.positives, "positive")
            ));
        }
        Ok(())
    }
}

fn no_examples(host: &mut dyn Host, target: Option<Functor>) -> Error {
    let Some(target) = target else {
        let advice = if let Some(table) = host.declarations().database.tables.first() {
            let (table, column) = (table.layout.name, table.layout.columns.last().map(|it| it.0));
            let column = column.unwrap_or(table);
            format!("name the column to learn, with an option such as target({table}:{column})")
        } else {
            "load pos/1 facts or a modeh/2 declaration, or give the option target(Name/Arity)"
                .into()
        };
        return Error::existence("examples", "pos".into()).because(advice);
    };
    Error::existence("examples", host.heap().indicator(target))
        .because(format!("give pos/1 facts for {target}, or facts of {target} itself"))
}

/// The targets of the determinations, and the heads that are not there only by `mode/2`.
fn declared_targets(declarations: &Declarations) -> Vec<Functor> {
    let mut targets = Vec::new();
    declarations.determinations.iter().for_each(|pair| add_new(&mut targets, pair.0));
    for head in &declarations.heads {
        if targets.is_empty()
            || declarations.dialect == Dialect::Popper
            || !declarations.bodies.contains(head)
        {
            add_new(&mut targets, head.functor);
        }
    }
    targets
}

/// The declarations, with those that the program has as facts in place of directives.
fn declarations_with_facts(host: &mut dyn Host) -> Result<Declarations> {
    let mut declarations = host.declarations().clone();
    for name in ["modeh", "modeb", "determination"] {
        let functor = Functor::named(name, 2);
        if host.program().user_predicate(functor).is_none() {
            continue;
        }
        let goal = host.heap().skeleton(functor);
        for fact in host.answers(goal, goal)? {
            let heap = host.heap();
            let (a, b) = (heap.args(fact)[0], heap.args(fact)[1]);
            match name {
                "modeh" => declarations.heads.push(ModeDeclaration::new(heap, a, b)?),
                "modeb" => declarations.bodies.push(ModeDeclaration::new(heap, a, b)?),
                _ => declarations
                    .determinations
                    .push((heap.expect_indicator(a)?, heap.expect_indicator(b)?)),
            }
        }
    }
    Ok(declarations)
}
