//! The whole help as Markdown, which is `docs/reference.md`.

use super::entry::{Chapter, Entry};

const INTRODUCTION: &str = "\
# Reference

Every predicate and learner, in the words of `help/1`. Only those of a chapter with `library(...)`
need an import, and a program may define its own in place of any that is not marked ISO. An argument
is marked `+` if it must be given, `-` if it is a result, `?` if it may be either, `@` if it is left
as it is, and `:` if it is a goal or is read in the caller's module. A grammar rule ends in `//`.

This page is made from the help in the source: `UPDATE_REFERENCE=1 cargo test --test suite help`.
";

pub fn markdown(chapters: &[Chapter]) -> String {
    let mut text = format!("{INTRODUCTION}\n");
    for Chapter { title, .. } in chapters {
        let anchor = title.to_lowercase().replace([',', ':', '(', ')', '/'], "").replace(' ', "-");
        text += &format!("- [{title}](#{anchor})\n");
    }
    for chapter in chapters {
        text += &format!("\n## {}\n", chapter.title);
        text.extend(chapter.entries.iter().map(section));
    }
    text
}

fn section(entry: &Entry) -> String {
    let templates: Vec<String> = entry
        .templates
        .iter()
        .map(|&(template, is_iso)| format!("`{template}`{}", if is_iso { " (ISO)" } else { "" }))
        .collect();
    let prose = escaped(entry.prose()).replace('\n', "\n\n");
    let mut text = format!("\n#### {}\n\n{prose}\n", templates.join(", "));
    if !entry.examples().is_empty() {
        text += &format!("\n```prolog\n{}\n```\n", entry.examples());
    }
    text
}

/// Outside back quotes, these signs would be read as Markdown.
fn escaped(prose: &str) -> String {
    let escape = |text: &str| {
        ["\\", "*", "<", "~"]
            .iter()
            .fold(text.to_owned(), |text, sign| text.replace(sign, &format!("\\{sign}")))
    };
    let parts = prose.split('`').enumerate();
    let parts = parts.map(|(index, part)| if index % 2 == 0 { escape(part) } else { part.into() });
    parts.collect::<Vec<_>>().join("`")
}
