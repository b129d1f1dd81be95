//! Loading a file again, in place of what it held.

use crate::builtins::{Declaration, Followers, Session};
use crate::compile::PredicateId;
use crate::program::Owner;
use crate::term::Result;

/// More than this many would take too long to move behind each new clause.
const FEW_FOLLOWERS: usize = 64;

impl Session {
    pub(super) fn reload(&mut self, file: u16, bytes: Vec<u8>) -> Result<bool> {
        let mut followers = self.followers_of(file);
        let once_dynamic = self.unload(file);
        // If all of the file's clauses were retracted, its new ones come first, as in SWI-Prolog.
        for &id in &once_dynamic {
            let keys = self.program[id].clauses.iter().map(|(key, _)| key);
            followers.entry(id).or_insert_with(|| keys.collect());
        }
        followers.retain(|_, keys| !keys.is_empty());
        let outcome = self.load_before(file, bytes, followers);
        self.then(outcome, |session, outcome| {
            once_dynamic.into_iter().for_each(|id| session.withdraw(id, Declaration::Dynamic));
            outcome
        })
    }

    fn followers_of(&self, file: u16) -> Followers {
        let mut followers = Followers::default();
        for (id, predicate) in self.program.predicates(Owner::User) {
            let clauses = predicate.clauses.iter();
            let mut rest =
                clauses.skip_while(|(_, clause)| !self.sources.is_from(file, clause.origin));
            if rest.next().is_some() {
                let others = rest.filter(|(_, clause)| !self.sources.is_from(file, clause.origin));
                followers.insert(id, others.map(|(key, _)| key).collect());
            }
        }
        followers
    }

    /// Puts a predicate's followers behind the clause just loaded, in time for the next expansion.
    pub(super) fn follow_new_clause(&mut self, id: PredicateId) {
        if let Some(keys) = self.sources.loading.last().and_then(|it| it.followers.get(&id))
            && keys.len() <= FEW_FOLLOWERS
            && !self.machine.is_going_through(id)
        {
            self.program.move_to_back(id, keys);
        }
    }

    /// Puts the followers behind the new clauses of the file being loaded, and before what its
    /// directives have added.
    pub(super) fn restore_order(&mut self) {
        let Some(loading) = self.sources.loading.last() else { return };
        let file = loading.file;
        for (&id, keys) in &loading.followers {
            if self.machine.is_going_through(id) {
                continue;
            }
            let clauses = Vec::from_iter(self.program[id].clauses.iter());
            let last =
                clauses.iter().rposition(|(_, clause)| self.sources.is_from(file, clause.origin));
            if let Some(last) = last {
                let later = clauses[last + 1..].iter().map(|&(key, _)| key);
                let keys = Vec::from_iter(keys.iter().copied().chain(later));
                self.program.move_to_back(id, &keys);
            }
        }
    }

    /// Takes back a file's clauses and declarations. What it made dynamic is left so and returned,
    /// since a new version of the file may still want the clauses that were asserted.
    pub(in crate::engine) fn unload(&mut self, file: u16) -> Vec<PredicateId> {
        self.erase_clauses_of(file);
        self.sources.standing_errors.retain(|&other| other != Some(file));
        // Its module may not come back under that name, and must not keep names from another.
        let modules = self.program.modules.values_mut().filter(|module| module.file == Some(file));
        modules.for_each(|module| module.exports.clear());
        let mut dynamic = Vec::new();
        for (id, declaration) in self.disown_declarations(file) {
            match declaration {
                Declaration::Dynamic => dynamic.push(id),
                _ => self.withdraw(id, declaration),
            }
        }
        dynamic
    }

    /// Removes the clauses of a file and of those that it includes, and the static predicates that
    /// this leaves empty.
    pub(super) fn erase_clauses_of(&mut self, whole: u16) {
        let sources = &self.sources;
        let is_own = |origin| sources.is_from(whole, origin);
        let affected = self.program.predicates(Owner::User).filter(|(_, predicate)| {
            predicate.clauses.iter().any(|(_, clause)| is_own(clause.origin))
        });
        for id in affected.map(|(id, _)| id).collect::<Vec<_>>() {
            self.program.erase_where(id, is_own);
            let predicate = &self.program[id];
            if predicate.clauses.len() == 0 && !predicate.is_dynamic && !predicate.is_multifile {
                self.program.abolish(id);
            }
        }
        self.machine.reclaim_clauses(&mut self.program);
    }
}
