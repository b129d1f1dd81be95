//! `smallest` against brute force, on random problems: whenever it makes a claim, they agree.

use std::collections::HashMap;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::smallest::SIZE;
use crate::support::{Scratch, seeds};

/// The background's names and arities. The next number is the target's, or an invention's.
const PREDICATES: [(&str, usize); 4] = [("p", 1), ("q", 1), ("r", 2), ("s", 2)];
const EXTRA: usize = PREDICATES.len();
const MISSED: usize = 1000;

#[derive(Clone, Copy, PartialEq, Debug)]
enum Kind {
    Plain,
    Noisy,
    Constants,
    Negation,
    Thresholds,
    Recursion,
    Invention,
    /// Hundreds of examples, so that the search starts on a sample of them.
    Large,
}

#[derive(Clone, PartialEq)]
enum Literal {
    Call(usize, Vec<usize>),
    Negated(usize, Vec<usize>),
    /// A predicate of two arguments, a variable and a constant.
    WithConstant(usize, usize, usize),
    AtLeast(usize, usize),
    AtMost(usize, usize),
}

/// Whether each tuple is in it, by the tuple's number.
type Relation = Vec<bool>;
/// For what some rules cover, the size of the smallest.
type Rules = HashMap<Relation, usize>;

struct Problem {
    kind: Kind,
    /// The constants are the numbers below this.
    constants: usize,
    variables: usize,
    max_body: usize,
    arity: usize,
    /// Whether the first argument of each background predicate is an input.
    is_directed: bool,
    relations: Vec<Relation>,
    /// By a tuple's number: whether it is a positive, if it is an example.
    labels: Vec<Option<bool>>,
}

fn tuples(length: usize, values: usize) -> Vec<Vec<usize>> {
    let digits =
        |number: usize| (0..length).map(|at| number / values.pow(at as u32) % values).collect();
    (0..values.pow(length as u32)).map(digits).collect()
}

impl Literal {
    fn variables(&self) -> &[usize] {
        match self {
            Literal::Call(_, variables) | Literal::Negated(_, variables) => variables,
            Literal::WithConstant(_, variable, _)
            | Literal::AtLeast(variable, _)
            | Literal::AtMost(variable, _) => std::slice::from_ref(variable),
        }
    }
}

impl Problem {
    fn random(kind: Kind, seed: u64) -> Problem {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let (constants, variables, max_body) = match kind {
            Kind::Large => (19, 3, 3),
            Kind::Recursion => (5, 3, 2),
            Kind::Invention => (3, 3, 2),
            Kind::Plain | Kind::Noisy => (4, 4, 3),
            _ => (4, 3, 3),
        };
        let mut relation = |arity: usize| {
            let density = if arity == 1 { 0.6 } else { 1.3 / constants as f64 };
            tuples(arity, constants).iter().map(|_| random.random_bool(density)).collect()
        };
        let relations = PREDICATES.iter().map(|predicate| relation(predicate.1)).collect();
        let arity = if seed.is_multiple_of(4) && kind != Kind::Large { 1 } else { 2 };
        let is_directed = seed % 2 == 1 && kind != Kind::Invention;
        let mut problem = Problem {
            kind,
            constants,
            variables,
            max_body,
            arity,
            is_directed,
            relations,
            labels: Vec::new(),
        };
        let truth = problem.planted(random);
        let share = if kind == Kind::Large || arity == 1 { 1.0 } else { 0.7 };
        problem.labels =
            truth.into_iter().map(|label| random.random_bool(share).then_some(label)).collect();
        (problem.labels[0], problem.labels[1]) = (Some(true), Some(false));
        problem
    }

    /// Random labels, or those of a random program where they would not call for its kind.
    fn planted(&self, random: &mut ChaCha8Rng) -> Relation {
        let literals = self.literals(matches!(self.kind, Kind::Recursion).then_some(self.arity));
        let bodies = self.bodies(&literals, self.arity);
        let mut truth = vec![false; self.constants.pow(self.arity as u32)];
        match self.kind {
            Kind::Large | Kind::Recursion => {
                let is_step = |body: &Vec<Literal>| {
                    body.iter().any(|it| matches!(it, Literal::Call(EXTRA, _)))
                };
                let (steps, bases): (Vec<_>, Vec<_>) = bodies.into_iter().partition(is_step);
                for base in bases.sample(random, 2) {
                    unite(&mut truth, &self.covered(base, self.arity, &Vec::new()));
                }
                steps.choose(random).map_or(truth.clone(), |step| self.closure(step, truth))
            }
            _ => truth.iter().map(|_| random.random_bool(0.5)).collect(),
        }
    }

