//! What a user who calls an unknown predicate may have meant.

use rustc_hash::FxHashSet;

use super::Diagnostic;
use super::load::libraries::explain_absence;
use crate::builtins::Session;
use crate::program::Owner;
use crate::term::Functor;
use crate::text::spelling::slips;

const MOST_SUGGESTIONS: usize = 4;

impl Session {
    /// A front end that suspends reads keeps no clauses that are typed at its prompt.
    fn how_to_add(&self) -> &'static str {
        match self.streams.suspends_reads() {
            true => "write the clauses in your program's file",
            false => "type `[user].` and then the clauses, or load them from a file",
        }
    }

    pub(super) fn unknown_predicate(&self, functor: Functor) -> Diagnostic {
        let unknown = Diagnostic::error(format!("unknown predicate {functor}"));
        let diagnostic = match (functor.name.text().as_str(), functor.arity) {
            (":-" | "-->", 2) => {
                return Diagnostic::error("this is a rule, and the prompt takes queries")
                    .help(format!("to add it, {}", self.how_to_add()))
                    .help("a query can add one too: `assertz((Head :- Body)).`");
            }
            (":-", 1) => {
                return Diagnostic::error("this is a directive, and the prompt takes queries")
                    .help("leave out the `:-`");
            }
            ("exit" | "quit" | "bye" | "q", 0) => unknown.help("to leave, type `halt.`"),
            (name @ ("not" | "\\+"), 2..) => unknown
                .help(format!("to negate several goals, add inner brackets: `{name}((A, B))`")),
            _ => unknown.help(self.guess(functor)),
        };
        self.locate(diagnostic, Some(functor))
    }

    /// Warns of each predicate that the user's rules call and nothing defines.
    pub(super) fn report_undefined_calls(&mut self) {
        let rules = self.program.predicates(Owner::User).filter(|(_, it)| it.clauses.rules() > 0);
        let mut reported = FxHashSet::default();
        for id in rules.filter(|(_, it)| it.suits_compiling()).map(|(id, _)| id).collect::<Vec<_>>()
        {
            for address in self.program.compile(id).1 {
                let callee = self.program.code.instrs[address as usize].callee();
                let callee = callee.map(|callee| &self.program[self.program.resolve(callee)]);
                let Some(functor) = callee.filter(|it| !it.is_defined()).map(|it| it.functor)
                else {
                    continue;
                };
                if let Some(place) =
                    self.program.origin_of(address).filter(|_| reported.insert(functor))
                {
                    let warning =
                        Diagnostic::warning(format!("{functor} is called, but not defined"));
                    let warning = warning.help(self.guess(functor));
                    self.report(&self.point_to(warning, place, Some(functor), "called here"));
                }
            }
        }
    }

    fn guess(&self, functor: Functor) -> String {
        let listed = |functors: &[Functor]| {
            let names = functors.iter().take(MOST_SUGGESTIONS).map(Functor::to_string);
            names.collect::<Vec<_>>().join(" or ")
        };
        let mut near = self.spelled_like(&functor.name.text());
        near.retain(|&other| other != functor);
        let (mut same_name, mut same_arity) = (near.clone(), near.clone());
        same_name.retain(|other| other.name == functor.name);
        same_arity.retain(|other| other.arity == functor.arity);
        if !same_arity.is_empty() {
            near = same_arity;
        }
        if let Some(reason) = self.in_other_module(functor).or_else(|| explain_absence(functor)) {
            reason
        } else if !same_name.is_empty() {
            format!("the number of arguments differs: did you mean {}?", listed(&same_name))
        } else if !near.is_empty() {
            format!("did you mean {}?", listed(&near))
        } else if !self.sources.standing_errors.is_empty() {
            "loading reported errors: were its clauses among those that were skipped?".into()
        } else if self.query_calls(functor) && self.sources.loading.is_empty() {
            format!("to define it, {}", self.how_to_add())
        } else {
            format!("define it, or declare `:- dynamic {functor}.` if it may have no clauses")
        }
    }

    /// Which modules have a predicate that its caller cannot see, and how to reach it.
    fn in_other_module(&self, functor: Functor) -> Option<String> {
        let namesakes = self.program.named(functor.name).map(|id| &self.program[id]);
        let modules =
            namesakes.filter(|it| it.functor == functor).filter_map(|it| match it.owner {
                Owner::Module(name) => Some(name),
                _ => None,
            });
        let modules: Vec<_> = modules.take(MOST_SUGGESTIONS).collect();
        let first = *modules.first()?;
        let names = modules.iter().map(|name| name.to_string()).collect::<Vec<_>>().join(" and ");
        let is_exported = self.program.modules[&first].exports.contains(&functor);
        let mend = if is_exported { "import it with use_module/1" } else { "export it" };
        let has = if modules.len() > 1 {
            format!("the modules {names} have")
        } else {
            format!("the module {names} has")
        };
        Some(format!("{has} {functor}: {mend}, or qualify the call, as in `{first}:Goal`"))
    }

    /// The predicates whose names are a slip away from `name`: the nearest and the user's first.
    pub(super) fn spelled_like(&self, name: &str) -> Vec<Functor> {
        let all = [Owner::User, Owner::Library].map(|owner| self.program.predicates(owner));
        let mut near = Vec::new();
        for (id, predicate) in all.into_iter().flatten() {
            let is_visible = self.program.lookup(predicate.functor) == Some(id);
            if is_visible
                && !predicate.is_internal()
                && let Some(slips) = slips(name, &predicate.functor.name.text())
            {
                near.push((slips, predicate.functor));
            }
        }
        let least = near.iter().map(|near| near.0).min().unwrap_or(0);
        near.into_iter().filter(|near| near.0 <= least).map(|near| near.1).collect()
    }
}
