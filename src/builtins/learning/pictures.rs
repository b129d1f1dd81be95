//! Writing a tree or a proof to a picture file, for `draw/2` in `prelude/why.pl`.

use super::models;
use super::theory::replace_file;
use crate::builtins::{Builtin, Session};
use crate::learn::outline::Outline;
use crate::learn::table::model::TableModel;
use crate::term::{Cell, Error, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect("$draw_tree(+Tree, +File)", "", |session, args| {
        let tree = session.heap().expect_bound(args[0])?;
        let is_model = TableModel::is_named_by(session.heap(), tree);
        let model = is_model.then(|| models::model(session, tree)).transpose()?;
        let outline = model.and_then(|it| it.predictor.outline(&it.schema)).ok_or_else(|| {
            Error::type_error("decision_tree", tree).because(
                "draw/2 takes a decision tree, or why(Goal) for a proof; show/1 prints other \
                 models",
            )
        })?;
        draw(session, &outline, args[1])
    })
    .private(),
    Builtin::effect("$draw_proof(+Proof, +File)", "", |session, args| {
        let outline = session.proof_outline(args[0])?;
        draw(session, &outline, args[1])
    })
    .private(),
];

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
