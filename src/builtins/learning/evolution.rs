//! Genetic algorithms over the user's own genes and formulas, and their operators.

use super::callback::call_user;
use super::measures::unify_floats;
use crate::builtins::text::Form;
use crate::builtins::{Builtin, Session};
use crate::learn::evolve::Evolution;
use crate::learn::evolve::genes::{Objective, Strings};
use crate::learn::evolve::operators::{Wheel, crossover, mutate};
use crate::learn::evolve::sat::Formula;
use crate::learn::host::Host;
use crate::learn::options::{Common, Options, finite};
use crate::learn::run::Run;
use crate::learn::table::schema::pairs;
use crate::machine::with_deadline;
use crate::syntax::{WriteOptions, write_term};
use crate::term::{Atom, Cell, Error, Heap, Result, with_generator};
use crate::text::layout::rounded;

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "evolve(+Domains, :Fitness, -Best, +Options)",
        "A genetic algorithm over lists with one value from each of the lists in Domains. It calls \
         Fitness(Genes, Score), and Best scored highest. The options are population(N), \
         generations(N), selection(roulette | tournament(K) | truncation), crossover(P), \
         mutation(P), elite(N), target(Score), restart(N), time_limit(Seconds), seed(N) and \
         explain(Bool).\n\
         ?- evolve([[1, 2], [5, 3]], sum_list, Best, []).\n\
         Best = [2, 5].",
        evolve,
    ),
    Builtin::pure(
        "crossover(+A, +B, +Position, -C, -D)",
        "C and D are the lists or atoms A and B, with all after the first Position genes \
         swapped.\n\
         ?- crossover([1, 1, 1], [0, 0, 0], 1, C, D).\n\
         C = [1, 0, 0],\n\
         D = [0, 1, 1].",
        cross,
    ),
    Builtin::pure(
        "roulette(+ItemFitnessPairs, -Item)",
        "Draws an item at random, in proportion to its fitness.\n\
         ?- roulette([a-0, b-5], Item).\n\
         Item = b.",
        roulette,
    ),
    Builtin::pure(
        "mutate(+Domains, +Genes, -Mutant)",
        "Gives one of the genes, drawn at random, another value from its domain.\n\
         ?- mutate([[a], [0, 1]], [a, 0], Mutant).\n\
         Mutant = [a, 1].",
        mutant,
    ),
    Builtin::pure(
        "sat_fitness(+Formula, +Assignment, -Fitness)",
        "How nearly a list of Atom = 0 or 1 satisfies a formula: a negation is 1 - f, a \
         disjunction the maximum, and a conjunction the mean.\n\
         ?- sat_fitness((a, \\+ b), [a = 1, b = 1], F).\n\
         F = 0.5.",
        sat_fitness,
    ),
    Builtin::effect(
        "evolve_sat(+Formula, -Assignment, +Options)",
        "Evolves an assignment that satisfies the formula, or warns and gives the best that it \
         found. The options are those of evolve/4.\n\
         ?- evolve_sat((a, \\+ b), Assignment, []).\n\
         Assignment = [a=1, b=0].",
        evolve_sat,
    ),
];

fn domains(heap: &Heap, list: Cell) -> Result<Vec<Vec<Cell>>> {
    let domain = |values: Cell| match heap.expect_list(values) {
        Ok(values) if !values.is_empty() => Ok(values),
        _ => Err(heap
            .mismatch("non_empty_list", values)
            .because("each domain is a list of the values of one gene")),
    };
    heap.expect_list(list)?.into_iter().map(domain).collect()
}

fn genes_term(heap: &mut Heap, domains: &[Vec<Cell>], genes: &[usize]) -> Cell {
    heap.list_of(domains.iter().zip(genes), |_, (values, &gene)| values[gene])
}

/// Scores by calling the user's predicate.
struct FitnessGoal<'a> {
    session: &'a mut Session,
    domains: &'a [Vec<Cell>],
    fitness: Cell,
}

impl Objective for FitnessGoal<'_> {
    fn fitness(&mut self, genes: &[usize]) -> Result<f64> {
        let heap = self.session.heap();
        let mark = heap.mark();
        let genes = genes_term(heap, self.domains, genes);
        let (call, score) = call_user(self.session, "fitness", self.fitness, &[genes])?;
        let heap = self.session.heap();
        let score = finite(heap, score).ok_or_else(|| {
            Error::type_error("number", score).because(format!(
                "the fitness goal {} must give a finite number",
                self.session.show(call)
            ))
        })?;
        // Nothing refers to the terms of this call, and a run makes a great many.
        self.session.heap().release(mark);
        Ok(score)
    }

    fn text(&mut self, genes: &[usize]) -> String {
        let genes = genes_term(self.session.heap(), self.domains, genes);
        let Session { machine, syntax, .. } = self.session;
        write_term(&machine.heap, syntax, genes, &WriteOptions::quoted()).unwrap_or_default()
    }
}

fn settings(
    session: &mut Session,
    defaults: Evolution,
    options: Cell,
    genes: usize,
) -> Result<(Evolution, Run)> {
    let monitor = session.monitor();
    let options = Options::new(session.heap(), options, &[Evolution::OPTIONS])?;
    let evolution = defaults.with(&options)?;
    options.heap.reserve(2 * evolution.population * genes)?;
    Ok((evolution, Run::new(monitor, &Common::new(&options)?)))
}

