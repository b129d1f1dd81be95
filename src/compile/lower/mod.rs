//! The second pass: goals become instructions over virtual registers.

mod arithmetic;
mod unify;

use std::collections::BTreeMap;
use std::mem::{replace, take};

use super::assemble::Assembler;
use super::ir::{
    Argument, Block, Callee, Clause, Fork, ForkKind, Label, LiveSet, MAX_DEPTH, Node, Op, Template,
    TooLarge, Virtual,
};
use super::normalise::Goal;
use super::{Instr, PredicateId, Reg, Start};
use crate::term::{Cell, Heap};

const MAX_VIRTUALS: usize = 4000;

type Lowered<T = ()> = Result<T, TooLarge>;

/// The virtual register of each variable met so far on this path, by the variable's address.
type Variables = BTreeMap<usize, Virtual>;

struct Lowering<'a> {
    heap: &'a Heap,
    out: &'a mut Assembler,
    block: Block,
    variables: Variables,
    virtuals: usize,
    depth: usize,
    /// The level that a cut goes back to.
    cut: Virtual,
    /// Where a test goes when it does not hold.
    otherwise: Label,
    /// Whether a variable may have been bound since the last wake point.
    has_bound: bool,
    evaluated: Vec<[[Cell; 2]; 2]>,
    occurs_check: Option<PredicateId>,
}

pub fn lower(
    heap: &Heap,
    args: &[Cell],
    goals: &[Goal],
    start: Start,
    occurs_check: Option<PredicateId>,
    out: &mut Assembler,
) -> Lowered<Clause> {
    let arity = args.len() + usize::from(start == Start::Part);
    let (block, variables, otherwise) = (Block::new(), Variables::new(), Assembler::FAIL);
    let mut lowering = Lowering {
        heap,
        out,
        block,
        variables,
        virtuals: arity,
        depth: 0,
        cut: args.len(),
        otherwise,
        has_bound: false,
        evaluated: Vec::new(),
        occurs_check,
    };
    if start != Start::Part {
        lowering.cut = lowering.level();
    }
    for (register, &arg) in args.iter().enumerate() {
        lowering.get(register, arg)?;
    }

    // The guard is what can run before the clause needs a choicepoint, or cuts it.
    let inline = goals.iter().take_while(|goal| goal.is_inline()).count();
    let commits = start != Start::Part && matches!(goals.get(inline), Some(Goal::Cut));
    lowering.goals(&goals[..inline], false)?;
    if start == Start::Guarded {
        let neck = if commits { Instr::Commit } else { Instr::Neck { arity: arity as u8 } };
        // Until here the next clause may need the arguments.
        lowering.template(Some(neck), (0..arity).collect(), None);
    } else if commits {
        lowering.cut_woken_goals();
    }
    lowering.goals(&goals[inline + usize::from(commits)..], true)?;
    Ok(Clause {
        arity,
        virtuals: lowering.virtuals,
        body: lowering.block,
        evaluated: lowering.evaluated,
    })
}

