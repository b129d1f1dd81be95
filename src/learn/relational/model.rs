//! A theory as a model: a list of clauses that can be asserted, shown and evaluated.

use super::proof::{Theory, head_functor, table};
use super::scoring;
use crate::learn::experiment::Model;
use crate::learn::host::Host;
use crate::learn::learned::Learned;
use crate::term::{Atom, Cell, Error, Functor, Heap, Result};

pub struct RelationalModel {
    pub theory: Theory,
    /// Any other predicate of the theory was invented for the target before it.
    pub targets: Vec<Functor>,
}

impl RelationalModel {
    /// Reads a list of clauses. A predicate that no earlier one calls is a target.
    pub fn from_term(heap: &mut Heap, list: Cell) -> Result<RelationalModel> {
        let theory = Theory::read(heap, list)?;
        let predicates = theory.predicates();
        let is_target = |&place: &usize| {
            !theory.only(|it| predicates[..place].contains(&it)).calls(predicates[place])
        };
        let targets = (0..predicates.len()).filter(is_target).map(|it| predicates[it]).collect();
        Ok(RelationalModel { theory, targets })
    }

    /// Puts a target in the database, in place of what was learned and invented for it before.
    fn assert_target(
        &self,
        host: &mut dyn Host,
        target: Functor,
        invented: &[Functor],
    ) -> Result<()> {
        let (clauses, tabled) = self.theory.without_directives();
        let clauses = clauses.load(host.heap());
        for &functor in [target].iter().chain(invented) {
            let own = clauses.iter().filter(|&&it| head_functor(host.heap(), it) == Some(functor));
            let own: Vec<Cell> = own.copied().collect();
            host.replace_learned(functor, &own)?;
            if tabled.contains(&functor) {
                table(host.program(), functor);
            }
        }
        let outdated = host.declarations().inventions_for(target);
        outdated
            .into_iter()
            .filter(|old| !self.theory.predicates().contains(old))
            .for_each(|old| host.forget(old));
        let inventions = &mut host.declarations().inventions;
        inventions.retain(|pair| pair.0 != target);
        inventions.extend(invented.iter().map(|&functor| (target, functor)));
        Ok(())
    }
}

impl Model for RelationalModel {
    fn to_term(&self, heap: &mut Heap) -> Result<Cell> {
        let clauses = self.theory.load(heap);
        Ok(heap.list(&clauses))
    }

    fn assert(&self, host: &mut dyn Host, _: Cell, _: Option<Atom>) -> Result<()> {
        let predicates = self.theory.predicates();
        if let Some(&protected) = predicates.iter().find(|&&it| host.program().is_protected(it)) {
            return Err(Error::permission(
                "modify",
                "static_procedure",
                host.heap().indicator(protected),
            ));
        }
        for &target in &self.targets {
            let after = predicates.iter().copied().skip_while(|&it| it != target).skip(1);
            let invented: Vec<Functor> =
                after.take_while(|it| !self.targets.contains(it)).collect();
            self.assert_target(host, target, &invented)?;
        }
        Ok(())
    }

    fn text(&self, host: &mut dyn Host) -> Result<String> {
        scoring::theory_text(host, &self.theory)
    }

    fn evaluate(&self, host: &mut dyn Host, examples: Cell) -> Result<Cell> {
        scoring::evaluate(host, &self.theory, examples)
    }
}
