//! Indexes that narrow a case base to the cases worth comparing. They are learned from it, with
//! the solutions as classes.

use super::{Case, Features};
use crate::learn::run::Run;
use crate::learn::table::condition::cover_all;
use crate::learn::table::data::Table;
use crate::learn::table::examples::{Adherence, Builder};
use crate::learn::table::rules::{ConceptTree, RuleList};
use crate::learn::table::tree::{Node, Settings, grow};
use crate::term::{Heap, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Indexing {
    Tree,
    Concepts,
}

pub struct Index {
    table: Table,
    structure: Structure,
}

enum Structure {
    Tree(Node),
    Concepts(RuleList),
}

impl Index {
    pub fn new(heap: &Heap, cases: &[Case], indexing: Indexing, run: &mut Run) -> Result<Index> {
        let mut builder = Builder::new(Adherence::Open);
        for case in cases {
            builder.add_parts(heap, case.description, case.solution, &case.features.0)?;
        }
        let table = builder.finish();
        let structure = match indexing {
            Indexing::Tree => Structure::Tree(grow(&Settings::ID3, &table, run)?),
            Indexing::Concepts => Structure::Concepts(ConceptTree::default().fit(&table, run)?),
        };
        Ok(Index { table, structure })
    }

    /// The cases at the last node with cases that the problem reaches, or those under the concepts
    /// that cover it. If that leaves none, they all count.
    pub fn candidates(&self, heap: &Heap, problem: &Features) -> Vec<usize> {
        let (table, object) = (&self.table, self.table.schema.encode_pairs(heap, &problem.0));
        let mut rows = table.all_rows();
        match &self.structure {
            Structure::Tree(root) => {
                let mut node = root;
                while let Some((condition, child)) =
                    node.branches().find(|(it, _)| it.holds(&object))
                {
                    let narrower = &rows & &condition.cover(table);
                    if narrower.is_clear() {
                        break;
                    }
                    (node, rows) = (child, narrower);
                }
            }
            Structure::Concepts(list) => {
                let covers = list
                    .rules
                    .iter()
                    .filter(|it| it.matches(&object))
                    .map(|it| cover_all(&it.conditions, table));
                rows = covers.reduce(|a, b| &a | &b).unwrap_or(rows);
            }
        }
        rows.ones().collect()
    }
}