impl Lowering<'_> {
    /// The last clause has nothing to cut at its neck but the choices that woken goals leave.
    fn cut_woken_goals(&mut self) {
        match self.block.iter().position(|node| matches!(node.op, Op::Wake { .. })) {
            Some(first) if first + 1 == self.block.len() => {
                self.block[first].op = Op::Wake { once: true }
            }
            Some(_) => self.effect([self.cut], |[level]| Instr::Cut { level }),
            None => {}
        }
    }

    fn wake_point(&mut self) {
        if take(&mut self.has_bound) {
            self.push(Op::Wake { once: false });
        }
    }

    /// Lowers goals. If `is_last`, they end the clause.
    fn goals(&mut self, goals: &[Goal], is_last: bool) -> Lowered {
        for (index, goal) in goals.iter().enumerate() {
            self.wake_point();
            self.goal(goal, is_last && index + 1 == goals.len())?;
            if matches!(goal, Goal::Fail) {
                return Ok(());
            }
        }
        self.wake_point();
        let ends_itself = matches!(
            goals.last(),
            Some(
                Goal::Call(..)
                    | Goal::Or(..)
                    | Goal::If { .. }
                    | Goal::Opaque(_)
                    | Goal::Sequence(_)
            )
        );
        if is_last && !ends_itself {
            self.push(Op::Proceed);
        }
        Ok(())
    }

    fn goal(&mut self, goal: &Goal, is_last: bool) -> Lowered {
        match *goal {
            Goal::Call(callee, ref args) => {
                let mut args = self.arguments(args)?;
                if matches!(callee, Callee::Part(_)) {
                    args.push(Argument::Virtual(self.cut));
                }
                self.push(Op::Call { callee, args, is_last });
            }
            Goal::Builtin(predicate, ref args) => {
                let uses = args.iter().map(|&arg| self.put(arg)).collect::<Lowered<_>>()?;
                self.builtin(predicate, uses);
            }
            Goal::Unify(a, b) => self.unify(a, b)?,
            Goal::Is(result, expression) => self.is(result, expression)?,
            Goal::Arg(position, term, argument) => {
                let uses = [self.put(position)?, self.put(term)?];
                let value =
                    self.value(uses, |reg, [position, term]| Instr::Arg { reg, position, term });
                self.get(value, argument)?;
            }
            Goal::Compare(accept, a, b) => self.compare(accept, a, b)?,
            Goal::CompareTerms(accept, a, b) => self.compare_terms(accept, a, b)?,
            Goal::IsType(test, term) => {
                let (value, otherwise) = (self.put(term)?, self.otherwise);
                self.effect([value], |[reg]| Instr::IsType { reg, test, otherwise });
            }
            Goal::GetLevel(term) => {
                let level = self.level();
                self.get(level, term)?;
            }
            Goal::CutTo(term) => {
                let level = self.put(term)?;
                self.effect([level], |[level]| Instr::Cut { level });
            }
            Goal::Cut => self.effect([self.cut], |[level]| Instr::Cut { level }),
            Goal::Fail => self.push(Op::Fail),
            Goal::Sequence(ref goals) => self.goals(goals, is_last)?,
            Goal::Opaque(ref goals) => self.opaque(goals, is_last)?,
            Goal::Or(ref first, ref second) => {
                self.fork(ForkKind::Choice, |_, _| Ok(()), first, second, is_last)?
            }
            Goal::If { ref condition, ref then, ref otherwise, is_soft } => {
                self.conditional(condition, then, otherwise, is_soft, is_last)?;
            }
        }
        Ok(())
    }

    fn opaque(&mut self, goals: &[Goal], is_last: bool) -> Lowered {
        let level = self.level();
        let outer = replace(&mut self.cut, level);
        self.goals(goals, is_last)?;
        self.cut = outer;
        Ok(())
    }

    fn conditional(
        &mut self,
        condition: &[Goal],
        then: &[Goal],
        second: &[Goal],
        is_soft: bool,
        is_last: bool,
    ) -> Lowered {
        if condition.iter().all(Goal::is_test) {
            let tests = |this: &mut Self, otherwise| {
                this.otherwise = otherwise;
                this.goals(condition, false)?;
                this.otherwise = Assembler::FAIL;
                Ok(())
            };
            return self.fork(ForkKind::Tests, tests, then, second, is_last);
        }
        if condition.iter().all(Goal::is_inline) {
            return self.fork(
                ForkKind::Guard,
                |this, _| this.goals(condition, false),
                then,
                second,
                is_last,
            );
        }
        let level = self.level();
        let proof = |this: &mut Self, _| {
            this.opaque(condition, false)?;
            this.effect([level], |[level]| {
                if is_soft { Instr::SoftCut { level } } else { Instr::Cut { level } }
            });
            Ok(())
        };
        self.fork(ForkKind::Choice, proof, then, second, is_last)
    }

    fn fork(
        &mut self,
        kind: ForkKind,
        condition: impl FnOnce(&mut Self, Label) -> Lowered,
        first: &[Goal],
        second: &[Goal],
        is_last: bool,
    ) -> Lowered {
        let (outer, before, otherwise) =
            (take(&mut self.block), self.variables.clone(), self.out.label());
        condition(self, otherwise)?;
        let condition = take(&mut self.block);
        let has_else = !condition.is_empty() && !matches!(second, [Goal::Fail]);
        let mut branches = [(Block::new(), Variables::new()), (Block::new(), Variables::new())];
        for (branch, goals) in branches.iter_mut().zip([first, second]) {
            self.goals(goals, is_last)?;
            *branch = (take(&mut self.block), replace(&mut self.variables, before.clone()));
        }
        let merged = if is_last { Vec::new() } else { self.merge(&mut branches)? };
        let [(first, _), (second, _)] = branches;
        self.block = outer;
        let live_in_second = LiveSet::new();
        self.push(Op::Fork(Box::new(Fork {
            kind,
            condition,
            first,
            second,
            has_else,
            otherwise,
            merged,
            live_in_second,
        })));
        Ok(())
    }

    /// Gives each variable first met in a branch one register, which both branches assign.
    fn merge(&mut self, branches: &mut [(Block, Variables); 2]) -> Lowered<Vec<Virtual>> {
        let mut merged = Vec::new();
        let met: Vec<usize> = branches.iter().flat_map(|branch| branch.1.keys().copied()).collect();
        for variable in met {
            if self.variables.contains_key(&variable) {
                continue;
            }
            let to = self.fresh();
            self.check_size()?;
            for (block, variables) in branches.iter_mut() {
                self.block = take(block);
                let from = variables.get(&variable).copied().unwrap_or_else(|| self.new_variable());
                self.push(Op::Move { to, from });
                *block = take(&mut self.block);
            }
            self.variables.insert(variable, to);
            merged.push(to);
        }
        Ok(merged)
    }

    fn arguments(&mut self, terms: &[Cell]) -> Lowered<Vec<Argument>> {
        let terms: Vec<Cell> = terms.iter().map(|&term| self.heap.deref(term)).collect();
        let mut args = Vec::new();
        for &term in &terms {
            let is_lone =
                term.is_var() && terms.iter().filter(|&&other| other == term).count() == 1;
            args.push(match self.constant(term) {
                Some(constant) => Some(Argument::Constant(constant)),
                None if is_lone => None,
                None => Some(Argument::Virtual(self.put(term)?)),
            });
        }
        // A variable that the other arguments have not met is new.
        let mut lone = |variable: Cell| match self.variables.get(&variable.address()) {
            Some(&value) => Argument::Virtual(value),
            None => {
                let value = self.fresh();
                self.variables.insert(variable.address(), value);
                Argument::Output(value)
            }
        };
        Ok(args
            .into_iter()
            .zip(terms)
            .map(|(arg, term)| arg.unwrap_or_else(|| lone(term)))
            .collect())
    }

    /// The term, if it is an atom or a small integer.
    fn constant(&self, term: Cell) -> Option<Cell> {
        Some(self.heap.deref(term)).filter(|cell| !cell.is_pointer())
    }

    fn level(&mut self) -> Virtual {
        self.removable(|reg| Instr::GetLevel { reg })
    }

    fn new_variable(&mut self) -> Virtual {
        self.removable(|reg| Instr::PutVariable { reg })
    }
}

