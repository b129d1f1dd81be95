//! Writing a tree, a proof or a report to a picture file, for `draw/2` in `prelude/why.pl`.

use super::models;
use super::theory::replace_file;
use crate::builtins::{Builtin, Session};
use crate::learn::evaluation::plot;
use crate::learn::outline::Outline;
use crate::learn::table::model::TableModel;
use crate::term::{Cell, Error, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect("$draw_tree(+Thing, +File)", "", draw_thing).private(),
    Builtin::effect("$draw_proof(+Proof, +File)", "", |session, args| {
        let outline = session.proof_outline(args[0])?;
        draw(session, &outline, args[1])
    })
    .private(),
];

fn draw_thing(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (thing, file) = (session.heap().expect_bound(args[0])?, args[1]);
    session.heap().require_acyclic(thing)?;
    let undrawable = || {
        let cause = "draw/2 takes a tree, a report, roc(Report), confusion(Report), or why(Goal) \
                     for a proof; show/1 prints other models. Only a report on a few classes has \
                     curves and a matrix";
        Error::type_error("decision_tree", thing).because(cause)
    };
    if TableModel::is_named_by(session.heap(), thing) {
        let model = models::model(session, thing)?;
        return draw(
            session,
            &model.predictor.outline(&model.schema).ok_or_else(undrawable)?,
            file,
        );
    }
    let heap = session.heap();
    let svg = plot(heap, thing).ok_or_else(undrawable)?;
    if !heap.expect_path(file)?.extension().is_some_and(|it| it.eq_ignore_ascii_case("svg")) {
        return Err(Error::domain("picture_file", file).because("a plot's name must end in .svg"));
    }
    replace_file(heap, file, svg).map(|()| true)
}

fn draw(session: &mut Session, outline: &Outline, file: Cell) -> Result<bool> {
    let path = session.heap().expect_path(file)?;
    let text = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("svg") => outline.to_svg(),
        Some("dot" | "gv") => outline.to_dot(),
        _ => {
            let cause = "its name must end in .svg, or in .dot or .gv for Graphviz";
            return Err(Error::domain("picture_file", file).because(cause));
        }
    };
    replace_file(session.heap(), file, &text).map(|()| true)
}
