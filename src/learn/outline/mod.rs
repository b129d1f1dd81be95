//! A labelled tree for a person to look at: a decision tree, or a proof.

mod svg;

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
    /// What follows the text, or in a picture stands under it in one or more lines.
    pub detail: String,
    /// In a picture, the nodes with the same number have the same colour.
    pub colour: Option<usize>,
}

/// Pale enough for black text.
const COLOURS: [&str; 12] = [
    "#bfe5b8", "#fbc9b5", "#fdeaa0", "#d9c8ec", "#a9e0e0", "#f7c5dd", "#dcd0b4", "#b9cdf5",
    "#e2f0a4", "#f5b971", "#d4d4d4", "#8fd3b6",
];

impl Node {
    pub fn fill(&self) -> Option<&'static str> {
        Some(COLOURS[self.colour? % COLOURS.len()])
    }
}

/// A label cut to a width, without the characters that XML cannot hold, escaped or not.
pub fn printable(label: &str, width: usize) -> String {
    let is_barred = |it: char| it.is_control() || matches!(it, '\u{FFFE}' | '\u{FFFF}');
    console::truncate_str(&label.replace(is_barred, "\u{FFFD}"), width, "...").into_owned()
}

impl Outline {
    /// Adds a node after its parent's other children, and gives its number.
    pub fn add(
        &mut self,
        parent: Option<usize>,
        edge: String,
        text: String,
        detail: String,
    ) -> usize {
        self.nodes.push(Node { parent, edge, text, detail, colour: None });
        self.nodes.len() - 1
    }

    /// The children of each node.
    pub fn children(&self) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (number, node) in self.nodes.iter().enumerate() {
            if let Some(parent) = node.parent {
                children[parent].push(number);
            }
        }
        children
    }

    /// One line for each node, joined by box characters.
    pub fn to_text(&self) -> String {
        let (children, mut text) = (self.children(), String::new());
        let mut pending = Vec::from_iter(self.nodes.first().map(|_| (0, String::new(), "", "")));
        while let Some((number, margin, branch, below)) = pending.pop() {
            let Node { edge, text: label, detail, .. } = &self.nodes[number];
            let arrow = if edge.is_empty() { "" } else { " → " };
            text += &format!("{margin}{branch}{edge}{arrow}{label}{detail}\n");
            for (place, &child) in children[number].iter().rev().enumerate() {
                let (branch, rest) =
                    if place == 0 { ("└─ ", "   ") } else { ("├─ ", "│  ") };
                pending.push((child, format!("{margin}{below}"), branch, rest));
            }
        }
        text
    }

    /// In Graphviz's language.
    pub fn to_dot(&self) -> String {
        // Graphviz expands entities, even in a plain label.
        let escaped = |text: &str| {
            text.replace('\\', "\\\\")
                .replace('"', "\\\"")
                .replace('&', "&amp;")
                .replace('\n', "\\n")
                .replace(char::is_control, "\u{FFFD}")
        };
        let mut dot =
            String::from("digraph {\n  ordering=out;\n  node [shape=box, style=rounded];\n");
        for (number, node @ Node { parent, edge, text, detail, .. }) in
            self.nodes.iter().enumerate()
        {
            let (text, detail) = (escaped(text), escaped(detail.trim_start()));
            let line_break = if detail.is_empty() { "" } else { "\\n" };
            let fill = |colour| format!(", style=\"rounded,filled\", fillcolor=\"{colour}\"");
            let fill = node.fill().map(fill).unwrap_or_default();
            dot += &format!("  n{number} [label=\"{text}{line_break}{detail}\"{fill}];\n");
            if let Some(parent) = parent {
                dot += &format!("  n{parent} -> n{number} [label=\"{}\"];\n", escaped(edge));
            }
        }
        dot + "}\n"
    }
}