    fn files(&self) -> Scratch {
        let args = |args: &[usize]| Vec::from_iter(args.iter().map(usize::to_string)).join(",");
        let Problem { variables, max_body, arity, .. } = self;
        let mut bias =
            format!("max_vars({variables}). max_body({max_body}). head_pred(t,{arity}).\n");
        bias += match self.kind {
            Kind::Constants => "magic_value(r,1). magic_value(s,1). max_magic(3).",
            Kind::Negation => "neg_bk((p,q,r,s)).",
            Kind::Thresholds => "numerical_pred(geq,2). numerical_pred(leq,2). max_numeric(3).",
            Kind::Recursion => "enable_recursion.",
            Kind::Invention => "enable_pi.",
            _ => "",
        };
        let mut facts = String::from(":- dynamic p/1, q/1, r/2, s/2.\n");
        for ((name, arity), relation) in PREDICATES.into_iter().zip(&self.relations) {
            bias += &format!("\nbody_pred({name},{arity}).");
            if self.is_directed {
                bias +=
                    &format!(" direction({name},(in,{})).", if arity == 2 { "out" } else { "" });
            }
            let rows = tuples(arity, self.constants).into_iter().zip(relation).filter(|row| *row.1);
            facts.extend(rows.map(|(tuple, _)| format!("{name}({}).\n", args(&tuple))));
        }
        let line = |(tuple, label): (Vec<usize>, &Option<bool>)| {
            Some(format!("{}(t({})).\n", if (*label)? { "pos" } else { "neg" }, args(&tuple)))
        };
        let examples: String =
            tuples(*arity, self.constants).into_iter().zip(&self.labels).filter_map(line).collect();
        Scratch::new()
            .with("size.pl", SIZE)
            .with("p/bias.pl", bias)
            .with("p/bk.pl", facts)
            .with("p/exs.pl", examples)
    }

    /// Every literal of the language, with those of the extra predicate if it has an arity.
    fn literals(&self, extra: Option<usize>) -> Vec<Literal> {
        let mut literals = Vec::new();
        for (predicate, arity) in PREDICATES.iter().map(|named| named.1).chain(extra).enumerate() {
            for variables in tuples(arity, self.variables) {
                literals.extend(
                    (self.kind == Kind::Negation)
                        .then(|| Literal::Negated(predicate, variables.clone())),
                );
                literals.push(Literal::Call(predicate, variables));
            }
        }
        for (variable, constant) in
            (0..self.variables).flat_map(|it| (0..self.constants).map(move |c| (it, c)))
        {
            match self.kind {
                Kind::Constants => {
                    literals.extend([2, 3].map(|it| Literal::WithConstant(it, variable, constant)))
                }
                Kind::Thresholds => literals.extend([
                    Literal::AtLeast(variable, constant),
                    Literal::AtMost(variable, constant),
                ]),
                _ => {}
            }
        }
        literals
    }

