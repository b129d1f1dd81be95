//! Learning relations: FOIL, Progol and Cigol, and the clause operators beneath them.

mod cigol;
mod foil;
mod hypothesis;
pub mod logic;
pub mod problem;
mod progol;
pub mod proof;
pub mod scoring;

pub use foil::foil_gain;

use super::evaluation::{Plan, Report};
use super::host::Host;
use super::layout::counted;
use super::options::{About, COMMON, Common, Options};
use super::run::Run;
use crate::term::{Atom, Cell, Error, Functor, Heap, Record, Result};
use cigol::Oracle;
use problem::{Examples, Request, Settings, Task};
use proof::{Crew, Theory};

pub const LEARNERS: &[About] = &[
    About {
        name: "foil",
        help: "Learns clauses by sequential covering, and grows each by the literal of greatest gain.",
        options: &["target", "background", "depth", "inferences", "negation"],
    },
    About {
        name: "progol",
        help: "Learns clauses by saturating one example at a time, and searching above its bottom clause.",
        options: &[
            "target",
            "background",
            "depth",
            "inferences",
            "i",
            "clauselength",
            "nodes",
            "noise",
            "minpos",
            "minacc",
            "minscore",
            "max_vars",
            "samplesize",
            "evalfn",
            "search",
        ],
    },
    About {
        name: "cigol",
        help: "Learns clauses by inverse resolution, and invents predicates that compress them.",
        options: &[
            "target",
            "background",
            "depth",
            "inferences",
            "clauselength",
            "nodes",
            "oracle",
        ],
    },
];

#[derive(Clone)]
enum Method {
    Foil,
    Progol,
    Cigol(Oracle),
}

/// A learner with its options checked.
pub struct Learner {
    method: Method,
    pub request: Request,
    pub common: Common,
}

impl Learner {
    /// `name` is one of [`LEARNERS`].
    pub fn new(host: &mut dyn Host, name: Atom, options: Cell) -> Result<Learner> {
        let mut settings = host.settings();
        let heap = &*host.heap();
        let own =
            LEARNERS.iter().find(|about| name == about.name).map_or(&[][..], |about| about.options);
        // A theory is named after its target, so `as` has no meaning here.
        let shared: Vec<&str> = COMMON.iter().copied().filter(|&option| option != "as").collect();
        let options = Options::new(heap, options, &[own, &shared])?;
        settings.apply(&options)?;
        let method = match name.text().as_str() {
            "foil" => Method::Foil,
            "progol" => Method::Progol,
            _ => Method::Cigol(
                options
                    .get("oracle")
                    .map_or(Ok(Oracle::default()), |goal| Oracle::new(heap, goal))?,
            ),
        };
        let request = Request {
            target: options
                .get("target")
                .map(|target| heap.expect_indicator(target))
                .transpose()?,
            background: options.get("background").map(|list| indicators(heap, list)).transpose()?,
            offers_recursion: matches!(method, Method::Cigol(_)),
            settings,
            ..Request::default()
        };
        Ok(Learner { method, request, common: Common::new(&options)? })
    }

    fn task(&self, host: &mut dyn Host) -> Result<(Task, Examples)> {
        Task::new(host, Request { seed: self.common.seed, ..self.request.clone() })
    }

