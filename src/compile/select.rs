//! Clause selection: switches on the arguments, then chains of `ShallowTry` for the clauses that
//! remain.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::assemble::Assembler;
use super::ir::{Label, Line, TooLarge};
use super::{Address, Entry, Instr, Linker, Reg, Source, Start, compile_source};
use crate::term::{Cell, Functor, Tag};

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
    /// The `ShallowTry` of a clause with a given alternative.
    tries: FxHashMap<(usize, Label), Label>,
    /// The clauses that have had their one chance of code without a `ShallowTry`.
    tested: FixedBitSet,
    starts: Vec<(Label, usize)>,
    spare_copies: usize,
}

pub fn compile_predicate(sources: &[Source], linker: &mut dyn Linker) -> Compiled {
    let (clauses, tries, starts) = Default::default();
    let tested = FixedBitSet::with_capacity(sources.len());
    let spare_copies = COPIES_PER_CLAUSE * sources.len();
    let mut selector = Selector {
        sources,
        linker,
        out: Assembler::default(),
        clauses,
        tries,
        tested,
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
        let Some(Partition { cases, unkeyed }) = self.partition(&all, 0, 1) else {
            return [unbound; 8];
        };
        let otherwise = self.select(&unkeyed, 1, MORE_SWITCHES);
        let mut entry = [unbound; 8];
        for tag in [Tag::List, Tag::Struct, Tag::Boxed, Tag::Atom, Tag::Int] {
            let cases = cases.iter().filter(|case| tag_of_key(case.0) == tag);
            let cases: Vec<_> = cases
                .map(|(key, clauses)| (*key, self.select(clauses, 1, MORE_SWITCHES)))
                .collect();
            entry[tag as usize] = match cases[..] {
                [] => otherwise,
                // The clauses check the key themselves, so a switch with one case saves nothing.
                [(_, only)] if tag == Tag::List || unkeyed.is_empty() => only,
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
        let mut otherwise = self.last_clause(last);
        for &clause in earlier.iter().rev() {
            otherwise = match self.tries.get(&(clause, otherwise)) {
                Some(&known) => known,
                None => {
                    let start = self.try_clause(clause, otherwise);
                    *self.tries.entry((clause, otherwise)).or_insert(start)
                }
            };
        }
        otherwise
    }

    /// Code that runs a clause, or goes on at `otherwise`.
    fn try_clause(&mut self, clause: usize, otherwise: Label) -> Label {
        let first = match self.clauses.get(&(clause, true)) {
            Some(&first) => first,
            None => {
                let mut lines = self.compile(clause, true);
                let needs_no_try =
                    !self.tested.put(clause) && jump_from_tests(&mut lines, otherwise);
                let start = self.place(clause, lines);
                if needs_no_try {
                    return start;
                }
                *self.clauses.entry((clause, true)).or_insert(start)
            }
        };
        self.out.instr(Instr::ShallowTry { first, otherwise })
    }

    fn last_clause(&mut self, clause: usize) -> Label {
        if !self.clauses.contains_key(&(clause, false)) {
            let lines = self.compile(clause, false);
            let start = self.place(clause, lines);
            self.clauses.insert((clause, false), start);
        }
        self.clauses[&(clause, false)]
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
/// the next clause. Makes them do so, and says whether it could.
fn jump_from_tests(lines: &mut Vec<Line>, otherwise: Label) -> bool {
    let is_harmless =
        |line: &&Line| matches!(line, Line::Instr(instr) if instr.is_test_or_arithmetic());
    let guard = lines.iter().take_while(is_harmless).count();
    if !matches!(lines.get(guard), Some(Line::Instr(Instr::Commit))) {
        return false;
    }
    lines.remove(guard);
    for line in &mut lines[..guard] {
        if let Line::Instr(instr) = line {
            instr.targets().into_iter().flatten().for_each(|target| *target = otherwise);
        }
    }
    true
}

/// The tag of the terms that have this key.
fn tag_of_key(key: Cell) -> Tag {
    match key.tag() {
        Tag::Header if key.functor() == Functor::LIST => Tag::List,
        Tag::Header => Tag::Struct,
        tag => tag,
    }
}