fn evolve(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let domains = &domains(session.heap(), args[0])?;
    let (evolution, mut run) = settings(session, Evolution::DEFAULT, args[3], domains.len())?;
    let (best, _) = with_deadline(session, run.monitor.deadline(), |session| {
        let objective = FitnessGoal { session, domains, fitness: args[1] };
        let mut species = Strings { sizes: domains.iter().map(Vec::len).collect(), objective };
        evolution.run(&mut species, Vec::new(), &mut run)
    })?;
    run.finish(session)?;
    let best = genes_term(session.heap(), domains, &best);
    Ok(session.heap().unify(args[2], best))
}

fn cross(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let text = |it: Cell| heap.deref(it).as_atom().filter(|&it| it != Atom::NIL).map(Atom::text);
    let texts = text(args[0]).zip(text(args[1]));
    let [a, b] = texts.as_ref().map_or([args[0], args[1]], |(a, b)| [heap.chars(a), heap.chars(b)]);
    let (a, b, position) = (heap.expect_list(a)?, heap.expect_list(b)?, heap.expect_int(args[2])?);
    if a.len() != b.len() {
        let cause =
            format!("the parents differ in length: they have {} and {} genes", a.len(), b.len());
        return Err(Error::domain("same_length", args[1]).because(cause));
    }
    if !(0..=a.len() as i64).contains(&position) {
        return Err(
            Error::domain("position", args[2]).because(format!("it lies from 0 to {}", a.len()))
        );
    }
    for (child, &answer) in crossover(&a, &b, position as usize).iter().zip(&args[3..]) {
        let mut child = heap.list(child);
        if texts.is_some() {
            child = Atom::try_new(&Form::Chars.expect(heap, child)?)?.into();
        }
        if !heap.unify(answer, child) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn roulette(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let read = |pair: Cell| {
        let read = heap
            .match_compound(pair, Atom::MINUS)
            .and_then(|[item, fitness]| Some((item, finite(heap, fitness)?)));
        read.ok_or_else(|| {
            heap.mismatch("pair", pair).because("write each as Item-Fitness, with a finite number")
        })
    };
    let (items, fitnesses): (Vec<Cell>, Vec<f64>) =
        heap.expect_list(args[0])?.into_iter().map(read).collect::<Result<_>>()?;
    if items.is_empty() {
        return Err(Error::domain("non_empty_list", args[0]).because("there is nothing to draw"));
    }
    let drawn = with_generator(|random| Wheel::new(&fitnesses).spin(random));
    Ok(heap.unify(args[1], items[drawn]))
}

fn mutant(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let (domains, given) = (domains(heap, args[0])?, heap.expect_list(args[1])?);
    let place = |(values, &gene): (&Vec<Cell>, &Cell)| {
        values.iter().position(|&it| heap.identical(it, gene))
    };
    let genes: Option<Vec<usize>> = domains.iter().zip(&given).map(place).collect();
    let mut genes = genes.filter(|_| given.len() == domains.len()).ok_or_else(|| {
        Error::domain("genes", args[1])
            .because(format!("it takes one value from each of the {} domains", domains.len()))
    })?;
    with_generator(|random| {
        mutate(&mut genes, &domains.iter().map(Vec::len).collect::<Vec<_>>(), random)
    });
    let mutant = genes_term(heap, &domains, &genes);
    Ok(heap.unify(args[2], mutant))
}

fn sat_fitness(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let mut formula = Formula::new(heap, args[0])?;
    let fault = |cause: String| Error::domain("assignment", args[1]).because(cause);
    let pairs = pairs(heap, heap.expect_bound(args[1])?)
        .filter(|it| it.iter().all(|it| matches!(it[1].as_int(), Some(0 | 1))));
    let mut values = vec![None; formula.atoms.len()];
    for [atom, value] in
        pairs.ok_or_else(|| fault("write a list of Atom = 0 or Atom = 1".into()))?.into_iter().rev()
    {
        if let Some(at) = formula.atoms.find(heap, atom) {
            values[at as usize] = Some(value.int_value() as usize);
        }
    }
    let value = |(value, atom): (Option<usize>, _)| {
        value.ok_or_else(|| fault(format!("it gives {atom} no value")))
    };
    let genes: Vec<usize> =
        values.into_iter().zip(formula.atoms.symbols()).map(value).collect::<Result<_>>()?;
    Ok(unify_floats(heap, &args[2..], &[formula.fitness(&genes)?]))
}

fn evolve_sat(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let formula = Formula::normalised(session.heap(), args[0])?;
    let atoms = formula.atoms.len();
    // A population soon settles on a near miss, from which a fresh start is the quickest way out.
    let defaults = Evolution {
        generations: 3000,
        target: 1.0,
        restart: 10 + atoms,
        mutation: 0.9,
        ..Evolution::DEFAULT
    };
    let (evolution, mut run) = settings(session, defaults, args[2], atoms)?;
    let mut species = Strings { sizes: vec![2; atoms], objective: formula };
    let (best, fitness) = evolution.run(&mut species, Vec::new(), &mut run)?;
    if fitness < 1.0 {
        run.warn(format!(
            "no assignment was found that satisfies the formula; the best has fitness {}. There \
             may be none, or it may take more generations.",
            rounded(fitness, 4)
        ));
    }
    run.finish(session)?;
    let heap = session.heap();
    let assignment =
        heap.list_of(species.objective.atoms.symbols().iter().zip(best), |heap, (atom, value)| {
            let atom = atom.to_term(heap);
            heap.compound(Atom::EQUALS, &[atom, Cell::count(value)])
        });
    Ok(heap.unify(args[1], assignment))
}
