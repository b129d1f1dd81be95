//! Showing the WAM code of a predicate.

use super::{Builtin, Session};
use crate::compile::{Address, Code, Instr, Pairs, Reg};
use crate::program::Definition;
use crate::term::{Cell, Error, Result, Tag};

pub const BUILTINS: &[Builtin] = &[Builtin::effect(
    "wam_listing(+Indicator)",
    "Prints the WAM code of the predicate Name/Arity. X0 and so on are registers, Y0 and so on are slots of the frame, and L marks an address.",
    wam_listing,
)];

fn wam_listing(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let functor = session.heap().expect_indicator(args[0])?;
    let id =
        session.program.lookup(functor).ok_or_else(|| Error::existence("procedure", args[0]))?;
    if matches!(session.program[id].definition, Definition::Autoload(_)) {
        session.prepare(id)?;
    }
    let predicate = &session.program[id];
    if !matches!(predicate.definition, Definition::Clauses) || !predicate.suits_compiling() {
        let reason = "it is native, or a table of facts that runs from its indexes";
        return Err(Error::domain("compiled_predicate", args[0]).because(reason));
    }
    if predicate.code.is_none() {
        session.program.compile(id);
    }
    let code = session.program[id].code.clone().unwrap_or_default();
    let listing = Listing { session, start: code.start };
    let entry = session.program.entries[id.0 as usize];
    let tags = [
        ("var", Tag::Var),
        ("list", Tag::List),
        ("structure", Tag::Struct),
        ("atom", Tag::Atom),
        ("integer", Tag::Int),
        ("boxed", Tag::Boxed),
    ];
    let cases = tags.map(|(name, tag)| format!("{name}: {}", listing.label(entry.0[tag as usize])));
    let mut text = format!("{} switches on X0 to {}\n", session.show(args[0]), cases.join(", "));
    for address in code {
        text += &format!(
            "{:>6}  {}\n",
            listing.label(address),
            listing.instr(session.program.code.instrs[address as usize])
        );
    }
    session.streams.print(&text).map(|()| true)
}

struct Listing<'a> {
    session: &'a Session,
    start: Address,
}

impl Listing<'_> {
    fn label(&self, address: Address) -> String {
        if address == Code::FAIL { "fail".into() } else { format!("L{}", address - self.start) }
    }

    /// A constant, a functor, or the hash of a boxed term.
    fn key(&self, key: Cell) -> String {
        match key.tag() {
            Tag::Header => {
                format!("{}/{}", self.session.show(key.functor().name.into()), key.functor().arity)
            }
            Tag::Boxed => "<boxed>".into(),
            _ => self.session.show(key),
        }
    }

    fn instr(&self, instr: Instr) -> String {
        use Instr::*;
        let x = |reg: Reg| if reg == Instr::SCRATCH { "_".to_string() } else { format!("X{reg}") };
        let (key, label) = (|key| self.key(key), |address| self.label(address));
        let name = |id| key(Cell::header(self.session.program[id].functor));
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
            | PutRecord { reg, .. } => vec![x(reg)],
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
            | Depart { predicate }
            | Enter { predicate } => vec![name(predicate)],
            Builtin { predicate, arity, args } => [name(predicate)]
                .into_iter()
                .chain(args.into_iter().take(arity.into()).map(x))
                .collect(),
            Jump { target } => vec![label(target)],
            Switch { reg, table } => {
                let switch = &self.session.program.code.switches[table as usize];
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
            Try { first, otherwise } => vec![label(first), unless(otherwise)],
            Branch { otherwise } => vec![unless(otherwise)],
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
            Proceed
            | Return
            | Commit
            | Live(_)
            | Fail
            | Interpret { .. }
            | Redo
            | Cleanup
            | Solved
            | Exhausted => Vec::new(),
        };
        let opcode: String =
            format!("{instr:?}").chars().take_while(char::is_ascii_alphabetic).collect();
        format!("{opcode:<22}{}", operands.join(", ")).trim_end().into()
    }
}
