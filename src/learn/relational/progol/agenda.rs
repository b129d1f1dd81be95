//! The clauses that wait to be refined, and the bodies that have been tried.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rustc_hash::FxHashSet;

use super::node::Node;

/// The nodes that wait on one thread may take this part of the memory limit.
const MEMORY_SHARE: usize = 16;

/// The greatest is refined first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Priority {
    pub layer: i64,
    pub score: i64,
    pub number: Reverse<usize>,
}

pub struct Agenda {
    open: BTreeMap<Priority, Node>,
    room: usize,
    seen: FxHashSet<u64>,
    /// The name of the body that was popped last.
    parent: u64,
}

impl Agenda {
    pub fn new(root: Node, memory_limit: usize) -> Agenda {
        let room = memory_limit / MEMORY_SHARE / (200 + root.positives.len() / 4);
        let open = BTreeMap::from([(Priority { layer: 0, score: 0, number: Reverse(0) }, root)]);
        Agenda { open, room, seen: FxHashSet::default(), parent: 0 }
    }

    /// When it is full, the worst node goes.
    pub fn push(&mut self, priority: Priority, node: Node) {
        self.open.insert(priority, node);
        if self.open.len() > self.room {
            self.open.pop_first();
        }
    }

    pub fn pop_best(&mut self) -> Option<Node> {
        let (_, node) = self.open.pop_last()?;
        self.parent = node.body.iter().fold(0, |name, &literal| name ^ mark(literal));
        Some(node)
    }

    /// Whether adding this literal to the latest node gives a body for the first time.
    pub fn is_new_child(&mut self, literal: usize) -> bool {
        self.seen.insert(self.parent ^ mark(literal))
    }
}

/// A random word for a literal. Their exclusive or names a body, whatever its order.
fn mark(literal: usize) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(literal)
}
