//! A logical tree as a model: `logical_tree(Context, Head, Tree)`.
//!
//! A tree is `tree(Test, Counts, Yes, No)` or `leaf(Answer, Counts)`, and shares variables with the
//! head. The context has `answer(Position)` unless the answers are `pos` and `neg`, `classes(List)`
//! unless they are numbers, and `database/4` for a column.

use super::tree::{Answer, Fork, Node};
use super::{clauses, text};
use crate::learn::evaluation::{NO_ANSWER, Prediction, Report};
use crate::learn::experiment::Model;
use crate::learn::host::Host;
use crate::learn::options::finite;
use crate::learn::outline::Outline;
use crate::learn::relational::database::{Layout, Source};
use crate::learn::relational::model::RelationalModel;
use crate::learn::relational::problem::{Example, Examples, Task, add_new};
use crate::learn::relational::proof::{Fault, Prover, Theory, prepare_reachable};
use crate::learn::relational::scoring;
use crate::learn::table::classifier::report_term;
use crate::learn::table::data::majority;
use crate::learn::table::schema::{Schema, counts_from_term, counts_term, number_term};
use crate::learn::table::symbol::Symbol;
use crate::learn::table::tree::{MAX_DEPTH, MAX_NODES};
use crate::term::{Atom, Cell, Error, Functor, Heap, Record, Result, Term};

const NAME: &str = "logical_tree";

pub struct LogicalTree {
    /// It has the head and the tests.
    pub(super) heap: Heap,
    pub(super) head: Cell,
    pub(super) root: Node<Cell>,
    /// The argument of the head that is the answer, from 0.
    pub(super) answer: Option<usize>,
    /// It has the classes, and nothing else.
    pub schema: Schema,
    pub source: Option<Source>,
}

impl LogicalTree {
    pub fn is_named_by(heap: &Heap, term: Cell) -> bool {
        heap.match_compound::<3>(term, NAME).is_some()
    }

    pub fn from_term(heap: &Heap, term: Cell) -> Result<LogicalTree> {
        heap.require_acyclic(term)?;
        let mut own = Heap::default();
        let copy = Record::new(heap, term).load(&mut own);
        LogicalTree::read(own, copy).ok_or_else(|| {
            Error::type_error("model", NAME.into()).because("it is not as tilde gave it")
        })
    }

    fn read(heap: Heap, term: Cell) -> Option<LogicalTree> {
        let [context, head, root] = heap.match_compound(term, NAME)?;
        let (mut schema, mut answer, mut source) = (Schema::default(), None, None);
        let place = |position: Cell, count: usize| {
            heap.expect_count(position).ok()?.checked_sub(1).filter(|&at| at < count)
        };
        for item in heap.expect_list(context).ok().filter(|_| heap.is_ground(context))? {
            let Term::Compound(name, args) = heap.view(item) else { return None };
            match (name.text().as_str(), args) {
                ("answer", &[position]) => {
                    answer = Some(place(position, heap.functor(head)?.arity)?)
                }
                ("classes", &[list]) => {
                    schema.classes = heap.elements(list).map(|it| Symbol::new(&heap, it)).collect()
                }
                ("database", _) => source = Some(Source::from_term(&heap, item)?),
                _ => return None,
            }
        }
        let classes = schema.classes.len();
        let root = read_node(&heap, root, &mut schema, MAX_DEPTH, &mut { MAX_NODES })?;
        let is_sound = schema.classes.len() == classes
            && answer.map_or(classes == 2, |answer| heap.is_var(heap.args(head)[answer]))
            && source.as_ref().is_none_or(|source: &Source| {
                answer == Some(source.keys.len()) && heap.args(head).len() == source.keys.len() + 1
            });
        (is_sound && heap.functor(head).is_some()).then_some(LogicalTree {
            head: heap.deref(head),
            heap,
            root,
            answer,
            schema,
            source,
        })
    }

    fn node_term(&self, heap: &mut Heap, node: &Node<Cell>) -> Cell {
        let (answer, counts) = match node.answer {
            Answer::Class(class) => (
                self.schema.classes[class].to_term(heap),
                counts_term(heap, &node.counts, &self.schema),
            ),
            Answer::Number(number) => (heap.float(number), number_term(heap, node.counts[0])),
        };
        let Some(fork) = &node.fork else { return heap.compound("leaf", &[answer, counts]) };
        let args =
            [fork.test, counts, self.node_term(heap, &fork.yes), self.node_term(heap, &fork.no)];
        heap.compound("tree", &args)
    }

    pub(super) fn target(&self) -> Functor {
        self.heap.functor(self.head).expect("a head is callable")
    }

    /// A heap to build terms on, in which the head and the tests are where they are in its own.
    pub(super) fn scratch(&self) -> Heap {
        self.heap.clone()
    }

    /// The tables, and the other predicates, that its tests may call.
    pub fn called(&self) -> Vec<Functor> {
        let (mut called, mut pending) = (Vec::new(), vec![&self.root]);
        while let Some(node) = pending.pop() {
            if let Some(Fork { test, yes, no }) = node.fork.as_deref() {
                for functor in self.heap.subterms(*test).filter_map(|term| self.heap.functor(term))
                {
                    add_new(&mut called, functor);
                }
                pending.extend([yes, no]);
            }
        }
        called
    }

