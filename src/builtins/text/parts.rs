//! The parts of a text, found by backtracking.

use super::characters::Characters;
use super::{Form, known_count};
use crate::builtins::Builtin;
use crate::program::Retry;
use crate::term::{Cell, Error, Heap, Result};

/// A longer part of a string is copied in words, and not by characters.
const SHORT: usize = 16;

pub const BUILTINS: &[Builtin] = &[
    Builtin::search(
        "atom_concat(?Front, ?Back, ?Atom)",
        "Atom is Front followed by Back. Given only Atom, gives every way to split it.\n\
         ?- atom_concat(horn, beam, A).\nA = hornbeam.",
        |heap, args, retry| concat(heap, args, retry, Form::Atom),
    )
    .iso(),
    Builtin::search(
        "string_concat(?Front, ?Back, ?String)",
        "As atom_concat/3, but makes strings.",
        |heap, args, retry| concat(heap, args, retry, Form::String),
    ),
    Builtin::search(
        "sub_atom(+Atom, ?Before, ?Length, ?After, ?Part)",
        "Part is in Atom, with Before characters before it and After after it.\n\
         ?- sub_atom(hornbeam, 0, 4, _, Part).\nPart = horn.",
        |heap, args, retry| sub_text(heap, args, retry, Form::Atom),
    )
    .iso(),
    Builtin::search(
        "sub_string(+Text, ?Before, ?Length, ?After, ?Part)",
        "As sub_atom/5, but makes strings.",
        |heap, args, retry| sub_text(heap, args, retry, Form::String),
    ),
];

fn concat(heap: &mut Heap, args: &[Cell], retry: &mut Retry, form: Form) -> Result<bool> {
    if heap.is_var(args[2]) && (heap.is_var(args[0]) || heap.is_var(args[1])) {
        return Err(Error::instantiation());
    }
    let (front, back) = (form.known(heap, args[0])?, form.known(heap, args[1])?);
    match (front, back, form.known(heap, args[2])?) {
        (Some(front), Some(back), Some(whole)) => Ok(front + &back == whole),
        (Some(front), Some(back), None) => form.unify(heap, args[2], &(front + &back)),
        (Some(front), None, Some(whole)) => {
            whole.strip_prefix(&*front).map_or(Ok(false), |back| form.unify(heap, args[1], back))
        }
        (None, Some(back), Some(whole)) => {
            whole.strip_suffix(&*back).map_or(Ok(false), |front| form.unify(heap, args[0], front))
        }
        (.., whole) => {
            let whole = whole.unwrap_or_default();
            let (front, back) = whole.split_at(retry.state().map_or(0, |[at, _]| at as usize));
            if let Some(next) = back.chars().next() {
                retry.again([(front.len() + next.len_utf8()) as u64, 0]);
            }
            Ok(form.unify(heap, args[0], front)? && form.unify(heap, args[1], back)?)
        }
    }
}

fn sub_text(heap: &mut Heap, args: &[Cell], retry: &mut Retry, form: Form) -> Result<bool> {
    let (whole, part) = (Characters::of(heap, args[0], form)?, form.known(heap, args[4])?);
    let (before, length, after) =
        (known_count(heap, args[1])?, known_count(heap, args[2])?, known_count(heap, args[3])?);
    let length = part.as_ref().map(|part| part.chars().count()).or(length);
    let size = whole.count(heap);
    let Some(slack) = [before, length, after]
        .iter()
        .flatten()
        .try_fold(size, |left, &used| left.checked_sub(used))
    else {
        return Ok(false);
    };
    let (first, last) = match (before, length, after) {
        (Some(before), ..) => (before, before),
        (None, Some(_), Some(_)) => (slack, slack),
        _ => (0, slack),
    };
    // The first match that is not before a start and a length.
    let find = |(from, shortest): (usize, usize)| {
        if let (Some(part), Some(length)) = (&part, length) {
            let from = from + usize::from(shortest > length);
            return whole.find(heap, part, from..last + 1).map(|start| (start, length));
        }
        (from..last + 1).find_map(|start| {
            let least = if start == from { shortest } else { 0 };
            let count = length.or(after.map(|after| size - start - after)).unwrap_or(least);
            (count >= least && start + count <= size).then_some((start, count))
        })
    };
    let from = retry.state().map_or((first, 0), |[start, count]| (start as usize, count as usize));
    let Some((start, count)) = find(from) else { return Ok(false) };
    if let Some((start, count)) = find((start, count + 1)) {
        retry.again([start as u64, count as u64]);
    }
    let measures = [start, count, size - start - count];
    if !args[1..4].iter().zip(measures).all(|(&arg, measure)| heap.unify(arg, Cell::count(measure)))
    {
        return Ok(false);
    }
    let built = match whole {
        _ if part.is_some() => return Ok(true),
        Characters::String(string)
            if form == Form::String
                && count > SHORT
                && let Some(part) = heap.substring(string, start..start + count) =>
        {
            part
        }
        _ => form.build(heap, &whole.slice(heap, start..start + count))?,
    };
    Ok(heap.unify(args[4], built))
}
