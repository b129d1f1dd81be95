//! Pictures of trees, proofs and reports: in files, for `draw/2` in `prelude/why.pl`, and as
//! figures.

use super::models;
use crate::builtins::{Builtin, Figure, Session, TreeNode};
use crate::learn::evaluation::{plot, report_csv, report_tables};
use crate::learn::outline::Outline;
use crate::learn::relational::LogicalTree;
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

/// A figure's picture of more nodes would be too large to look at.
const MOST_NODES: usize = 2500;

impl Session {
    /// A tree or a report as pictures and tables. Any other term has no figure.
    pub fn figure(&mut self, thing: Cell) -> Option<Figure> {
        let thing = self.heap().deref(thing);
        if TableModel::is_named_by(self.heap(), thing) {
            let model = models::model(self, thing).ok()?;
            return outline_figure(&model.predictor.outline(&model.schema)?);
        }
        let heap = self.heap();
        if LogicalTree::is_named_by(heap, thing) {
            return outline_figure(&LogicalTree::from_term(heap, thing).ok()?.outline());
        }
        heap.require_acyclic(thing).ok()?;
        let (report, roc) = (report_tables(heap, thing)?, heap.compound("roc", &[thing]));
        Some(Figure {
            pictures: [thing, roc].into_iter().filter_map(|it| plot(heap, it)).collect(),
            tables: report.tables,
            remark: report.remark,
            csv: report_csv(heap, thing),
            ..Figure::default()
        })
    }
}

pub fn outline_figure(outline: &Outline) -> Option<Figure> {
    let is_worth_drawing = (2..=MOST_NODES).contains(&outline.nodes.len());
    let nodes = outline.nodes.iter().map(|node| TreeNode {
        parent: node.parent,
        edge: node.edge.clone(),
        text: node.text.clone(),
        detail: node.detail.trim_start().into(),
        fill: node.fill(),
    });
    is_worth_drawing.then(|| Figure {
        pictures: vec![outline.to_svg()],
        nodes: nodes.collect(),
        ..Figure::default()
    })
}

fn draw_thing(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (thing, file) = (session.heap().expect_bound(args[0])?, args[1]);
    session.heap().require_acyclic(thing)?;
    let undrawable = |found: Cell| {
        let cause = "draw/2 takes a tree, a report, roc(Report), confusion(Report), or why(Goal) \
                     for a proof; show/1 prints other models. Only a report on a few classes has \
                     curves and a matrix";
        Error::type_error("decision_tree", found).because(cause)
    };
    if TableModel::is_named_by(session.heap(), thing) {
        let model = models::model(session, thing)?;
        let outline = model.predictor.outline(&model.schema);
        let outline = outline.ok_or_else(|| undrawable(models::kind(session.heap(), thing)))?;
        return draw(session, &outline, file);
    }
    let heap = session.heap();
    if LogicalTree::is_named_by(heap, thing) {
        let outline = LogicalTree::from_term(heap, thing)?.outline();
        return draw(session, &outline, file);
    }
    let svg = plot(heap, thing).ok_or_else(|| undrawable(thing))?;
    if !heap.expect_path(file)?.extension().is_some_and(|it| it.eq_ignore_ascii_case("svg")) {
        return Err(Error::domain("picture_file", file).because("a plot's name must end in .svg"));
    }
    session.replace_file(file, svg).map(|()| true)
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
    session.replace_file(file, &text).map(|()| true)
}
