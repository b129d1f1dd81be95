//! The engine's events, in the shapes of `page/engine/protocol.ts`.

use hornbeam::{Event, Figure, Message, Place, Table, TreeNode};
use serde_json::{Value, json};

use crate::{print, progress, tell};

pub fn pass_on(event: Event) {
    match event {
        Event::Answer(text) => print("answer", &text),
        Event::Message(it) => tell(&message(it).to_string()),
        Event::Figure(it) => tell(&figure(it).to_string()),
        Event::Progress(text) => progress(text),
        _ => {}
    }
}

fn message(Message { is_error, text, summary, place, .. }: Message) -> Value {
    let place = place.map(|Place { source, line, column, length, .. }| {
        json!({ "source": source, "line": line, "column": column, "length": length })
    });
    let kind = if is_error { "error" } else { "warning" };
    json!({ "kind": kind, "text": text, "summary": summary, "place": place })
}

fn table(Table { rows, has_headings, left_columns, .. }: Table) -> Value {
    json!({ "rows": rows, "hasHeadings": has_headings, "leftColumns": left_columns })
}

fn node(TreeNode { parent, edge, text, detail, fill, .. }: TreeNode) -> Value {
    json!({ "parent": parent, "edge": edge, "text": text, "detail": detail, "fill": fill })
}

fn figure(Figure { text, pictures, nodes, tables, remark, csv, .. }: Figure) -> Value {
    json!({
        "kind": "figure",
        "text": text,
        "pictures": pictures,
        "nodes": nodes.into_iter().map(node).collect::<Value>(),
        "tables": tables.into_iter().map(table).collect::<Value>(),
        "remark": remark,
        "csv": csv.as_deref().map(String::from_utf8_lossy),
    })
}