    /// The bodies that mention the head's variables, and have an order in which each literal is
    /// ready.
    fn bodies(&self, literals: &[Literal], arity: usize) -> Vec<Vec<Literal>> {
        let is_ready = |literal: &Literal, bound: &[usize]| match literal {
            Literal::Call(EXTRA, variables) if self.kind == Kind::Recursion => {
                variables.iter().all(|it| bound.contains(it))
                    && !variables.iter().copied().eq(0..arity)
            }
            Literal::Call(_, variables) if self.is_directed => bound.contains(&variables[0]),
            // A negation may link what such a call gives.
            Literal::Call(_, variables) if variables.len() == 1 && self.kind == Kind::Negation => {
                true
            }
            Literal::Call(_, variables) => variables.iter().any(|it| bound.contains(it)),
            test => test.variables().iter().all(|it| bound.contains(it)),
        };
        let is_allowed = |body: &Vec<Literal>| {
            let (mut bound, mut linked) = (Vec::from_iter(0..arity), Vec::from_iter(0..arity));
            for literal in body.iter().cycle().take(body.len() * body.len()) {
                if is_ready(literal, &bound) {
                    bound.extend(literal.variables());
                }
                if literal.variables().iter().any(|it| linked.contains(it)) {
                    linked.extend(literal.variables());
                }
            }
            let calls = body.iter().filter(|it| matches!(it, Literal::Call(EXTRA, _))).count();
            body.iter().all(|it| is_ready(it, &bound) && linked.contains(&it.variables()[0]))
                && (0..arity)
                    .all(|variable| body.iter().any(|it| it.variables().contains(&variable)))
                && (self.kind != Kind::Recursion || calls <= 1)
        };
        let choices = (1..=self.max_body).flat_map(|length| tuples(length, literals.len()));
        let choices = choices.filter(|choice| choice.is_sorted_by(|a, b| a < b));
        choices
            .map(|choice| choice.iter().map(|&at| literals[at].clone()).collect())
            .filter(is_allowed)
            .collect()
    }

    fn covered(&self, body: &[Literal], arity: usize, extra: &Relation) -> Relation {
        let mut covered = vec![false; self.constants.pow(arity as u32)];
        let used =
            body.iter().flat_map(Literal::variables).fold(arity, |used, last| used.max(last + 1));
        for number in 0..self.constants.pow(used as u32) {
            let value =
                |variable: usize| number / self.constants.pow(variable as u32) % self.constants;
            let is_in = |predicate: usize, variables: &[usize]| {
                let tuple =
                    variables.iter().rev().fold(0, |tuple, &it| tuple * self.constants + value(it));
                self.relations.get(predicate).unwrap_or(extra)[tuple]
            };
            let holds = |literal: &Literal| match *literal {
                Literal::Call(predicate, ref variables) => is_in(predicate, variables),
                Literal::Negated(predicate, ref variables) => !is_in(predicate, variables),
                Literal::WithConstant(predicate, variable, constant) => {
                    self.relations[predicate][value(variable) + self.constants * constant]
                }
                Literal::AtLeast(variable, threshold) => value(variable) >= threshold,
                Literal::AtMost(variable, threshold) => value(variable) <= threshold,
            };
            let tuple = number % covered.len();
            covered[tuple] = covered[tuple] || body.iter().all(holds);
        }
        covered
    }

    /// All that follows from some atoms of the target by a recursive clause.
    fn closure(&self, step: &[Literal], mut known: Relation) -> Relation {
        loop {
            let before = known.clone();
            unite(&mut known, &self.covered(step, self.arity, &before));
            if known == before {
                return known;
            }
        }
    }

    fn rules(&self, bodies: &[Vec<Literal>], arity: usize, extra: &Relation) -> Rules {
        let mut rules = Rules::new();
        for body in bodies {
            rules.entry(self.covered(body, arity, extra)).or_insert(1 + body.len());
        }
        rules
    }

    fn cost(&self, size: usize, missed: usize, wrong: usize) -> usize {
        if self.kind == Kind::Noisy {
            size + missed + wrong
        } else {
            size + MISSED * (missed + MISSED * wrong)
        }
    }

    fn count(&self, covered: &Relation, label: bool, is_covered: bool) -> usize {
        self.labels.iter().zip(covered).filter(|pair| pair == &(&Some(label), &is_covered)).count()
    }

    /// The least cost of any union of the rules, or `bound` if that is less.
    fn cheapest_union(
        &self,
        rules: impl IntoIterator<Item = (Relation, usize)>,
        mut bound: usize,
    ) -> usize {
        let is_of_use = |(covered, _): &(Relation, usize)| {
            self.kind == Kind::Noisy || self.count(covered, false, true) == 0
        };
        let rules = Vec::from_iter(rules.into_iter().filter(is_of_use));
        let mut coverable = vec![false; self.labels.len()];
        rules.iter().for_each(|(covered, _)| unite(&mut coverable, covered));
        self.extend_union(&rules, &coverable, vec![false; self.labels.len()], 0, 0, &mut bound);
        bound
    }

