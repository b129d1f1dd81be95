//! From one form of text to another, and between text and numbers.

use super::characters::Characters;
use super::{Form, atomic_text, expect_char, expect_code};
use crate::builtins::Builtin;
use crate::syntax::{format_number, parse_number};
use crate::term::{Atom, Cell, Error, ErrorKind, Heap, Result, Tag};

pub const BUILTINS: &[Builtin] = &[
    Builtin::pure(
        "atom_length(+Atom, ?Length)",
        "Atom has Length characters.\n?- atom_length(abc, N).\nN = 3.",
        |heap, args| length(heap, args, Form::Atom),
    )
    .iso(),
    Builtin::pure("string_length(+Text, ?Length)", "Text has Length characters.", |heap, args| {
        length(heap, args, Form::String)
    }),
    Builtin::pure(
        "atom_chars(?Atom, ?Chars)",
        "Chars are the characters of Atom.\n?- atom_chars(abc, L).\nL = [a, b, c].",
        |heap, args| atom_list(heap, args, Form::Chars),
    )
    .iso(),
    Builtin::pure(
        "atom_codes(?Atom, ?Codes)",
        "Codes are the character codes of Atom.\n?- atom_codes(abc, L).\nL = [97, 98, 99].",
        |heap, args| atom_list(heap, args, Form::Codes),
    )
    .iso(),
    Builtin::pure("char_code(?Char, ?Code)", "Code is the Unicode number of Char.", char_code)
        .iso(),
    Builtin::pure(
        "number_chars(?Number, ?Chars)",
        "Chars spell Number. Raises a syntax error if they spell none.",
        |heap, args| number_list(heap, args, Form::Chars),
    )
    .iso(),
    Builtin::pure(
        "number_codes(?Number, ?Codes)",
        "Codes spell Number. Raises a syntax error if they spell none.",
        |heap, args| number_list(heap, args, Form::Codes),
    )
    .iso(),
    Builtin::pure(
        "atom_number(?Atom, ?Number)",
        "Atom spells Number. Fails if it spells none.\n?- atom_number('3.5', N).\nN = 3.5.",
        |heap, args| text_number(heap, args[0], args[1], Form::Atom),
    ),
    Builtin::pure(
        "number_string(?Number, ?String)",
        "String spells Number, with any space around it. Fails if it spells none.",
        |heap, args| text_number(heap, args[1], args[0], Form::String),
    ),
    Builtin::pure(
        "name(?Atomic, ?Codes)",
        "Codes spell Atomic, which is a number if they can spell one.",
        name,
    ),
    Builtin::pure(
        "atom_string(?Atom, ?String)",
        "Atom and String have the same text.",
        |heap, args| convert(heap, args, Form::Atom, Form::String),
    ),
    Builtin::pure(
        "string_to_atom(?String, ?Atom)",
        "String and Atom have the same text.",
        |heap, args| convert(heap, args, Form::String, Form::Atom),
    ),
    Builtin::pure(
        "string_chars(?String, ?Chars)",
        "Chars are the characters of String.",
        |heap, args| convert(heap, args, Form::String, Form::Chars),
    ),
    Builtin::pure(
        "string_codes(?String, ?Codes)",
        "Codes are the character codes of String.",
        |heap, args| convert(heap, args, Form::String, Form::Codes),
    ),
    Builtin::pure(
        "string_to_list(?String, ?Codes)",
        "An older name for string_codes/2.",
        |heap, args| convert(heap, args, Form::String, Form::Codes),
    ),
    Builtin::pure(
        "text_to_string(+Text, -String)",
        "String has the text of an atom, a string, or a list of codes or characters.",
        |heap, args| map(heap, args, Form::String, str::to_owned),
    ),
    Builtin::pure(
        "upcase_atom(+Text, -Upper)",
        "Upper is the atom of Text in capitals.",
        |heap, args| map(heap, args, Form::Atom, str::to_uppercase),
    ),
    Builtin::pure(
        "downcase_atom(+Text, -Lower)",
        "Lower is the atom of Text in small letters.",
        |heap, args| map(heap, args, Form::Atom, str::to_lowercase),
    ),
    Builtin::pure(
        "string_upper(+Text, -Upper)",
        "Upper is the string of Text in capitals.",
        |heap, args| map(heap, args, Form::String, str::to_uppercase),
    ),
    Builtin::pure(
        "string_lower(+Text, -Lower)",
        "Lower is the string of Text in small letters.",
        |heap, args| map(heap, args, Form::String, str::to_lowercase),
    ),
    Builtin::pure(
        "string_code(+Index, +Text, -Code)",
        "Code is at Index in Text, counting from 1.",
        string_code,
    ),
];

