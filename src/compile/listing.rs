//! Code as text, finished or after any pass.

use std::ops::Range;

use super::assemble::Assembler;
use super::ir::{Argument, Block, Callee, Line, Op, Template};
use super::normalise::Goal;
use super::{
    Address, Code, Entry, Instr, Linker, Output, Pairs, PredicateId, Reg, Source, Start,
    compile_clause,
};
use crate::syntax::{Syntax, WriteOptions, name_variables, write_term};
use crate::term::{Cell, Functor, Heap, Tag, Text};

/// In the order of `compile_clause`.
pub const PASSES: [&str; 5] = ["normalise", "lower", "liveness", "allocate", "fuse"];

struct Listing<'a> {
    heap: &'a Heap,
    syntax: &'a Syntax,
    functors: &'a dyn Fn(PredicateId) -> Functor,
    code: &'a Code,
    names: Vec<(Cell, Text)>,
    /// The address that is shown as `L0`.
    start: Address,
}

/// The finished code of a predicate, after a line for its switch on the first argument.
pub fn list_code(
    code: &Code,
    (entry, addresses): (Entry, Range<Address>),
    functors: &dyn Fn(PredicateId) -> Functor,
    syntax: &Syntax,
) -> String {
    let (heap, start) = (&Heap::default(), addresses.start);
    let listing = Listing { heap, syntax, functors, code, names: Vec::new(), start };
    let tags = [
        ("var", Tag::Var),
        ("list", Tag::List),
        ("structure", Tag::Struct),
        ("atom", Tag::Atom),
        ("integer", Tag::Int),
        ("boxed", Tag::Boxed),
    ];
    let cases = tags.map(|(name, tag)| format!("{name}: {}", listing.label(entry.target(tag))));
    let mut text = format!("switches on X0 to {}\n", cases.join(", "));
    for address in addresses {
        let instr = listing.instr(code.instrs[address as usize], &register);
        text += &format!("{:>6}  {instr}\n", listing.label(address));
    }
    text
}

/// What one of the `PASSES` makes of a clause, which `is_last` or has others after it.
pub fn list_pass(
    source: Source,
    is_last: bool,
    pass: usize,
    linker: &mut dyn Linker,
    syntax: &Syntax,
) -> String {
    let (heap, code, mut outputs) = (&mut Heap::default(), &Code::default(), Vec::new());
    let (args, body) = source.load(heap);
    let (head, clause) = (heap.list(&args), heap.list_with_tail(args.iter().copied(), body));
    let watch = &mut |heap: &Heap, linker: &dyn Linker, output: Output| {
        let names = name_variables(heap, clause, &[]);
        let functors = &|id| linker.functor(id);
        let listing = Listing { heap, syntax, functors, code, names, start: 0 };
        outputs.push(match output {
            Output::Goals(goals) => {
                let args = heap.elements(head).collect::<Vec<_>>();
                [vec![listing.applied("Head", &args)], listing.goals(goals)].concat()
            }
            Output::Virtual(clause) => listing.block(&clause.body),
            Output::Lines(lines) => lines.iter().map(|line| listing.line(line)).collect(),
        });
    };
    let start = if is_last { Start::Last } else { Start::Guarded };
    let _ = compile_clause(heap, (&args, body), start, linker, &mut Assembler::default(), watch);
    let lines = outputs.into_iter().nth(pass).unwrap_or(vec!["too long to show whole".into()]);
    indented(lines).into_iter().map(|line| line + "\n").collect()
}

fn register(reg: Reg) -> String {
    if reg == Instr::SCRATCH { "_".into() } else { format!("X{reg}") }
}

fn indented(lines: Vec<String>) -> Vec<String> {
    lines.into_iter().map(|line| format!("    {line}")).collect()
}

fn under(title: &str, lines: Vec<String>) -> Vec<String> {
    [vec![title.to_owned()], indented(lines)].concat()
}

fn row(opcode: &str, operands: impl IntoIterator<Item = String>) -> String {
    format!("{opcode:<22}{}", Vec::from_iter(operands).join(", ")).trim_end().into()
}

