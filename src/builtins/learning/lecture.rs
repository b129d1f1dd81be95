//! Decision trees as the lecture writes them, and the steps that its own code leaves to a library.

use super::loaded::blame_failed_load;
use super::measures::unify_floats;
use crate::builtins::{Builtin, Session};
use crate::learn::experiment::Model;
use crate::learn::host::Host;
use crate::learn::options::{Common, finite};
use crate::learn::run::Run;
use crate::learn::table::data::Table;
use crate::learn::table::examples::{Adherence, Builder, parts};
use crate::learn::table::information::entropy;
use crate::learn::table::loaded;
use crate::learn::table::model::TableModel;
use crate::learn::table::schema::number_term;
use crate::learn::table::symbol::Symbol;
use crate::learn::table::tree::{Node, Settings, best_threshold, choose_attribute, gain, grow};
use crate::term::{Atom, Cell, Error, Heap, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "induce_tree(-Tree)",
        "Grows a tree from the loaded examples by ID3, and asserts it as class_of/2.",
        induce_loaded,
    ),
    Builtin::effect(
        "induce_tree(+Attributes, +Examples, -Tree)",
        "Grows a tree on these attributes from a list of examples, and asserts nothing.\n\
         ?- induce_tree([size], [example(no, [size = 1]), example(yes, [size = 3])], Tree).\n\
         Tree = tree(size, [=<(2):leaf(no), >(2):leaf(yes)]).",
        |session, args| {
            let table = chosen(session, args[0], args[1])?;
            let (_, tree) = induce(session, &table)?;
            Ok(session.heap().unify(args[2], tree))
        },
    ),
    Builtin::effect(
        "choose_attribute(+Attributes, +Examples, -Best)",
        "Best has the largest gain among the attributes that take two or more values in the \
         examples. Fails if there is none, or if the examples have fewer than two classes.",
        |session, args| {
            let (table, heap) = (chosen(session, args[0], args[1])?, session.heap());
            let best = choose_attribute(&table).map(|best| table.schema.name(best).to_term(heap));
            Ok(best.is_some_and(|best| heap.unify(args[2], best)))
        },
    ),
    Builtin::pure(
        "entropy(+Examples, -Bits)",
        "Bits is the entropy of the classes of a list of examples.\n\
         ?- entropy([example(yes, []), example(no, [])], Bits).\n\
         Bits = 1.0.",
        |heap, args| {
            let table = Builder::new(Adherence::Chosen).of_list(heap, args[0])?;
            Ok(unify_floats(heap, &args[1..], &[entropy(&table.counts(0..table.len()))]))
        },
    ),
    Builtin::effect(
        "gain(+Attribute, +Examples, -Bits)",
        "Bits is the information gained by splitting a list of examples on Attribute: at its best \
         threshold, if it is numeric.\n\
         ?- gain(a, [example(yes, [a = x]), example(no, [a = y])], Bits).\n\
         Bits = 1.0.",
        |session, args| {
            let attributes = session.heap().list(&args[..1]);
            let table = chosen(session, attributes, args[1])?;
            Ok(unify_floats(session.heap(), &args[2..], &[gain(&table, 0)]))
        },
    ),
    Builtin::pure("$branches(+Attribute, +Values, +Examples, -Branches)", "", branches).private(),
];

fn induce(session: &mut Session, table: &Table) -> Result<(Node, Cell)> {
    let tree = grow(&Settings::ID3, table, &mut Run::new(session.monitor(), &Common::default()))?;
    let term = tree.to_lecture_term(session.heap(), table);
    Ok((tree, term))
}

fn induce_loaded(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let table = loaded::training(session, None).map_err(|it| blame_failed_load(session, it))?;
    let identifiers = table.identifiers();
    table.note_left_out(session, &identifiers);
    let table = table.without(&identifiers);
    let (tree, term) = induce(session, &table)?;
    let model = TableModel { schema: table.schema.clone(), predictor: Box::new(tree) };
    model.assert(session, term, None)?;
    Ok(session.heap().unify(args[0], term))
}

/// The table of a list of examples, with just these attributes.
fn chosen(session: &mut Session, attributes: Cell, examples: Cell) -> Result<Table> {
    let (declared, heap) = (loaded::declarations(session)?, &session.machine.heap);
    let (mut builder, mut undeclared) = (Builder::new(Adherence::Chosen), Vec::new());
    for name in heap.expect_list(attributes)? {
        let declaration =
            declared.find(heap, heap.expect_bound(name)?).map(|at| declared.attributes[at].clone());
        let is_declared = declaration.is_some();
        let number = builder.declare(Symbol::new(heap, name), declaration);
        undeclared.extend((!is_declared).then_some((number, name)));
    }
    let table = builder.of_list(heap, examples)?;
    match undeclared.into_iter().find(|&(at, _)| table.arity(at) == 0 && table.len() > 0) {
        Some((_, name)) if declared.attributes.len() > 1 => {
            declared.expect_attribute(heap, name).map(|_| table)
        }
        _ => Ok(table),
    }
}

/// `Outcome-Examples` for each value, or for each side of the best threshold.
fn branches(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let (name, mut valued) = (heap.expect_bound(args[0])?, Vec::new());
    for example in heap.expect_list(args[2])? {
        let pair = parts(heap, example)?.1.into_iter().find(|pair| heap.identical(pair[0], name));
        valued.extend(pair.map(|[_, value]| (value, example)));
    }
    let branch = |heap: &mut Heap, outcome: Cell, takes: &dyn Fn(&Heap, Cell) -> bool| {
        let examples: Vec<Cell> =
            valued.iter().filter(|it| takes(heap, it.0)).map(|it| it.1).collect();
        let examples = heap.list(&examples);
        heap.compound(Atom::MINUS, &[outcome, examples])
    };
    let branches = if heap.deref(args[1]) == "numeric".into() {
        let mut builder = Builder::new(Adherence::Chosen);
        builder.declare(Symbol::new(heap, name), None);
        let threshold = best_threshold(&builder.of_list(heap, args[2])?, 0).ok_or_else(|| {
            Error::domain("numeric_attribute", name)
                .because("it takes two different numbers to split on")
        })?;
        heap.list_of([(Atom::AT_MOST, false), (Atom::GREATER, true)], |heap, (order, is_above)| {
            let limit = number_term(heap, threshold);
            let outcome = heap.compound(order, &[limit]);
            branch(heap, outcome, &|heap, value| {
                finite(heap, value).is_some_and(|it| (it > threshold) == is_above)
            })
        })
    } else {
        let values = heap.expect_list(args[1])?;
        heap.list_of(values, |heap, wanted| {
            branch(heap, wanted, &|heap, value| heap.identical(value, wanted))
        })
    };
    Ok(heap.unify(args[3], branches))
}
