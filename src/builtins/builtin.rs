//! The declaration of a native predicate: its name, its help and its code, in one place.

use super::Session;
use crate::program::{Control, Native, Retry};
use crate::term::{Cell, Functor, Heap, Result};

pub type EffectFn = fn(&mut Session, &[Cell]) -> Result<bool>;

#[derive(Clone, Copy)]
pub enum Implementation {
    Native(Native),
    Effect(EffectFn),
}

pub struct Builtin {
    /// The name and the modes of the arguments, as in `atom_length(+Atom, -Length)`.
    pub template: &'static str,
    /// What it does. A line that starts with `?- ` is an example, and its answer follows.
    pub help: &'static str,
    pub implementation: Implementation,
    pub is_protected: bool,
    pub is_private: bool,
    pub is_transparent: bool,
}

impl Builtin {
    const fn new(
        template: &'static str,
        help: &'static str,
        implementation: Implementation,
    ) -> Builtin {
        Builtin {
            template,
            help,
            implementation,
            is_protected: false,
            is_private: false,
            is_transparent: false,
        }
    }

    /// A predicate with at most one answer that needs only the heap. It runs on any thread.
    pub const fn pure(
        template: &'static str,
        help: &'static str,
        run: fn(&mut Heap, &[Cell]) -> Result<bool>,
    ) -> Builtin {
        Builtin::new(template, help, Implementation::Native(Native::Pure(run)))
    }

    /// The same, with more answers on backtracking.
    pub const fn search(
        template: &'static str,
        help: &'static str,
        run: fn(&mut Heap, &[Cell], &mut Retry) -> Result<bool>,
    ) -> Builtin {
        Builtin::new(template, help, Implementation::Native(Native::Nondeterministic(run)))
    }

    /// A predicate that needs the program, the streams or the flags.
    pub const fn effect(template: &'static str, help: &'static str, run: EffectFn) -> Builtin {
        Builtin::new(template, help, Implementation::Effect(run))
    }

    /// A predicate that the machine runs itself.
    pub const fn control(template: &'static str, help: &'static str, control: Control) -> Builtin {
        Builtin::new(template, help, Implementation::Native(Native::Control(control)))
    }

    /// Protects it from redefinition, as the standard's predicates are.
    pub const fn iso(self) -> Builtin {
        Builtin { is_protected: true, ..self }
    }

    /// Lets an effect ask `Session::caller` for the module that called it.
    pub const fn transparent(self) -> Builtin {
        Builtin { is_transparent: true, ..self }
    }

    /// Lets only the library's own clauses call it.
    pub const fn private(self) -> Builtin {
        Builtin { is_private: true, ..self }
    }
}

/// A bit for each argument that a template marks with a colon.
pub fn template_meta_arguments(template: &str) -> u32 {
    let args = template.split_once('(').map_or("", |(_, args)| args).split(", ").zip(0..u32::BITS);
    args.filter(|(arg, _)| arg.starts_with(':')).map(|(_, place)| 1 << place).sum()
}

/// The name and arity in a template. That of a grammar rule ends in `//`.
pub fn template_functor(template: &str) -> Functor {
    if let Some(Functor { name, arity }) = template.strip_suffix("//").map(template_functor) {
        return Functor::new(name, arity + 2);
    }
    let Some((name, args)) = template.split_once('(') else {
        return Functor::named(template.trim_end_matches('.').trim_matches('\''), 0);
    };
    let mut depth = 0;
    let mut arity = 1;
    for byte in args.bytes() {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth -= 1,
            b',' if depth == 0 => arity += 1,
            _ => {}
        }
    }
    Functor::named(name.trim_matches('\''), arity)
}
