//! Plain Prolog that answers as a tree does where an object lacks a value that is tested.

use super::{Node, Test};
use crate::learn::goal::template;
use crate::learn::table::clauses::{helper, keyed_clause, with_helpers};
use crate::learn::table::schema::Schema;
use crate::term::{Atom, Cell, Heap};

/// There are no votes for an object that reaches a leaf whole, since that leaf's clause answers.
const CLASS_OF: &str = "
    findall(Vote, $vote(1, Object, whole, Vote), Votes),
    Votes \\== [],
    findall(Sum-C, (member(C, Classes), findall(W, member(C-W, Votes), Ws), sum_list(Ws, Sum)), Sums),
    once((member(Most-Best, Sums), \\+ (member(Other-_, Sums), Other > Most + 1.0e-9))),
    Class = Best";

const VOTE: &str = "
    $vote(Node, Object, Weight, Vote) :-
        (   $branch(Node, Object, Child)
        ->  $vote(Child, Object, Weight, Vote)
        ;   $share(Node, Part, Share),
            (   Part = class(Class)
            ->  Weight \\== whole, Divided is Weight * Share, Vote = Class-Divided
            ;   ( Weight == whole -> Divided = Share ; Divided is Weight * Share ),
                $vote(Part, Object, Divided, Vote)
            )
        )";

impl Node {
    /// Whether some test has no branch for a missing value.
    pub(super) fn needs_values(&self) -> bool {
        matches!(self.test, Some(Test::Values(..) | Test::Threshold(..)))
            || self.children.iter().any(Node::needs_values)
    }

    /// The last clause of `name/2`, and its helpers. These number the nodes from 1, and say which
    /// branch an object takes and what share of a node's examples each branch or class has.
    pub(super) fn voting_clauses(&self, heap: &mut Heap, schema: &Schema, name: Atom) -> Vec<Cell> {
        // A model's term has rounded counts, and near ties must fall as they do there.
        let term = self.to_term(heap, schema);
        let rounded = Node::from_terms(heap, &[term], &mut schema.clone());
        let [object, class] = [heap.new_var(), heap.new_var()];
        let values =
            [("Object", object), ("Class", class), ("Classes", schema.classes.to_term(heap))];
        let [body, vote] = [CLASS_OF, VOTE].map(|text| with_helpers(heap, text, name));
        let (head, body) = (heap.compound(name, &[object, class]), template(heap, &body, &values));
        let mut clauses = vec![heap.clause(head, &[body]), template(heap, &vote, &[])];

        let [branch, share] = ["branch", "share"].map(|job| helper(name, job));
        let mut nodes = vec![rounded.as_ref().unwrap_or(self)];
        for number in 1.. {
            let Some(&node) = nodes.get(number - 1) else { break };
            let (key, mut parts) = (Cell::count(number), Vec::new());
            let below: f64 = node.children.iter().map(Node::weight).sum();
            for (condition, child) in node.branches() {
                nodes.push(child);
                let child_key = Cell::count(nodes.len());
                clauses.push(keyed_clause(heap, schema, branch, key, &condition, child_key));
                parts.push((child_key, child.weight() / below));
            }
            if below == 0.0 {
                let classes = schema.classes.symbols().iter().zip(node.shares());
                parts =
                    Vec::from_iter(classes.filter(|&(_, size)| size > 0.0).map(|(class, size)| {
                        let class = class.to_term(heap);
                        (heap.compound("class", &[class]), size)
                    }));
            }
            for (part, size) in parts.into_iter().filter(|&(_, size)| size > 0.0) {
                let size = heap.float(size);
                clauses.push(heap.compound(share, &[key, part, size]));
            }
        }
        clauses
    }
}
