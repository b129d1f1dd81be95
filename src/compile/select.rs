//! Clause selection: switches on the arguments, then chains of `ShallowTry` for the clauses that
//! remain.

use rustc_hash::{FxHashMap, FxHashSet};

use super::assemble::Assembler;
use super::ir::{Label, Line, TooLarge};
use super::{Address, Entry, Instr, Linker, Reg, Source, Start, Test, compile_source};
use crate::term::{Atom, Cell, Functor, Tag};

/// How many switches a call may pass after the one on its first argument.
const MORE_SWITCHES: usize = 2;
/// A clause with a variable at a switch joins every case. This bounds the copies, per clause.
const COPIES_PER_CLAUSE: usize = 32;

pub struct Compiled {
    pub entry: Entry,
    pub code: std::ops::Range<Address>,
    /// Where each piece of a clause's code starts, and the clause's number.
    pub clause_starts: Vec<(Address, usize)>,
}

/// The clauses that can match each key of an argument, and those that match any other.
struct Partition {
    cases: Vec<(Cell, Vec<usize>)>,
    unkeyed: Vec<usize>,
}

struct Selector<'a> {
    sources: &'a [Source<'a>],
    linker: &'a mut dyn Linker,
    out: Assembler,
    /// The code of a clause, guarded or not.
    clauses: FxHashMap<(usize, bool), Label>,
    /// The `ShallowTry` of a clause with a given alternative, by `is_key_known`.
    tries: FxHashMap<(usize, Label, bool), Label>,
    /// The clauses that have had their one chance of code without a `ShallowTry`, by the same.
    tested: FxHashSet<(usize, bool)>,
    /// Whether the first argument is sure to have the key of the clauses now being chained.
    is_key_known: bool,
    starts: Vec<(Label, usize)>,
    spare_copies: usize,
}

pub fn compile_predicate(sources: &[Source], linker: &mut dyn Linker) -> Compiled {
    let (clauses, tries, tested, starts) = Default::default();
    let spare_copies = COPIES_PER_CLAUSE * sources.len();
    let mut selector = Selector {
        sources,
        linker,
        out: Assembler::default(),
        clauses,
        tries,
        tested,
        is_key_known: false,
        starts,
        spare_copies,
    };
    let entry = selector.entry();
    let (code, addresses) = selector.out.finish(selector.linker.code());
    let mut clause_starts: Vec<_> =
        selector.starts.iter().map(|&(label, clause)| (addresses.of(label), clause)).collect();
    clause_starts.sort_unstable();
    Compiled { entry: addresses.entry(entry), code, clause_starts }
}