fn length(heap: &mut Heap, args: &[Cell], form: Form) -> Result<bool> {
    let length = Characters::of(heap, args[0], form)?.count(heap);
    if !heap.is_var(args[1]) {
        // Outside `iso`, a negative length is merely wrong.
        if heap.iso { _ = heap.expect_count(args[1])? } else { _ = heap.expect_int(args[1])? }
    }
    Ok(heap.unify(args[1], Cell::count(length)))
}

fn atom_list(heap: &mut Heap, args: &[Cell], form: Form) -> Result<bool> {
    let Some(text) = Form::Atom.known(heap, args[0])? else {
        return Form::Atom.unify(heap, args[0], &form.expect(heap, args[1])?);
    };
    if heap.iso {
        form.complete_list_text(heap, args[1])?;
    }
    unify_text(heap, args[1], form, &text)
}

/// Unifies, except that outside `iso` a result that is given is compared as text, in any form.
fn unify_text(heap: &mut Heap, term: Cell, form: Form, text: &str) -> Result<bool> {
    let term = heap.deref(term);
    let is_other_form = match (term.tag(), form) {
        _ if heap.iso => heap.is_string(term),
        (Tag::List, Form::Codes) => heap.deref(heap.args(term)[0]).is(Tag::Atom),
        (Tag::List, Form::Chars) => heap.deref(heap.args(term)[0]).is(Tag::Int),
        _ => !term.is_var(),
    };
    if is_other_form && Form::String.expect(heap, term).is_ok_and(|given| given == text) {
        return Ok(true);
    }
    form.unify(heap, term, text)
}

fn char_code(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    if heap.is_var(args[0]) {
        return Ok(heap.unify(args[0], Atom::from_char(expect_code(heap, args[1])?).into()));
    }
    let character = expect_char(heap, args[0])?;
    if !heap.is_var(args[1]) {
        expect_code(heap, args[1])?;
    }
    Ok(heap.unify(args[1], Cell::int(character as i64)))
}

fn number_list(heap: &mut Heap, args: &[Cell], form: Form) -> Result<bool> {
    if !heap.is_var(args[0]) {
        let number = heap.expect_number(args[0])?;
        if heap.is_var(args[1]) || !heap.is_ground(args[1]) {
            form.complete_list_text(heap, args[1])?;
            return form.unify(heap, args[1], &format_number(&number));
        }
    }
    let number = parse_number(&form.expect(heap, args[1])?, heap.iso);
    let number = heap.number(&number.ok_or_else(|| ErrorKind::Syntax("illegal_number".into()))?);
    Ok(heap.unify(args[0], number))
}

/// The number that `text` spells, with nothing before it.
fn exact_number(heap: &mut Heap, text: &str) -> Option<Cell> {
    let is_bare = text.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+');
    parse_number(text, false).filter(|_| is_bare).map(|number| heap.number(&number))
}

fn text_number(heap: &mut Heap, text: Cell, number: Cell, form: Form) -> Result<bool> {
    if heap.is_var(text) {
        return form.unify(heap, text, &format_number(&heap.expect_number(number)?));
    }
    if form == Form::Atom && heap.as_number(text).is_some() {
        return Err(Error::type_error("atom", text));
    }
    let text = Form::String.expect(heap, text)?;
    let text = if form == Form::String { text.trim() } else { &text };
    Ok(exact_number(heap, text).is_some_and(|found| heap.unify(number, found)))
}

fn name(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    if !heap.is_var(args[0]) {
        let text =
            atomic_text(heap, args[0]).ok_or_else(|| Error::type_error("atomic", args[0]))?;
        return unify_text(heap, args[1], Form::Codes, &text);
    }
    let text = Form::Codes.expect(heap, args[1])?;
    match exact_number(heap, &text) {
        Some(number) => Ok(heap.unify(args[0], number)),
        None => Form::Atom.unify(heap, args[0], &text),
    }
}

fn convert(heap: &mut Heap, args: &[Cell], first: Form, second: Form) -> Result<bool> {
    match Form::String.known(heap, args[0])? {
        Some(text) => unify_text(heap, args[1], second, &text),
        None => first.unify(heap, args[0], &Form::String.expect(heap, args[1])?),
    }
}

fn map(heap: &mut Heap, args: &[Cell], form: Form, change: fn(&str) -> String) -> Result<bool> {
    unify_text(heap, args[1], form, &change(&Form::String.expect(heap, args[0])?))
}

fn string_code(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let (index, text) = (heap.expect_count(args[0])?, Characters::of(heap, args[1], Form::String)?);
    let found = (1..=text.count(heap)).contains(&index).then(|| text.at(heap, index - 1));
    Ok(found.is_some_and(|c| heap.unify(args[2], Cell::int(c as i64))))
}