    /// Covers the next positive from `first` on with each rule in turn, or gives it up under noise.
    fn extend_union(
        &self,
        rules: &[(Relation, usize)],
        coverable: &Relation,
        union: Relation,
        size: usize,
        first: usize,
        best: &mut usize,
    ) {
        let wrong = self.count(&union, false, true);
        *best = self.cost(size, self.count(&union, true, false), wrong).min(*best);
        let is_open = |&at: &usize| self.labels[at] == Some(true) && !union[at] && coverable[at];
        let Some(next) = (first..union.len()).find(is_open) else { return };
        for (covered, own) in rules.iter().filter(|(covered, _)| covered[next]) {
            if self.cost(size + own, self.count(coverable, true, false), wrong) < *best {
                let mut larger = union.clone();
                unite(&mut larger, covered);
                self.extend_union(rules, coverable, larger, size + own, next + 1, best);
            }
        }
        if self.kind == Kind::Noisy {
            self.extend_union(rules, coverable, union, size, next + 1, best);
        }
    }

    /// The least cost of any program, or `bound` if that is less.
    fn brute_force(&self, bound: usize) -> usize {
        let (arity, none) = (self.arity, &Vec::new());
        let plain = self.rules(&self.bodies(&self.literals(None), arity), arity, none);
        let mut best = self.cheapest_union(plain.clone(), bound);
        let calls_extra =
            |body: &Vec<Literal>| body.iter().any(|it| matches!(it, Literal::Call(EXTRA, _)));
        if self.kind == Kind::Recursion {
            for step in
                self.bodies(&self.literals(Some(arity)), arity).into_iter().filter(calls_extra)
            {
                let bases = plain
                    .iter()
                    .map(|(covered, &size)| (self.closure(&step, covered.clone()), size));
                best = best.min(1 + step.len() + self.cheapest_union(bases, best));
            }
        }
        for own in (1..=2).filter(|_| self.kind == Kind::Invention) {
            let callers = self.bodies(&self.literals(Some(own)), arity);
            for (definition, size) in self.rules(&self.bodies(&self.literals(None), own), own, none)
            {
                best = best.min(
                    size + self.cheapest_union(self.rules(&callers, arity, &definition), best),
                );
            }
        }
        best
    }
}

fn unite(set: &mut Relation, other: &Relation) {
    set.iter_mut().zip(other).for_each(|(own, other)| *own |= other);
}

fn check(kind: Kind, count: u64) {
    let mut claims = 0;
    for seed in seeds(count) {
        let problem = Problem::random(kind, seed);
        let options =
            format!("noisy({}), invent({})", kind == Kind::Noisy, kind == Kind::Invention);
        let goal = format!(
            "learn(smallest([{options}]), M), literals(M, S), errors(A, B), format('~w ~w ~w', [S, A, B])"
        );
        let run = problem.files().run(&["size.pl", "p", "-g", &goal, "-t", "halt"], "");
        let found: Vec<usize> =
            run.stdout.split(' ').map(|it| it.parse().expect(&run.stderr)).collect();
        let cost = problem.cost(found[0], found[1], found[2]);
        let least = problem.brute_force(cost + 1);
        let is_claimed = run.stderr.contains("The bounds are");
        let is_beyond = run.stderr.contains("more recursive clauses");
        assert!(least <= cost || is_beyond, "{kind:?} {seed}: {cost} is too good\n{}", run.stderr);
        assert!(least == cost || !is_claimed, "{kind:?} {seed}: {least} < {cost}\n{}", run.stderr);
        claims += u64::from(is_claimed);
    }
    assert!(4 * claims >= 3 * seeds(count).end, "{kind:?}: only {claims} claims");
}

#[test]
fn unions_of_rules() {
    check(Kind::Plain, 24);
    check(Kind::Noisy, 8);
}

#[test]
fn each_kind_of_literal() {
    for kind in [Kind::Constants, Kind::Negation, Kind::Thresholds] {
        check(kind, 12);
    }
}

#[test]
fn recursion_and_invention() {
    check(Kind::Recursion, 16);
    check(Kind::Invention, 6);
}

#[test]
fn hundreds_of_examples() {
    check(Kind::Large, 6);
}