impl Selector<'_> {
    /// Where to go for each tag of the first argument.
    fn entry(&mut self) -> [Label; 8] {
        let all: Vec<usize> = (0..self.sources.len()).collect();
        let unbound = self.select(&all, 1, MORE_SWITCHES);
        let by_key = self.partition(&all, 0, 1);
        let Partition { cases, unkeyed } =
            by_key.unwrap_or_else(|| Partition { cases: Vec::new(), unkeyed: all.clone() });
        let tests: Vec<Option<Test>> = self.sources.iter().map(leading_test).collect();
        let mut selected = FxHashMap::from_iter([(all, unbound)]);
        let mut entry = [unbound; 8];
        for tag in [Tag::List, Tag::Struct, Tag::Boxed, Tag::Atom, Tag::Int] {
            let admitted = |clauses: &[usize]| -> Vec<usize> {
                let may_pass = |&clause: &usize| tests[clause].is_none_or(|test| test.admits(tag));
                clauses.iter().copied().filter(may_pass).collect()
            };
            // A lone clause makes its own test, which spares the call a look at the tag.
            let unkeyed = if tests.len() == 1 { unkeyed.clone() } else { admitted(&unkeyed) };
            let otherwise = *(selected.entry(unkeyed.clone()))
                .or_insert_with(|| self.select(&unkeyed, 1, MORE_SWITCHES));
            let cases: Vec<_> = cases.iter().filter(|case| tag_of_key(case.0) == tag).collect();
            // The clauses check the key themselves, so a switch with one case may save nothing.
            let has_switch = cases.len() > 1 || (tag != Tag::List && !unkeyed.is_empty());
            self.is_key_known = has_switch || tag == Tag::List;
            let cases: Vec<_> = cases
                .into_iter()
                .map(|(key, clauses)| (*key, self.select(&admitted(clauses), 1, MORE_SWITCHES)))
                .collect();
            self.is_key_known = false;
            entry[tag as usize] = match cases[..] {
                [] => otherwise,
                [(_, only)] if !has_switch => only,
                _ => self.out.switch(0, cases, unbound, otherwise),
            };
        }
        entry
    }

    /// Code that tries `clauses`, after up to `switches` switches on arguments from `first` on.
    fn select(&mut self, clauses: &[usize], first: usize, switches: usize) -> Label {
        let arity = self.sources.first().map_or(0, |source| source.arity);
        for argument in (first..arity).filter(|_| switches > 0) {
            if let Some(Partition { cases, unkeyed }) = self.partition(clauses, argument, 2) {
                let mut select =
                    |clauses: &[usize]| self.select(clauses, argument + 1, switches - 1);
                let (unbound, otherwise) = (select(clauses), select(&unkeyed));
                let cases = cases.iter().map(|(key, clauses)| (*key, select(clauses))).collect();
                return self.out.switch(argument as Reg, cases, unbound, otherwise);
            }
        }
        self.chain(clauses)
    }

    /// Splits several clauses by an argument, if it has `fewest` keys or more.
    fn partition(
        &mut self,
        clauses: &[usize],
        argument: usize,
        fewest: usize,
    ) -> Option<Partition> {
        if clauses.len() < 2 || argument >= self.sources[0].arity {
            return None;
        }
        let mut partition = Partition { cases: Vec::new(), unkeyed: Vec::new() };
        let mut positions = FxHashMap::default();
        for &clause in clauses {
            let cells = self.sources[clause].record.cells();
            let Partition { cases, unkeyed } = &mut partition;
            if let Some(key) = cells[argument].key(cells) {
                let position = *positions.entry(key).or_insert(cases.len());
                if position == cases.len() {
                    self.spare_copies = self.spare_copies.checked_sub(unkeyed.len())?;
                    cases.push((key, unkeyed.clone()));
                }
                cases[position].1.push(clause);
            } else {
                self.spare_copies = self.spare_copies.checked_sub(cases.len())?;
                cases.iter_mut().for_each(|case| case.1.push(clause));
                unkeyed.push(clause);
            }
        }
        (partition.cases.len() >= fewest).then_some(partition)
    }

    /// Code that tries each clause in turn. Chains that end alike share their ends.
    fn chain(&mut self, clauses: &[usize]) -> Label {
        let Some((&last, earlier)) = clauses.split_last() else { return Assembler::FAIL };
        let mut otherwise = self.code_of(last, false);
        for &clause in earlier.iter().rev() {
            let source = self.sources[clause];
            let is_key_known =
                self.is_key_known && source.is_rule && !source.record.cells()[0].is_var();
            otherwise = match self.tries.get(&(clause, otherwise, is_key_known)) {
                Some(&known) => known,
                None => {
                    let start = self.try_clause(clause, otherwise, is_key_known);
                    *self.tries.entry((clause, otherwise, is_key_known)).or_insert(start)
                }
            };
        }
        otherwise
    }

    /// Code that runs a clause, or goes on at `otherwise`.
    fn try_clause(&mut self, clause: usize, otherwise: Label, is_key_known: bool) -> Label {
        if self.tested.insert((clause, is_key_known)) {
            let mut lines = self.compile(clause, true);
            if jump_from_tests(&mut lines, otherwise, is_key_known) {
                return self.place(clause, lines);
            }
            self.keep(clause, true, lines);
        }
        let first = self.code_of(clause, true);
        self.out.instr(Instr::ShallowTry { first, otherwise })
    }

    fn code_of(&mut self, clause: usize, guarded: bool) -> Label {
        if !self.clauses.contains_key(&(clause, guarded)) {
            let lines = self.compile(clause, guarded);
            self.keep(clause, guarded, lines);
        }
        self.clauses[&(clause, guarded)]
    }

    /// Makes these lines the clause's code, unless it has some.
    fn keep(&mut self, clause: usize, guarded: bool, lines: Vec<Line>) {
        if !self.clauses.contains_key(&(clause, guarded)) {
            let start = self.place(clause, lines);
            self.clauses.insert((clause, guarded), start);
        }
    }

    fn compile(&mut self, clause: usize, guarded: bool) -> Vec<Line> {
        let source = self.sources[clause];
        let start = if guarded { Start::Guarded } else { Start::Last };
        compile_source(source, start, self.linker, &mut self.out).unwrap_or_else(|TooLarge| {
            let record = self.out.record(source.record.clone());
            vec![Line::Instr(Instr::Interpret {
                record,
                arity: source.arity as u8,
                is_rule: source.is_rule,
            })]
        })
    }

    fn place(&mut self, clause: usize, lines: Vec<Line>) -> Label {
        let start = self.out.block(lines);
        self.starts.push((start, clause));
        start
    }
}

