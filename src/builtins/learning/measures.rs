//! Measures that need no learner: generality, precision and recall, and agreement.

use crate::builtins::Builtin;
use crate::learn::agreement::{agreement, precision_recall};
use crate::learn::table::rules::is_more_general;
use crate::term::{Cell, Heap};

pub const BUILTINS: &[Builtin] = &[
    Builtin::pure(
        "more_general(+H1, +H2)",
        "The hypothesis H1 covers all that H2 does. Both are lists of conditions, or lists with a \
         value, a list of values or ? for each attribute.\n\
         ?- more_general([sky = sunny], [sky = sunny, wind = strong]).\n\
         true.",
        |heap, args| is_more_general(heap, args[0], args[1]),
    ),
    Builtin::pure(
        "precision_recall(+System, +Oracle, -Precision, -Recall, -F)",
        "Compares two lists of Instance-Class. An instance may have several classes.\n\
         ?- precision_recall([1-a, 2-b], [1-a], P, R, _).\n\
         P = 0.5,\n\
         R = 1.0.",
        |heap, args| {
            let figures = precision_recall(heap, args[0], args[1])?;
            Ok(unify_floats(heap, &args[2..], &figures))
        },
    ),
    Builtin::pure(
        "agreement(+Labelings, -Observed, -Kappa)",
        "Labelings has one list of labels for each annotator. Kappa is Cohen's for two, and \
         Fleiss's for more.\n\
         ?- agreement([[a, a, b, b], [a, b, b, b]], Observed, Kappa).\n\
         Observed = 0.75,\n\
         Kappa = 0.5.",
        |heap, args| {
            let figures = agreement(heap, args[0])?;
            Ok(unify_floats(heap, &args[1..], &figures))
        },
    ),
];

pub fn unify_floats(heap: &mut Heap, terms: &[Cell], numbers: &[f64]) -> bool {
    terms.iter().zip(numbers).all(|(&term, &number)| {
        let number = heap.float(number);
        heap.unify(term, number)
    })
}
