//! The help, gathered from where each predicate and learner is declared.

use crate::builtins::{Builtin, LIBRARY_FILES, PROTECTED_MARK, Session, Topic, template_functor};
use crate::learn::registry::LEARNERS;

pub struct Chapter {
    pub title: &'static str,
    pub entries: Vec<Entry>,
    pub is_learners: bool,
}

/// One text, and the predicates or the learner that it is about.
pub struct Entry {
    /// Each with whether it is ISO's.
    pub templates: Vec<(&'static str, bool)>,
    is_learner: bool,
    /// Prose, and then the examples, each starting with `?- `.
    help: String,
}

pub fn chapters(session: &Session) -> Vec<Chapter> {
    let is_claimed = |file: &str| session.topics.iter().any(|topic| topic.library.contains(&file));
    let chapter = |topic: &&Topic| {
        let files = LIBRARY_FILES.iter().filter(|(file, _)| {
            topic.library.contains(file) || (topic.library.contains(&"*") && !is_claimed(file))
        });
        let mut entries = native_entries(topic.families.iter().copied().flatten());
        entries.extend(files.flat_map(|(_, text)| library_entries(text)));
        entries.retain(|entry| !entry.names().any(|name| name.starts_with('$')));
        Chapter { title: topic.title, entries, is_learners: false }
    };
    let entries = LEARNERS.iter().map(|learner| Entry {
        templates: vec![(learner.name, false)],
        is_learner: true,
        help: {
            let (prose, examples) =
                learner.help.split_at(learner.help.find("\n?- ").unwrap_or(learner.help.len()));
            format!("{prose}\nOptions: {}.{examples}", learner.all_options().join(", "))
        },
    });
    let learners = Chapter { title: "Learners", entries: entries.collect(), is_learners: true };
    session.topics.iter().map(chapter).chain([learners]).collect()
}

/// Neighbours with the same help share an entry.
fn native_entries(builtins: impl Iterator<Item = &'static Builtin>) -> Vec<Entry> {
    let mut entries = Vec::<Entry>::new();
    for builtin in
        builtins.filter(|builtin| !builtin.is_private && !builtin.template.starts_with('$'))
    {
        match entries.last_mut() {
            Some(last) if last.help == builtin.help => {
                last.templates.push((builtin.template, builtin.is_protected));
            }
            _ => entries.push(Entry {
                templates: vec![(builtin.template, builtin.is_protected)],
                is_learner: false,
                help: builtin.help.into(),
            }),
        }
    }
    entries
}

/// An entry is a run of `%!` lines, and the comment that follows it.
fn library_entries(file: &'static str) -> Vec<Entry> {
    let (mut entries, mut lines) = (Vec::new(), file.lines().peekable());
    while lines.peek().is_some() {
        let heads: Vec<&str> =
            std::iter::from_fn(|| lines.next_if(|line| line.starts_with("%!"))).collect();
        if heads.is_empty() {
            lines.next();
            continue;
        }
        let is_help = |line: &&str| line.starts_with('%') && !line.starts_with("%!");
        let comment = std::iter::from_fn(|| lines.next_if(is_help));
        let help = comment.map(|line| line.strip_prefix("%  ").unwrap_or(&line[1..]));
        let help = help.collect::<Vec<_>>().join("\n");
        let (prose, examples) = help.split_at(help.find("\n?- ").unwrap_or(help.len()));
        entries.push(Entry {
            templates: heads
                .iter()
                .map(|head| {
                    (
                        head[2..].trim().trim_end_matches(PROTECTED_MARK),
                        head.ends_with(PROTECTED_MARK),
                    )
                })
                .collect(),
            is_learner: false,
            help: prose.replace('\n', " ") + examples,
        });
    }
    entries
}

impl Entry {
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.templates.iter().map(|(template, _)| template_functor(template).name.to_string())
    }

    pub fn is_about(&self, name: &str, arity: Option<usize>) -> bool {
        let mut functors = self.templates.iter().map(|(template, _)| template_functor(template));
        functors.any(|own| own.name == name && arity.is_none_or(|arity| arity == own.arity))
    }

    /// `maplist/2`, or a learner's name.
    pub fn title(&self) -> String {
        let first = self.templates[0].0;
        if self.is_learner { first.into() } else { template_functor(first).to_string() }
    }

    pub fn prose(&self) -> &str {
        self.help.split("\n?- ").next().unwrap_or_default()
    }

    pub fn examples(&self) -> &str {
        self.help[self.prose().len()..].trim()
    }

    /// Its first sentence.
    pub fn summary(&self) -> String {
        let line = self.prose().lines().next().unwrap_or_default();
        line.find(". ").map_or(line, |end| &line[..=end]).into()
    }

    /// As `help/1` prints it.
    pub fn text(&self, width: usize) -> String {
        let line = |&(template, is_iso)| {
            format!("{template}{}\n", if is_iso { PROTECTED_MARK } else { "" })
        };
        let mut text: String = self.templates.iter().map(line).collect();
        text += &filled(self.prose(), "    ", width);
        if !self.examples().is_empty() {
            text.push('\n');
            text.extend(self.examples().lines().map(|line| format!("    {line}\n")));
        }
        text
    }
}

/// Each line of `prose`, broken between words to fit `width`.
fn filled(prose: &str, indent: &str, width: usize) -> String {
    let options = textwrap::Options::new(width)
        .initial_indent(indent)
        .subsequent_indent(indent)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(prose, options) + "\n"
}
