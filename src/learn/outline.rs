//! A labelled tree for a person to look at: a decision tree, or a proof.

/// The first node is the root, and every other comes after its parent.
#[derive(Default)]
pub struct Outline {
    pub nodes: Vec<Node>,
}

pub struct Node {
    pub parent: Option<usize>,
    /// What leads here from the parent. It may be empty.
    pub edge: String,
    pub text: String,
}

impl Outline {
    /// Adds a node after its parent's other children, and gives its number.
    pub fn add(&mut self, parent: Option<usize>, edge: String, text: String) -> usize {
        self.nodes.push(Node { parent, edge, text });
        self.nodes.len() - 1
    }

    /// The children of each node.
    pub fn children(&self) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (number, node) in self.nodes.iter().enumerate() {
            node.parent.inspect(|&parent| children[parent].push(number));
        }
        children
    }

    /// One line for each node, joined by box characters.
    pub fn to_text(&self) -> String {
        let (children, mut text) = (self.children(), String::new());
        let mut pending = Vec::from_iter(self.nodes.first().map(|_| (0, String::new(), "", "")));
        while let Some((number, margin, branch, below)) = pending.pop() {
            let Node { edge, text: label, .. } = &self.nodes[number];
            let arrow = if edge.is_empty() { "" } else { " → " };
            text += &format!("{margin}{branch}{edge}{arrow}{label}\n");
            for (place, &child) in children[number].iter().rev().enumerate() {
                let (branch, rest) =
                    if place == 0 { ("└─ ", "   ") } else { ("├─ ", "│  ") };
                pending.push((child, format!("{margin}{below}"), branch, rest));
            }
        }
        text
    }
}