    fn threads(&self) -> usize {
        self.common
            .threads
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    fn fit(&self, crew: &mut Crew, examples: &Examples, run: &mut Run) -> Result<Theory> {
        match &self.method {
            Method::Foil => foil::foil(crew, examples, run),
            Method::Progol => progol::progol(crew, examples, run),
            Method::Cigol(oracle) => {
                cigol::cigol(&mut crew.prover(), examples, oracle.clone(), run)
            }
        }
    }

    /// Learns a theory, says what it leaves out, and asserts it. Gives its clauses as a list.
    pub fn learn(&self, host: &mut dyn Host) -> Result<Cell> {
        let (task, examples) = self.task(host)?;
        let mut run = Run::new(host.monitor(), &self.common);
        let mut crew = Crew::new(&task, examples.positives(), host, self.threads());
        let theory = self.fit(&mut crew, &examples, &mut run)?;
        let covered = crew.prover().covered(&theory, 0..theory.0.len(), examples.positives())?;
        if let Some(first) = covered.zeroes().next() {
            run.warn(self.shortfall(&task, &examples, covered.count_zeroes(..), first));
        }
        run.monitor.check()?;
        run.finish(host)?;
        task.report_faults(host);

        if self.common.assert {
            theory.assert(host, task.target)?;
        }
        let terms = examples.to_term(host.heap(), &task);
        host.declarations().latest = Some((theory.clone(), Record::new(host.heap(), terms)));
        let clauses = theory.load(host.heap());
        Ok(host.heap().list(&clauses))
    }

    fn shortfall(
        &self,
        task: &Task,
        examples: &Examples,
        uncovered: usize,
        first: usize,
    ) -> String {
        let (target, example) = (task.target, task.example_text(&examples.all[first]));
        let what = match examples.positives {
            all if all == uncovered => format!("no clause was found for {target}"),
            all => format!(
                "the clauses leave {} of {all} uncovered, such as {example}",
                counted(uncovered, "positive")
            ),
        };
        let why = match self.method {
            _ if task.modes.is_empty() => "There are no background predicates to build clauses from.".into(),
            Method::Foil => "No literal separates them from the negatives at a cost that they repay: give more background predicates, or more examples.".into(),
            Method::Progol => {
                let Settings { clause_length, nodes, noise, variable_depth, min_positives, .. } = task.settings;
                format!("No clause for them is acceptable with clauselength {clause_length}, i {variable_depth}, nodes {nodes}, noise {noise} and minpos {min_positives}: loosen one, or add modes.")
            }
            Method::Cigol(_) => "Any clause for them would also cover a negative: check the examples.".into(),
        };
        format!("{what}. {why}")
    }

    /// Learns from each training part, and scores on the part that was held out.
    pub fn validate(&self, host: &mut dyn Host, plan: Plan) -> Result<Cell> {
        let (task, examples) = self.task(host)?;
        let classes: Vec<u32> =
            (0..examples.all.len()).map(|number| u32::from(number >= examples.positives)).collect();
        let folds = plan.divide(&classes, self.common.seed)?;
        let (monitor, quiet) = (host.monitor(), Common { explain: false, ..self.common });
        let threads_each = if folds.count == 1 { self.threads() } else { 1 };
        let numbers: Vec<usize> = (0..folds.count).collect();
        let reports =
            Crew::new(&task, &[], host, self.threads()).map(&numbers, true, |prover, &fold| {
                let split = folds.split(fold);
                let (train, test) = (examples.subset(&split.train), examples.subset(&split.test));
                let mut crew = Crew::new(&task, train.positives(), prover.driver, threads_each);
                let theory = self.fit(&mut crew, &train, &mut Run::new(monitor.clone(), &quiet))?;
                scoring::report(&mut crew.prover(), &theory, &test)
            })?;
        task.report_faults(host);
        let report = reports.into_iter().reduce(Report::merge).unwrap_or_else(|| Report::new(2, 0));
        Ok(scoring::report_term(host.heap(), &report))
    }
}

/// The most specific clause that the modes allow for an example.
pub fn bottom_clause(host: &mut dyn Host, example: Cell) -> Result<Cell> {
    let heap = host.heap();
    let atom = heap.match_compound(example, "pos").map_or(example, |[atom]| atom);
    let (target, positive) = (heap.expect_callable(atom)?, heap.compound("pos", &[atom]));
    let mut terms = vec![positive];
    terms.extend(Examples::loaded(host)?);
    let settings = host.settings();
    let request = Request {
        target: Some(target),
        examples: Some(terms),
        settings,
        needs_no_negatives: true,
        ..Request::default()
    };
    let (task, examples) = Task::new(host, request)?;
    let fits = |(head, mode)| Some((head, task.slot_values(mode, &examples.all[0])?));
    let (head, row) = task.heads.iter().enumerate().find_map(fits).ok_or_else(|| {
        Error::domain("example", example).because("it matches no modeh/2 declaration")
    })?;
    let bottom = progol::Bottom::saturate(
        &mut Crew::new(&task, examples.positives(), host, 1).prover(),
        head,
        &row,
        false,
    )?;
    task.report_faults(host);
    Ok(bottom.whole(&task).to_record(&task).load(host.heap()))
}

/// A list of `Name/Arity`.
pub fn indicators(heap: &Heap, list: Cell) -> Result<Vec<Functor>> {
    heap.expect_list(list)?.into_iter().map(|item| heap.expect_indicator(item)).collect()
}
