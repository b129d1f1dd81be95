//! Classes of characters.

use super::{atomic_text, expect_code};
use crate::builtins::Builtin;
use crate::program::Retry;
use crate::syntax::is_symbol_char;
use crate::term::{Atom, Cell, Error, Functor, Heap, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::search(
        "char_type(?Char, ?Type)",
        "Char is of Type: alnum, alpha, ascii, cntrl, csym, csymf, digit, digit(Weight), \
         end_of_line, graph, lower, lower(Upper), newline, paren, period, print, prolog_symbol, \
         punct, quote, space, to_lower(Original), to_upper(Original), upper, upper(Lower), white \
         or xdigit(Weight).\n\
         ?- char_type('7', digit(W)).\nW = 7.",
        |heap, args, retry| classify(heap, args, retry, |c| Atom::from_char(c).into()),
    ),
    Builtin::search(
        "code_type(?Code, ?Type)",
        "As char_type/2, but gives codes.",
        |heap, args, retry| classify(heap, args, retry, |c| Cell::int(c as i64)),
    ),
];

#[derive(Clone, Copy)]
enum Class {
    Test(fn(char) -> bool),
    Weight(u32),
    Related(fn(char) -> Option<char>),
    /// How the character is made from the detail, and the detail from the character.
    Case(fn(char) -> char, fn(char) -> char),
}

use Class::{Case, Related, Test, Weight};

fn lower(c: char) -> char {
    c.to_lowercase().next().unwrap_or(c)
}

fn upper(c: char) -> char {
    c.to_uppercase().next().unwrap_or(c)
}

const CLASSES: &[(&str, Class)] = &[
    ("alnum", Test(char::is_alphanumeric)),
    ("alpha", Test(|c| c.is_alphabetic() || c == '_')),
    ("csym", Test(|c| c.is_alphanumeric() || c == '_')),
    ("csymf", Test(|c| c.is_alphabetic() || c == '_')),
    ("prolog_symbol", Test(is_symbol_char)),
    ("ascii", Test(|c| c.is_ascii())),
    ("white", Test(|c| c == ' ' || c == '\t')),
    ("cntrl", Test(char::is_control)),
    ("digit", Test(|c| c.is_ascii_digit())),
    ("space", Test(char::is_whitespace)),
    ("print", Test(|c| !c.is_control())),
    ("graph", Test(|c| !c.is_control() && !c.is_whitespace())),
    ("lower", Test(char::is_lowercase)),
    ("upper", Test(char::is_uppercase)),
    ("punct", Test(|c| c.is_ascii_punctuation())),
    ("end_of_line", Test(|c| c == '\n' || c == '\r')),
    ("newline", Test(|c| c == '\n')),
    ("period", Test(|c| ".?!".contains(c))),
    ("quote", Test(|c| "'\"`".contains(c))),
    ("paren", Test(|c| "()[]{}".contains(c))),
    ("digit", Weight(10)),
    ("xdigit", Weight(16)),
    ("lower", Related(|c| c.is_lowercase().then(|| upper(c)))),
    ("upper", Related(|c| c.is_uppercase().then(|| lower(c)))),
    ("to_lower", Case(lower, upper)),
    ("to_upper", Case(upper, lower)),
];

/// A character in any form, or `None` for a variable.
fn known_char(heap: &Heap, term: Cell) -> Result<Option<char>> {
    match heap.deref(term) {
        term if term.is_var() => Ok(None),
        term if term.as_int().is_some() => expect_code(heap, term).map(Some),
        term => {
            let character = atomic_text(heap, term).and_then(|text| text.parse().ok());
            character.map(Some).ok_or_else(|| Error::type_error("character", term))
        }
    }
}

fn classify(
    heap: &mut Heap,
    args: &[Cell],
    retry: &mut Retry,
    form: fn(char) -> Cell,
) -> Result<bool> {
    let functor_of =
        |(name, class): (&str, Class)| Functor::named(name, usize::from(!matches!(class, Test(_))));
    if heap.deref(args[0]) == Cell::int(-1) {
        return Ok(heap.unify(args[1], Atom::END_OF_FILE.into()));
    }
    let known = known_char(heap, args[0])?;
    let classes = match heap.functor(args[1]) {
        _ if heap.is_var(args[1]) => 0..CLASSES.len(),
        Some(Functor { name: Atom::END_OF_FILE, arity: 0 }) => return Ok(false),
        functor => {
            let name = functor.map(|functor| functor.name.text()).unwrap_or_default();
            let index = CLASSES
                .iter()
                .position(|&class| class.0 == name && Some(functor_of(class)) == functor);
            index
                .map(|index| index..index + 1)
                .ok_or_else(|| Error::domain("char_type", args[1]))?
        }
    };
    let wanted = heap.args(args[1]).first().copied().filter(|&detail| !heap.is_var(detail));
    let wanted = match (wanted, CLASSES[classes.start].1) {
        (Some(detail), Case(change, _)) => {
            let changed = known_char(heap, detail)?.map(change);
            return Ok(changed.is_some_and(|c| {
                known.map_or_else(|| heap.unify(args[0], form(c)), |known| known == c)
            }));
        }
        (Some(detail), Related(_)) => known_char(heap, detail)?.map(form),
        (detail, _) => detail.map(|detail| heap.deref(detail)),
    };
    let start = retry.state().unwrap_or([known.unwrap_or('\0') as u64, 0]);
    let characters =
        (start[0] as u32..=known.unwrap_or(char::MAX) as u32).filter_map(char::from_u32);
    let candidates = characters.flat_map(|c| classes.clone().map(move |index| (c, index)));
    let mut answers = candidates
        .filter(|&(c, index)| [c as u64, index as u64] >= start)
        .filter_map(|(c, index)| {
            let detail = match CLASSES[index].1 {
                Test(test) => test(c).then_some(None)?,
                Weight(radix) => Some(Cell::int(c.to_digit(radix)?.into())),
                Case(_, change) => Some(form(change(c))),
                Related(related) => Some(form(related(c)?)),
            };
            (wanted.is_none() || wanted == detail).then_some((c, index, detail))
        });
    let Some((c, index, detail)) = answers.next() else { return Ok(false) };
    // A detail that was given picks out one character.
    if wanted.is_none()
        && let Some((c, index, _)) = answers.next()
    {
        retry.again([c as u64, index as u64]);
    }
    let class = heap.compound(CLASSES[index].0, detail.as_slice());
    Ok((known.is_some() || heap.unify(args[0], form(c)))
        && (wanted.is_some() || heap.unify(args[1], class)))
}
