//! Joining a list of texts into one, and splitting one into a list.

use super::{Form, atomic_text};
use crate::builtins::Builtin;
use crate::term::{Cell, Error, Heap, Result, Text};

pub const BUILTINS: &[Builtin] = &[
    Builtin::pure(
        "atomic_list_concat(+Parts, -Atom)",
        "Atom is all the atoms, numbers and strings of Parts, joined.",
        |heap, args| join(heap, args[0], "", args[1]),
    ),
    Builtin::pure(
        "atomic_list_concat(?Parts, +Separator, ?Atom)",
        "Atom is Parts with Separator between them. If Parts is not known, splits Atom.\n\
         ?- atomic_list_concat(L, '-', 'a-b').\nL = [a, b].",
        join_or_split,
    ),
    Builtin::pure(
        "split_string(+Text, +Separators, +Padding, -Parts)",
        "Splits Text at each of the characters of Separators, and strips those of Padding from \
         the ends of each part.\n\
         ?- split_string(\"a, b\", \",\", \" \", L).\nL = [\"a\", \"b\"].",
        split_string,
    ),
];

fn part_text(heap: &Heap, part: Cell) -> Result<Text> {
    atomic_text(heap, part).ok_or_else(|| heap.mismatch("atomic", part))
}

fn join(heap: &mut Heap, parts: Cell, separator: &str, whole: Cell) -> Result<bool> {
    let mut text = String::new();
    for (index, part) in heap.expect_list(parts)?.into_iter().enumerate() {
        text += if index > 0 { separator } else { "" };
        text += &part_text(heap, part)?;
        heap.reserve(text.len() / size_of::<Cell>())?;
    }
    match atomic_text(heap, whole) {
        Some(given) => Ok(given == text),
        None => Form::Atom.unify(heap, whole, &text),
    }
}

fn join_or_split(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let separator = part_text(heap, args[1])?;
    if heap.is_ground(args[0]) {
        return join(heap, args[0], &separator, args[2]);
    }
    let whole = part_text(heap, args[2])?;
    if separator.is_empty() {
        return Err(Error::domain("non_empty_atom", args[1]));
    }
    unify_parts(heap, args[0], Form::Atom, whole.split(&*separator))
}

fn split_string(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let [text, separators, padding] = [0, 1, 2].map(|index| Form::String.expect(heap, args[index]));
    let (text, separators, padding) = (text?, separators?, padding?);
    let is_padding = |c| padding.contains(c);
    let mut rest = Some(text.trim_matches(is_padding));
    let parts = std::iter::from_fn(|| {
        let starts_with_separator = rest?.starts_with(|c| separators.contains(c));
        let text = if starts_with_separator { rest? } else { rest?.trim_start_matches(is_padding) };
        let (part, after) =
            text.split_at(text.find(|c| separators.contains(c)).unwrap_or(text.len()));
        // A separator that is also padding takes all the padding after it.
        rest = after.chars().next().map(|separator| match is_padding(separator) {
            true => after.trim_start_matches(is_padding),
            false => &after[separator.len_utf8()..],
        });
        Some(part.trim_end_matches(is_padding))
    });
    unify_parts(heap, args[3], Form::String, parts)
}

fn unify_parts<'a>(
    heap: &mut Heap,
    list: Cell,
    form: Form,
    parts: impl Iterator<Item = &'a str>,
) -> Result<bool> {
    let mut cells = Vec::new();
    for part in parts {
        cells.push(form.build(heap, part)?);
        heap.reserve(2 * cells.len())?;
    }
    let parts = heap.list(&cells);
    Ok(heap.unify(list, parts))
}