    pub fn outline(&self) -> Outline {
        text::outline(self, true)
    }

    /// Its clauses. Their helper gets a name that the program does not have.
    pub(super) fn theory(&self, host: &mut dyn Host) -> Result<Theory> {
        let target = self.target();
        let own = host.declarations().inventions_for(target);
        for number in 1.. {
            let helper =
                Functor::new(Atom::try_new(&format!("{}_{number}", target.name))?, target.arity);
            if own.contains(&helper) || !host.is_defined(helper) {
                return Ok(clauses::theory(self, helper.name));
            }
        }
        unreachable!("some name is free")
    }

    /// The leaf that each atom of the target reaches, whatever answer it has.
    pub(super) fn predictions(
        &self,
        prover: &mut Prover,
        atoms: &[Example],
    ) -> Result<Vec<Prediction>> {
        let mut predictions = Vec::from_iter(
            atoms
                .iter()
                .map(|_| Prediction::certain(if self.answer.is_some() { NO_ANSWER } else { 1 })),
        );
        let mut divide = |clause: Record,
                          numbers: Vec<usize>|
         -> Result<(Vec<usize>, Vec<usize>)> {
            let own = Vec::from_iter(numbers.iter().map(|&number| atoms[number].clone()));
            let (covered, mut place) = (prover.covered_as_installed(Some(&clause), &own)?, 0..);
            Ok(numbers.into_iter().partition(|_| place.next().is_some_and(|place| covered[place])))
        };
        let heap = &mut self.scratch();
        let given = Vec::from_iter(clauses::row_goal(self, heap));
        let given = heap.clause(self.head, &given);
        let mut pending = vec![(
            &self.root,
            Vec::new(),
            divide(Record::new(heap, given), (0..atoms.len()).collect())?.0,
        )];
        while let Some((node, path, numbers)) = pending.pop() {
            match node.fork.as_deref() {
                Some(Fork { test, yes, no }) if !numbers.is_empty() => {
                    let goals = clauses::self_contained(heap, self.head, &path, *test);
                    let clause = heap.clause(self.head, &goals);
                    let (passing, failing) = divide(Record::new(heap, clause), numbers)?;
                    pending.push((yes, [&path[..], &heap.conjuncts(*test)].concat(), passing));
                    pending.push((no, path, failing));
                }
                _ => numbers.into_iter().for_each(|number| predictions[number] = node.prediction()),
            }
        }
        Ok(predictions)
    }

    /// The same for lists of the target's arguments. A test that cannot run is an error.
    fn predict(&self, host: &mut dyn Host, atoms: &[Vec<Cell>]) -> Result<Vec<Prediction>> {
        let layouts = self.source.iter().flat_map(|source| &source.layouts).map(Layout::functor);
        let (called, own) = (self.called(), layouts.clone().next());
        if let Some(table) = layouts
            .filter(|table| called.contains(table))
            .chain(own)
            .find(|&table| !host.is_defined(table))
        {
            let cause = "load the database first, or give predict/3 a folder";
            return Err(Error::existence("procedure", host.heap().indicator(table)).because(cause));
        }
        for functor in called.into_iter().filter(|functor| functor.arity > 0) {
            if host.is_defined(functor) || functor.name == "aggregate_all" {
                prepare_reachable(host, functor)?;
            }
        }
        let settings = host.settings();
        let mut task = Task::bare(host, self.target(), settings)?;
        // An aggregate over a table ends, however many rows it has.
        if self.source.is_some() {
            task.settings.inferences = 1 << 40;
        }
        let heap = host.heap();
        let atom = |args: &Vec<Cell>| {
            args.iter().map(|&arg| task.values.lock().intern(heap, arg)).collect()
        };
        let atoms = Vec::from_iter(atoms.iter().map(atom));
        let predictions = self.predictions(&mut Prover::new(&task, &[], host, 1), &atoms)?;
        let is_missing = task.kinds_of_fault(false).iter().any(|fault| fault.1 == Fault::Missing);
        task.report_faults(host);
        if is_missing {
            let cause = "load it, or call this in the module where the tree was learned";
            return Err(Error::existence("background", self.target().name.into()).because(cause));
        }
        Ok(predictions)
    }

    /// For a tree of a database.
    pub fn predict_keys(&self, host: &mut dyn Host, rows: &[Vec<Cell>]) -> Result<Vec<Prediction>> {
        self.predict(
            host,
            &Vec::from_iter(rows.iter().map(|keys| [&keys[..], &[Cell::NIL]].concat())),
        )
    }

