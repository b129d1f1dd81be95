use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::term::{Cell, Heap};

/// Chosen to meet each other awkwardly. The first is the list constructor.
const NAMES: &[&str] = &[
    ".", "a", "A b", "", "[]", "{}", ",", "|", ";", "!", "-", "+", "*", "^", "=", "\\+", ":-",
    "mod", "dynamic", "not", "#", "/*", "it's", "\\", "\n", "é", "pre", "post", "$",
];

/// Builds the term that `choices` spell.
fn build(heap: &mut Heap, variable: Cell, choices: &mut impl Iterator<Item = (u8, usize)>) -> Cell {
    let (kind, index) = choices.next().unwrap_or((0, 1));
    match kind {
        0 | 1 => NAMES[index].into(),
        2 => Cell::int(index as i64 % 3 - 1),
        3 => heap.float((index as f64 - 9.0) * 10f64.powi(index as i32 * 2 - 20)),
        4 => variable,
        _ => {
            let arity = if kind < 8 { 1 } else { 2 };
            let args: Vec<Cell> = (0..arity).map(|_| build(heap, variable, choices)).collect();
            heap.compound(NAMES[index], &args)
        }
    }
}

fn heap(iso: bool) -> Heap {
    let mut heap = Heap::default();
    heap.iso = iso;
    heap
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 20_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn quoted_text_reads_back(
        choices in prop::collection::vec((0..12u8, 0..NAMES.len()), 1..12),
        iso: bool,
    ) {
        let (mut heap, mut syntax) = (heap(iso), Syntax::default());
        syntax.set_iso(iso);
        for (priority, specifier, name) in [(500, Specifier::Fy, "pre"), (200, Specifier::Yf, "post")] {
            let name = name.into();
            syntax.operators.declare(super::OperatorDeclaration { priority, specifier, name });
        }
        let variable = heap.new_var();
        let term = build(&mut heap, variable, &mut choices.into_iter());
        let text = write_term(&heap, &syntax, term, &WriteOptions::quoted()).unwrap();
        let read = parse_term(&mut heap, &syntax, &format!("{text} ."));
        let is_same = read.as_ref().is_ok_and(|read| heap.is_variant(term, read.term));
        prop_assert!(is_same, "{text}: {read:?}");
    }

    #[test]
    fn wrapping_changes_only_the_layout(
        choices in prop::collection::vec((2..12u8, 0..NAMES.len()), 1..40),
        width in 0..40usize,
    ) {
        let (mut heap, syntax) = (Heap::default(), Syntax::default());
        let variable = heap.new_var();
        let term = build(&mut heap, variable, &mut choices.into_iter());
        let options = WriteOptions { spacing: true, ..WriteOptions::quoted() };
        let text = wrap(&write_term(&heap, &syntax, term, &options).unwrap(), width);
        let read = parse_term(&mut heap, &syntax, &format!("{text} ."));
        let is_same = read.as_ref().is_ok_and(|read| heap.is_variant(term, read.term));
        prop_assert!(is_same, "{text}: {read:?}");
    }

    #[test]
    fn any_text_is_read_or_refused(
        bytes in prop::collection::vec(
            prop_oneof![any::<u8>(), prop::sample::select(&b"()[]{},|.. \n'\"\\0x-:%/*aX"[..])],
            0..30,
        ),
        iso: bool,
    ) {
        let (text, syntax) = (String::from_utf8_lossy(&bytes), Syntax::default());
        let (mut heap, mut reader) = (heap(iso), Reader::new(&text));
        let mut offset = 0;
        while let Some(read) = reader.read(&mut heap, &syntax) {
            let span = read.map_or_else(|error| error.span, |read| read.span);
            prop_assert!(text.get(span).is_some() && reader.offset() > offset);
            offset = reader.offset();
        }
    }
}

/// Each error in `text`, with what it points at and its mend, and each clause that is still read.
fn diagnoses(text: &str) -> String {
    let (mut heap, syntax, mut reader) = (Heap::default(), Syntax::default(), Reader::new(text));
    let mut report = format!("{text:?}\n");
    while let Some(read) = reader.read_clause(&mut heap, &syntax) {
        report += &match read {
            Ok(read) => format!("  read {}\n", &text[read.span]),
            Err(SyntaxError { message, span, help, .. }) => {
                format!("  at {:?}: {message}\n  help: {}\n", &text[span], help.unwrap_or_default())
            }
        };
    }
    report
}

#[test]
fn errors_name_the_cause_and_the_mend() {
    let mistakes = [
        "p(X) :q(X), r(X).",
        "p(X) :not ( q(X)), !.",
        "p(X) :- % the first\nof the two cases.\nq(X).\nok.",
        "p(X) :- q(X), % no other\nexample\nX \\== a.",
        "p([a, …]).",
        "p(‘a’).",
        "p(X) :- X is 3 – 1.",
        "p(a)\np(b).",
        "p :- q\n    r.",
        "p :- q.\n    r, s.",
        "p (a).",
        "p([a, b).\nok.",
        "p(a.\nok.",
        "p('a).\nok.\nq('b').",
        "p. /* note",
        "p :- a = b = c.",
        "p(wait = >60).",
        "p(>60).",
        "p(X) :- X <= 1.",
        "p(caf\u{fffd}). % \u{fffd}\nok.",
        "p(\0).",
        "p(a)",
    ];
    insta::assert_snapshot!(mistakes.map(diagnoses).concat());
}