/// Adding to the block.
impl Lowering<'_> {
    fn fresh(&mut self) -> Virtual {
        self.virtuals += 1;
        self.virtuals - 1
    }

    fn check_size(&self) -> Lowered {
        if self.depth > MAX_DEPTH || self.virtuals > MAX_VIRTUALS { Err(TooLarge) } else { Ok(()) }
    }

    /// Runs `lower` one level down in a term.
    fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        self.depth += 1;
        self.check_size()?;
        let result = lower(self);
        self.depth -= 1;
        result
    }

    fn push(&mut self, op: Op) {
        self.block.push(Node { op, needs: LiveSet::new(), live: LiveSet::new() });
    }

    fn template(&mut self, instr: Option<Instr>, uses: Vec<Virtual>, result: Option<Virtual>) {
        self.push(Op::Instr(Template { instr, uses, result, removable: false }));
    }

    /// An instruction that reads registers.
    fn effect<const N: usize>(&mut self, uses: [Virtual; N], make: impl FnOnce([Reg; N]) -> Instr) {
        self.template(Some(make(placeholders())), uses.into(), None);
    }

    fn builtin(&mut self, predicate: PredicateId, uses: Vec<Virtual>) {
        let (arity, args) = (uses.len() as u8, placeholders());
        self.template(Some(Instr::Builtin { predicate, arity, args }), uses, None);
        self.has_bound = true;
    }

    /// An instruction that unifies.
    fn binding<const N: usize>(
        &mut self,
        uses: [Virtual; N],
        make: impl FnOnce([Reg; N]) -> Instr,
    ) {
        self.effect(uses, make);
        self.has_bound = true;
    }

    /// An instruction that reads registers and assigns a new one.
    fn value<const N: usize>(
        &mut self,
        uses: [Virtual; N],
        make: impl FnOnce(Reg, [Reg; N]) -> Instr,
    ) -> Virtual {
        let result = self.fresh();
        self.template(Some(make(Template::RESULT, placeholders())), uses.into(), Some(result));
        result
    }

    /// An instruction that does nothing but assign a new register.
    fn removable(&mut self, make: impl FnOnce(Reg) -> Instr) -> Virtual {
        let (instr, value) = (Some(make(Template::RESULT)), self.fresh());
        let (uses, result) = (Vec::new(), Some(value));
        self.push(Op::Instr(Template { instr, uses, result, removable: true }));
        value
    }
}

/// The registers that stand for the uses of a template.
fn placeholders<const N: usize>() -> [Reg; N] {
    std::array::from_fn(|index| index as Reg)
}
