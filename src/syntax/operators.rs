//! The operator table.

use rustc_hash::FxHashMap;

use crate::term::Atom;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Fixity {
    Prefix,
    Infix,
    Postfix,
}

/// Where an operator stands, and on which side (`y`) an operand may have its own priority.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Specifier {
    Fx,
    Fy,
    Xfx,
    Xfy,
    Yfx,
    Xf,
    Yf,
}

use Specifier::{Fx, Fy, Xf, Xfx, Xfy, Yf, Yfx};

impl Specifier {
    pub fn named(name: Atom) -> Option<Specifier> {
        [Fx, Fy, Xfx, Xfy, Yfx, Xf, Yf].into_iter().find(|specifier| name == specifier.name())
    }

    pub fn name(self) -> &'static str {
        ["fx", "fy", "xfx", "xfy", "yfx", "xf", "yf"][self as usize]
    }

    pub fn fixity(self) -> Fixity {
        match self {
            Fx | Fy => Fixity::Prefix,
            Xfx | Xfy | Yfx => Fixity::Infix,
            Xf | Yf => Fixity::Postfix,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Origin {
    /// From the standard, or from the program.
    Declared,
    /// One of SWI-Prolog's, whose name a strict program may still use as a plain atom.
    Extension,
    /// Read as an operator but never written as one, since other Prologs lack it.
    ReadOnly,
}

#[derive(Clone, Copy, Debug)]
pub struct Operator {
    pub priority: u16,
    pub specifier: Specifier,
    pub(super) origin: Origin,
}

impl Operator {
    /// The highest priority that the left operand may have.
    pub(super) fn left(self) -> u16 {
        self.priority - u16::from(!matches!(self.specifier, Yfx | Yf))
    }

    pub(super) fn right(self) -> u16 {
        self.priority - u16::from(!matches!(self.specifier, Xfy | Fy))
    }
}

/// The arguments of `op/3`. Priority 0 removes an operator.
#[derive(Clone, Copy, PartialEq)]
pub struct OperatorDeclaration {
    pub priority: u16,
    pub specifier: Specifier,
    pub name: Atom,
}

/// The operators that one name stands for.
#[derive(Clone, Copy, Default, Debug)]
pub(super) struct Roles {
    pub prefix: Option<Operator>,
    pub infix: Option<Operator>,
    pub postfix: Option<Operator>,
}

impl Roles {
    pub fn iter(self) -> impl Iterator<Item = Operator> {
        [self.prefix, self.infix, self.postfix].into_iter().flatten()
    }

    pub fn follows_operand(self) -> bool {
        self.infix.is_some() || self.postfix.is_some()
    }

    fn slot(&mut self, fixity: Fixity) -> &mut Option<Operator> {
        match fixity {
            Fixity::Prefix => &mut self.prefix,
            Fixity::Infix => &mut self.infix,
            Fixity::Postfix => &mut self.postfix,
        }
    }
}

const STANDARD: &[(u16, Specifier, &str)] = &[
    (1200, Xfx, ":- -->"),
    (1200, Fx, ":- ?-"),
    (1105, Xfy, "|"),
    (1100, Xfy, ";"),
    (1050, Xfy, "->"),
    (1000, Xfy, ","),
    (900, Fy, "\\+"),
    (700, Xfx, "= \\= == \\== @< @> @=< @>= =.. is =:= =\\= < > =< >="),
    (500, Yfx, "+ - /\\ \\/"),
    (400, Yfx, "* / // mod rem div << >>"),
    (200, Xfx, "**"),
    (200, Xfy, "^"),
    (200, Fy, "- + \\"),
];

const EXTENSIONS: &[(u16, Specifier, &str)] = &[
    (1200, Xfx, "=>"),
    (1150, Fx, "dynamic discontiguous initialization multifile meta_predicate public table"),
    (1150, Fx, "module_transparent thread_local"),
    (1050, Xfy, "*->"),
    (800, Xfx, ":="),
    (700, Xfx, "=@= \\=@= as"),
    (600, Xfy, ":"),
    (400, Yfx, "rdiv xor"),
    (1, Fx, "$"),
];

const READ_ONLY: [(u16, &str); 2] = [(900, "not"), (500, "#")];

#[derive(Clone)]
pub struct Operators(FxHashMap<Atom, Roles>);

impl Default for Operators {
    fn default() -> Operators {
        let mut operators = Operators(FxHashMap::default());
        for (table, origin) in [(STANDARD, Origin::Declared), (EXTENSIONS, Origin::Extension)] {
            for &(priority, specifier, names) in table {
                for name in names.split(' ') {
                    *operators.slot(name.into(), specifier.fixity()) =
                        Some(Operator { priority, specifier, origin });
                }
            }
        }
        operators.set_read_only(true);
        operators
    }
}

impl Operators {
    pub fn declare(
        &mut self,
        OperatorDeclaration { priority, specifier, name }: OperatorDeclaration,
    ) {
        *self.slot(name, specifier.fixity()) =
            (priority > 0).then_some(Operator { priority, specifier, origin: Origin::Declared });
    }

    pub fn get(&self, name: Atom, fixity: Fixity) -> Option<Operator> {
        *self.roles(name).slot(fixity)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Atom, Operator)> {
        self.0.iter().flat_map(|(&name, roles)| roles.iter().map(move |operator| (name, operator)))
    }

    pub(super) fn roles(&self, name: Atom) -> Roles {
        self.0.get(&name).copied().unwrap_or_default()
    }

    /// Adds or removes `not` and `#`, unless the program has declared them itself.
    pub(super) fn set_read_only(&mut self, present: bool) {
        for (priority, name) in READ_ONLY {
            let slot = self.slot(name.into(), Fixity::Prefix);
            if slot.is_none_or(|operator| operator.origin == Origin::ReadOnly) {
                let operator = Operator { priority, specifier: Fy, origin: Origin::ReadOnly };
                *slot = present.then_some(operator);
            }
        }
    }

    fn slot(&mut self, name: Atom, fixity: Fixity) -> &mut Option<Operator> {
        self.0.entry(name).or_default().slot(fixity)
    }
}