impl Listing<'_> {
    fn term(&self, term: Cell) -> String {
        let options = WriteOptions { variable_names: self.names.clone(), ..WriteOptions::quoted() };
        write_term(self.heap, self.syntax, term, &options).unwrap_or_default()
    }

    fn applied(&self, name: &str, args: &[Cell]) -> String {
        row(name, args.iter().map(|&arg| self.term(arg)))
    }

    fn goals(&self, goals: &[Goal]) -> Vec<String> {
        goals.iter().flat_map(|goal| self.goal(goal)).collect()
    }

    fn goal(&self, goal: &Goal) -> Vec<String> {
        let under = |title, goals| under(title, self.goals(goals));
        let (name, args) = match *goal {
            Goal::Call(callee, ref args) => (format!("Call {}", self.callee(callee)), args.clone()),
            Goal::Builtin(id, ref args) => {
                (format!("Builtin {}", self.callee(Callee::Predicate(id))), args.clone())
            }
            Goal::Unify(a, b) => ("Unify".into(), vec![a, b]),
            Goal::Is(a, b) => ("Is".into(), vec![a, b]),
            Goal::Arg(a, b, c) => ("Arg".into(), vec![a, b, c]),
            Goal::Compare(by, a, b) => (format!("Compare {}", by.arithmetic_name()), vec![a, b]),
            Goal::CompareTerms(by, a, b) => {
                (format!("CompareTerms {}", by.arithmetic_name()), vec![a, b])
            }
            Goal::IsType(test, term) => (format!("IsType {test:?}"), vec![term]),
            Goal::GetLevel(level) => ("GetLevel".into(), vec![level]),
            Goal::CutTo(level) => ("CutTo".into(), vec![level]),
            Goal::Cut => ("Cut".into(), Vec::new()),
            Goal::Fail => ("Fail".into(), Vec::new()),
            Goal::Sequence(ref goals) => return self.goals(goals),
            Goal::Opaque(ref goals) => return under("Opaque", goals),
            Goal::Or(ref a, ref b) => return [under("Either", a), under("Or", b)].concat(),
            Goal::If { ref condition, ref then, ref otherwise, is_soft } => {
                let condition = under(if is_soft { "SoftIf" } else { "If" }, condition);
                return [condition, under("Then", then), under("Else", otherwise)].concat();
            }
        };
        vec![self.applied(&name, &args)]
    }

    /// Instructions over virtual registers, each with those that are live after it once known.
    fn block(&self, block: &Block) -> Vec<String> {
        let name = |value| format!("V{value}");
        let mut lines = Vec::new();
        for node in block {
            let text = match &node.op {
                Op::Instr(Template { instr: None, .. }) => continue,
                Op::Instr(Template { instr: Some(instr), uses, result, .. }) => {
                    let value = |reg| uses.get(usize::from(reg)).copied().or(*result);
                    self.instr(*instr, &|reg| value(reg).map(name).unwrap_or_default())
                }
                Op::Move { to, from } => row("Move", [format!("V{to} = V{from}")]),
                Op::Call { callee, args, is_last } => {
                    let args = args.iter().map(|arg| match *arg {
                        Argument::Virtual(value) => name(value),
                        Argument::Output(value) => format!("new {}", name(value)),
                        Argument::Constant(constant) => self.term(constant),
                    });
                    let opcode = if *is_last { "Execute" } else { "Call" };
                    row(opcode, [self.callee(*callee)].into_iter().chain(args))
                }
                Op::Wake { .. } => "(woken goals)".into(),
                Op::Proceed => "Proceed".into(),
                Op::Fail => "Fail".into(),
                Op::Fork(fork) => {
                    lines.extend(under("If", self.block(&fork.condition)));
                    lines.extend(under("Then", self.block(&fork.first)));
                    lines.extend(under(
                        &format!("Else L{}", fork.otherwise),
                        self.block(&fork.second),
                    ));
                    continue;
                }
            };
            let live = Vec::from_iter(node.live.ones().map(name)).join(" ");
            lines.push(if live.is_empty() { text } else { format!("{text:<48}live: {live}") });
        }
        lines
    }

    fn line(&self, line: &Line) -> String {
        match line {
            Line::Label(label) => format!("L{label}:"),
            Line::Instr(instr) => self.instr(*instr, &register),
            Line::Wake(_) => "(woken goals)".into(),
        }
    }

    fn label(&self, address: Address) -> String {
        if address == Code::FAIL { "fail".into() } else { format!("L{}", address - self.start) }
    }

    fn callee(&self, callee: Callee) -> String {
        match callee {
            Callee::Predicate(id) => self.key(Cell::header((self.functors)(id))),
            Callee::Part(label) => self.label(label),
        }
    }

    /// A constant, a functor, or the hash of a boxed term.
    fn key(&self, key: Cell) -> String {
        match key.tag() {
            Tag::Header => {
                format!("{}/{}", self.term(key.functor().name.into()), key.functor().arity)
            }
            Tag::Boxed => "<boxed>".into(),
            _ => self.term(key),
        }
    }

    fn instr(&self, instr: Instr, x: &dyn Fn(Reg) -> String) -> String {
        use Instr::*;
        let (key, label) = (|key| self.key(key), |address| self.label(address));
        let name = |id| self.callee(Callee::Predicate(id));
        let copies = |pairs: Pairs, to: char, from: char| {
            let mut copies = Vec::new();
            pairs.for_each(|a, b| copies.push(format!("{to}{a} = {from}{b}")));
            copies
        };
        let unless = |address| format!("else {}", label(address));
        let operands: Vec<String> = match instr {
            GetConstant { reg, constant: term }
            | PutConstant { reg, constant: term }
            | GetStructure { reg, header: term }
            | PutStructure { reg, header: term } => vec![x(reg), key(term)],
            GetStructureVariables { reg, args, header } => [x(reg), key(header)]
                .into_iter()
                .chain(args.into_iter().take(header.functor().arity).map(x))
                .collect(),
            GetList { reg }
            | PutList { reg }
            | PutVariable { reg }
            | UnifyVariable(reg)
            | UnifyValue(reg)
            | GetLevel { reg }
            | Cut { level: reg }
            | SoftCut { level: reg }
            | GetRecord { reg, .. }
            | PutRecord { reg, .. } => vec![x(reg)],
            PutSavedVariable { reg, slot } => vec![x(reg), format!("Y{slot}")],
            GetValue { reg, other } => vec![x(reg), x(other)],
            GetListVariables { reg, head: a, tail: b }
            | GetListValue { reg, head: a, tail: b }
            | PutListValues { reg, head: a, tail: b }
            | Arg { reg, position: a, term: b }
            | Add { reg, a, b }
            | Subtract { reg, a, b } => vec![x(reg), x(a), x(b)],
            GetListConstant { reg, head, tail } => vec![x(reg), key(head), x(tail)],
            UnifyConstant(constant) => vec![key(constant)],
            Move(pairs) => copies(pairs, 'X', 'X'),
            Load(pairs) => copies(pairs, 'X', 'Y'),
            Save(pairs) => copies(pairs, 'Y', 'X'),
            Allocate { slots, saves } => {
                [vec![slots.to_string()], copies(saves, 'Y', 'X')].concat()
            }
            Call { predicate, .. }
            | Execute { predicate }
            | DeallocateExecute { predicate }
            | Enter { predicate } => vec![name(predicate)],
            Builtin { predicate, arity, args } => [name(predicate)]
                .into_iter()
                .chain(args.into_iter().take(arity.into()).map(x))
                .collect(),
            Jump { target } | CallPart { target, .. } => vec![label(target)],
            Switch { reg, table } => {
                let switch = &self.code.switches[table];
                let cases = switch
                    .cases
                    .iter()
                    .map(|&(case, target)| format!("{}: {}", key(case), label(target)));
                [x(reg)]
                    .into_iter()
                    .chain(cases)
                    .chain([format!("var: {}", label(switch.unbound)), unless(switch.otherwise)])
                    .collect()
            }
            ShallowTry { first, otherwise } => vec![label(first), unless(otherwise)],
            TryMeElse { otherwise } => vec![unless(otherwise)],
            Neck { arity } => vec![arity.to_string()],
            AddConstant { reg, a, b } => vec![x(reg), x(a), key(b)],
            Apply { function, reg, a, b } => {
                vec![x(reg), function.functor().to_string(), x(a), x(b)]
            }
            ApplyConstant { function, reg, a, b } => {
                vec![x(reg), function.functor().to_string(), x(a), key(b)]
            }
            Compare { a, b, accept, otherwise } | CompareTerms { a, b, accept, otherwise } => {
                vec![format!("{} {} {}", x(a), accept.arithmetic_name(), x(b)), unless(otherwise)]
            }
            CompareConstant { a, accept, otherwise, b } => {
                vec![format!("{} {} {}", x(a), accept.arithmetic_name(), key(b)), unless(otherwise)]
            }
            IsConstant { reg, expected, otherwise, constant } => vec![
                format!("{} {} {}", x(reg), if expected { "==" } else { "\\==" }, key(constant)),
                unless(otherwise),
            ],
            IsType { reg, test, otherwise } => {
                vec![x(reg), format!("{test:?}").to_lowercase(), unless(otherwise)]
            }
            _ => Vec::new(),
        };
        let opcode: String =
            format!("{instr:?}").chars().take_while(char::is_ascii_alphabetic).collect();
        row(&opcode, operands)
    }
}