/// A clause that only tests before its cut has nothing to undo, so its tests can jump straight to
/// the next clause. Makes them do so, and says whether it could. Taking apart a first argument
/// whose key is known binds nothing, and cannot fail.
fn jump_from_tests(lines: &mut Vec<Line>, otherwise: Label, is_key_known: bool) -> bool {
    use Instr::{Commit, GetConstant, GetListVariables, GetStructureVariables};
    let is_harmless = |&(place, line): &(usize, &Line)| match line {
        Line::Instr(
            GetConstant { reg: 0, .. }
            | GetListVariables { reg: 0, .. }
            | GetStructureVariables { reg: 0, .. },
        ) => is_key_known && place == 0,
        Line::Instr(instr) => instr.is_test_or_arithmetic(),
        Line::Wake(_) => true,
        Line::Label(_) => false,
    };
    let length = lines.iter().enumerate().take_while(is_harmless).count();
    if !matches!(lines.get(length), Some(Line::Instr(Commit))) {
        return false;
    }
    let guard = lines.drain(..=length).filter_map(|line| match line {
        Line::Instr(Commit | GetConstant { .. }) | Line::Wake(_) | Line::Label(_) => None,
        Line::Instr(mut instr) => {
            instr.targets().into_iter().flatten().for_each(|target| *target = otherwise);
            Some(Line::Instr(instr))
        }
    });
    let guard: Vec<Line> = guard.collect();
    lines.splice(..0, guard);
    true
}

/// The test of its first argument's type that a clause's body starts with.
fn leading_test(source: &Source) -> Option<Test> {
    let cells = source.record.cells();
    let parts = |goal: Cell| {
        goal.is(Tag::Struct)
            .then(|| (cells[goal.address()].functor().name, &cells[goal.arg_addresses(cells)]))
    };
    let goal = match parts(*cells.get(source.arity).filter(|_| source.is_rule)?)? {
        (Atom::COMMA, &[first, _]) => parts(first)?,
        only => only,
    };
    let is_on_first = source.arity > 0 && cells[0].is_var() && goal.1 == [cells[0]];
    Test::named(&goal.0.text()).filter(|_| is_on_first)
}

/// The tag of the terms that have this key.
fn tag_of_key(key: Cell) -> Tag {
    match key.tag() {
        Tag::Header if key.functor() == Functor::LIST => Tag::List,
        Tag::Header => Tag::Struct,
        tag => tag,
    }
}