    /// For an atom of the target, or for its one argument beside the answer.
    pub fn predict_object(&self, host: &mut dyn Host, object: Cell) -> Result<Prediction> {
        let (heap, target) = (host.heap(), self.target());
        let has_one_input = target.arity - usize::from(self.answer.is_some()) == 1;
        let mut args = match heap.functor(object) == Some(target) {
            true => heap.args(object).to_vec(),
            false if has_one_input => vec![object; target.arity],
            false => {
                let cause = format!("this model takes an atom of {target}");
                return Err(Error::type_error("object", heap.expect_bound(object)?).because(cause));
            }
        };
        self.answer.inspect(|&answer| args[answer] = Cell::NIL);
        if !args.iter().all(|&arg| heap.is_ground(arg)) {
            return Err(Error::instantiation());
        }
        heap.require_acyclic(object)?;
        Ok(self.predict(host, &[args])?.remove(0))
    }

    pub(super) fn report_term(
        answer: Option<usize>,
        schema: &Schema,
        heap: &mut Heap,
        report: &Report,
    ) -> Cell {
        match answer {
            Some(_) => report_term(heap, report, &schema.classes),
            None => scoring::report_term(heap, report),
        }
    }
}

fn read_node(
    heap: &Heap,
    term: Cell,
    schema: &mut Schema,
    depth: usize,
    nodes: &mut usize,
) -> Option<Node<Cell>> {
    *nodes = nodes.checked_sub(1)?;
    let is_numeric = schema.classes.len() == 0;
    let read_counts = |counts, schema: &mut Schema| match is_numeric {
        true => Some(vec![finite(heap, counts)?]),
        false => counts_from_term(heap, counts, schema),
    };
    if let Some([answer, counts]) = heap.match_compound(term, "leaf") {
        let answer = match is_numeric {
            true => Answer::Number(finite(heap, answer)?),
            false => Answer::Class(schema.classes.find(heap, answer)?),
        };
        return Some(Node { counts: read_counts(counts, schema)?, answer, fork: None });
    }
    let [test, counts, yes, no] = heap.match_compound(term, "tree")?;
    heap.conjuncts(test).into_iter().try_for_each(|goal| heap.functor(goal).map(drop))?;
    let counts = read_counts(counts, schema)?;
    let yes = read_node(heap, yes, schema, depth.checked_sub(1)?, nodes)?;
    let no = read_node(heap, no, schema, depth - 1, nodes)?;
    let answer = if is_numeric { no.answer } else { Answer::Class(majority(&counts)) };
    Some(Node { counts, answer, fork: None }.forked(heap.deref(test), yes, no))
}

impl Model for LogicalTree {
    fn to_term(&self, heap: &mut Heap) -> Result<Cell> {
        let (own, mut items) = (&mut self.scratch(), Vec::new());
        items.extend(self.answer.map(|answer| own.compound("answer", &[Cell::count(answer + 1)])));
        if self.schema.classes.len() > 0 {
            let classes = self.schema.classes.to_term(own);
            items.push(own.compound("classes", &[classes]));
        }
        items.extend(self.source.as_ref().map(|source| source.to_term(own)));
        let args = [own.list(&items), self.head, self.node_term(own, &self.root)];
        let term = own.compound(NAME, &args);
        Ok(Record::new(own, term).load(heap))
    }

    fn assert(&self, host: &mut dyn Host, term: Cell, name: Option<Atom>) -> Result<()> {
        RelationalModel { theory: self.theory(host)?, targets: vec![self.target()] }
            .assert(host, term, name)
    }

    fn text(&self, _: &mut dyn Host) -> Result<String> {
        Ok(text::outline(self, false).to_text())
    }

    /// Positives alone give a tree with an answer a report on classes or numbers.
    fn evaluate(&self, host: &mut dyn Host, examples: Cell) -> Result<Cell> {
        let (heap, mut schema) = (host.heap(), self.schema.clone());
        let terms = heap.expect_list(examples)?;
        let signed: Vec<(bool, Cell)> =
            terms.iter().map(|&term| Examples::split(heap, term)).collect::<Result<_>>()?;
        let is_own = |&(sign, atom): &(bool, Cell)| {
            heap.functor(atom) == Some(self.target()) && (sign || self.answer.is_none())
        };
        if signed.is_empty() || !signed.iter().all(is_own) {
            let theory = self.theory(host)?;
            return scoring::evaluate(host, &theory, examples);
        }
        let atoms = Vec::from_iter(signed.iter().map(|&(_, atom)| heap.args(atom).to_vec()));
        let (predictions, heap) = (self.predict(host, &atoms)?, host.heap());
        let mut report = Report::of_size(self.root.leaves());
        for ((sign, atom), prediction) in signed.into_iter().zip(predictions) {
            let actual = match self.answer.map(|answer| heap.args(atom)[answer]) {
                None => f64::from(!sign),
                Some(class) if self.schema.classes.len() > 0 => {
                    schema.classes.add_term(heap, class).into()
                }
                Some(_) if matches!(prediction, Prediction::Class(..)) => {
                    return Err(Error::existence("key", atom).because("its table has no such row"));
                }
                Some(number) => heap.expect_number(number)?.to_f64(),
            };
            report.add(actual, prediction);
        }
        report.examples = terms.into_iter().map(|term| (0, term)).collect();
        Ok(LogicalTree::report_term(self.answer, &schema, heap, &report))
    }
}
