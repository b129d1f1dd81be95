//! Writes terms, with just the brackets, spaces and quotes that they need to read back.

use compact_str::format_compact;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lexer::{is_alphanumeric, is_symbol_char};
use super::operators::{Operator, Origin, Roles};
use super::quoted::enquote;
use super::{Fixity, Syntax, format_number};
use crate::term::{Atom, Cell, Error, Heap, Result, Tag, Term, Text};

pub(super) const ARGUMENT_PRIORITY: u16 = 999;

#[derive(Default, Clone)]
pub struct WriteOptions {
    pub quoted: bool,
    pub ignore_ops: bool,
    pub numbervars: bool,
    /// A space after each comma, as in a listing.
    pub spacing: bool,
    /// `None` is 1200.
    pub priority: Option<u16>,
    pub max_depth: Option<usize>,
    /// A compound term that is named here is written by its name where it contains itself.
    pub variable_names: Vec<(Cell, Text)>,
}

impl WriteOptions {
    /// Those of `writeq/1`.
    pub fn quoted() -> WriteOptions {
        WriteOptions { quoted: true, ..WriteOptions::plain() }
    }

    /// Those of `write/1`.
    pub fn plain() -> WriteOptions {
        WriteOptions { numbervars: true, ..WriteOptions::default() }
    }
}

/// The text of `term`. Where a cyclic term comes back to itself, it has `...`.
pub fn write_term(
    heap: &Heap,
    syntax: &Syntax,
    term: Cell,
    options: &WriteOptions,
) -> Result<String> {
    let mut writer = Writer::new(heap, syntax, options, term);
    writer.write(term, options.priority.unwrap_or(1200))?;
    Ok(writer.out)
}

/// The name that `'$VAR'(number)` is written as.
pub fn numbered_name(number: usize) -> Text {
    let letter = char::from(b'A' + (number % 26) as u8);
    if number < 26 {
        format_compact!("{letter}")
    } else {
        format_compact!("{letter}{}", number / 26)
    }
}

#[derive(Clone, Copy)]
struct Place {
    priority: u16,
    /// An atom that is an operator needs brackets as an operand, but not as an argument.
    is_operand: bool,
    depth: usize,
}

enum Task {
    Term(Cell, Place),
    /// The arguments of a term from this one on, and their depth.
    Arguments(Cell, usize, usize),
    /// What follows an element of a list, and its depth.
    Tail(Cell, usize),
    Infix(Atom),
    Postfix(Atom),
    Close(char),
    /// The end of a compound term within a cyclic one.
    Leave(Cell),
}

/// What was written last, where that decides if a space comes next.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    Other,
    PrefixOperator,
    Sign,
}

pub(super) struct Writer<'a> {
    heap: &'a Heap,
    syntax: &'a Syntax,
    options: &'a WriteOptions,
    names: FxHashMap<Cell, &'a str>,
    /// For a cyclic term, the compound terms that are being written.
    path: Option<FxHashSet<Cell>>,
    tasks: Vec<Task>,
    last: Last,
    pub out: String,
}

impl<'a> Writer<'a> {
    /// A writer for `root` and its parts.
    pub fn new(heap: &'a Heap, syntax: &'a Syntax, options: &'a WriteOptions, root: Cell) -> Self {
        let names = options.variable_names.iter().rev();
        let is_cyclic = options.max_depth.is_none() && heap.is_cyclic(root);
        Writer {
            heap,
            syntax,
            options,
            names: names.map(|(cell, name)| (heap.deref(*cell), name.as_str())).collect(),
            path: is_cyclic.then(FxHashSet::default),
            tasks: Vec::new(),
            last: Last::Other,
            out: String::new(),
        }
    }

    pub fn write(&mut self, term: Cell, priority: u16) -> Result<()> {
        self.term(term, Place { priority, is_operand: priority < ARGUMENT_PRIORITY, depth: 1 });
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Term(term, place) => self.term(term, place),
                Task::Arguments(term, index, depth) => self.arguments(term, index, depth),
                Task::Tail(tail, depth) => self.tail(tail, depth),
                Task::Infix(name) => self.infix(name),
                Task::Postfix(name) => self.atom(name),
                Task::Close(bracket) => self.out.push(bracket),
                Task::Leave(term) => _ = self.path.as_mut().map(|path| path.remove(&term)),
            }
            self.check_size()?;
        }
        self.check_size()
    }

    /// A small term with shared parts can have an enormous text.
    fn check_size(&self) -> Result<()> {
        if self.out.len() + self.tasks.len() > self.heap.memory_limit / size_of::<Cell>() {
            return Err(Error::resource("memory").because("the term is too large to write"));
        }
        Ok(())
    }

    fn term(&mut self, term: Cell, place: Place) {
        let term = self.heap.deref(term);
        if self.options.max_depth.is_some_and(|limit| place.depth > limit) {
            return self.token("...");
        }
        match self.heap.view(term) {
            Term::Var(_) => match self.names.get(&term) {
                Some(name) => self.token(name),
                None => self.token(&format_compact!("_{}", term.address())),
            },
            Term::Number(number) => self.token(&format_number(&number)),
            Term::String(text) if self.options.quoted => self.quotation(&text, '"'),
            Term::String(text) => self.token(&text),
            Term::Atom(name) => {
                if place.is_operand && self.needs_brackets(name) {
                    self.open('(', ')');
                }
                self.atom(name);
            }
            Term::Compound(name, args) if self.enter(term) => {
                self.compound(term, name, args, place)
            }
            Term::Compound(..) => self.token(self.names.get(&term).unwrap_or(&"...")),
        }
    }

    /// False if `term` is already being written.
    fn enter(&mut self, term: Cell) -> bool {
        let Some(path) = &mut self.path else { return true };
        let is_new = path.insert(term);
        if is_new {
            self.tasks.push(Task::Leave(term));
        }
        is_new
    }

    fn compound(&mut self, term: Cell, name: Atom, args: &[Cell], place: Place) {
        if let (Atom::NUMBERED_VAR, &[label], true) = (name, args, self.options.numbervars)
            && let Some(variable) = self.numbered_variable(label)
        {
            return self.token(&variable);
        }
        let depth = place.depth + 1;
        let operand =
            |term, priority| Task::Term(term, Place { priority, is_operand: true, depth });
        let is_canonical = self.options.ignore_ops && self.heap.iso;
        match (name, args, self.operator(term)) {
            (Atom::DOT, &[head, tail], _) if !is_canonical => {
                self.open('[', ']');
                self.tasks.extend([Task::Tail(tail, depth), argument(head, depth)]);
            }
            (Atom::CURLY, &[inner], _) if !self.options.ignore_ops => {
                self.open('{', '}');
                self.tasks
                    .push(Task::Term(inner, Place { priority: 1200, is_operand: false, depth }));
            }
            (_, _, Some(operator)) => {
                if operator.priority > place.priority {
                    self.open('(', ')');
                }
                let left = || operand(args[0], self.left_priority(args[0], operator));
                match operator.specifier.fixity() {
                    Fixity::Infix => {
                        let tasks = [operand(args[1], operator.right()), Task::Infix(name), left()];
                        self.tasks.extend(tasks);
                    }
                    Fixity::Postfix => {
                        let tasks = [Task::Postfix(name), left()];
                        self.tasks.extend(tasks);
                    }
                    Fixity::Prefix => {
                        self.atom(name);
                        self.last =
                            if name == Atom::MINUS { Last::Sign } else { Last::PrefixOperator };
                        // Under `iso`, `- 1` is a number.
                        if name == Atom::MINUS && self.heap.iso && self.starts_with_numeral(args[0])
                        {
                            self.open('(', ')');
                            self.tasks.push(Task::Term(
                                args[0],
                                Place { priority: 1200, is_operand: false, depth },
                            ));
                        } else {
                            self.tasks.push(operand(args[0], operator.right()));
                        }
                    }
                }
            }
            _ => {
                self.atom(name);
                self.out.push('(');
                self.tasks.push(Task::Arguments(term, 0, depth));
            }
        }
    }

    /// The operator with which a term is written, if any.
    fn operator(&self, term: Cell) -> Option<Operator> {
        let functor = self.heap.functor(term).filter(|_| !self.options.ignore_ops)?;
        match (functor.arity, self.roles(functor.name)) {
            (1, roles) => roles.postfix.or(roles.prefix),
            (2, roles) => roles.infix,
            _ => None,
        }
    }

    /// A left operand that is open on its right would take in an operator of its own priority.
    fn left_priority(&self, operand: Cell, outer: Operator) -> u16 {
        let is_open = self.operator(operand).is_some_and(|inner| inner.right() >= outer.priority);
        outer.left().min(outer.priority - u16::from(is_open))
    }

    /// Whether the text of `term` starts with a digit.
    fn starts_with_numeral(&self, term: Cell) -> bool {
        let left_operand = |&term: &Cell| {
            let fixity = self.operator(term)?.specifier.fixity();
            (fixity != Fixity::Prefix).then(|| self.heap.args(term)[0])
        };
        let first =
            std::iter::successors(Some(term), left_operand).take(self.heap.top() + 1).last();
        let number = first.and_then(|first| self.heap.as_number(first));
        number.is_some_and(|number| number.to_f64().is_sign_positive())
    }

    /// The variable that `'$VAR'(label)` stands for.
    fn numbered_variable(&self, label: Cell) -> Option<Text> {
        let label = self.heap.deref(label);
        match label.as_atom().map(Atom::text) {
            Some(name) => (!self.heap.iso
                && name.starts_with(|c: char| c.is_uppercase() || c == '_')
                && name.chars().all(is_alphanumeric))
            .then_some(name),
            None => label.as_int()?.try_into().ok().map(numbered_name),
        }
    }

    /// Whether an atom that is the next operand could be taken for an operator.
    fn needs_brackets(&self, name: Atom) -> bool {
        let roles = |name| self.syntax.operators.roles(name);
        let is_plain = |term| match self.heap.view(term) {
            Term::Atom(name) => roles(name).iter().next().is_none(),
            term => !matches!(term, Term::Compound(..)),
        };
        // One that is only read as an operator is safe unless an operand seems to follow it.
        self.roles(name).iter().next().is_some()
            || roles(name).prefix.is_some()
                && match self.tasks[..] {
                    [.., Task::Infix(Atom::COMMA)] => false,
                    [.., Task::Term(right, _), Task::Infix(next)] => {
                        roles(next).prefix.is_some() || !is_plain(right)
                    }
                    _ => false,
                }
    }

    fn roles(&self, name: Atom) -> Roles {
        let mut roles = self.syntax.operators.roles(name);
        roles.prefix.take_if(|operator| operator.origin == Origin::ReadOnly);
        roles
    }

    fn arguments(&mut self, term: Cell, index: usize, depth: usize) {
        let Some(&next) = self.heap.args(term).get(index) else { return self.out.push(')') };
        if index > 0 {
            self.comma();
        }
        self.tasks.extend([Task::Arguments(term, index + 1, depth), argument(next, depth)]);
    }

    fn tail(&mut self, tail: Cell, depth: usize) {
        let tail = self.heap.deref(tail);
        if tail == Cell::NIL {
            return;
        }
        let is_too_deep = self.options.max_depth.is_some_and(|limit| depth >= limit);
        if tail.is(Tag::List) && !is_too_deep && self.enter(tail) {
            let args = self.heap.args(tail);
            self.comma();
            self.tasks.extend([Task::Tail(args[1], depth + 1), argument(args[0], depth + 1)]);
        } else {
            self.out.push('|');
            self.tasks.push(argument(tail, depth + usize::from(tail.is(Tag::List))));
        }
    }

    fn infix(&mut self, name: Atom) {
        match name {
            Atom::COMMA => self.comma(),
            Atom::BAR => self.out.push('|'),
            _ => {
                let is_word = name.with_text(|name| name.starts_with(is_alphanumeric));
                if is_word && self.heap.iso {
                    self.out.push(' ');
                }
                let start = self.out.len();
                self.atom(name);
                // A space on one side is matched on the other.
                if if self.heap.iso { is_word } else { self.out[start..].starts_with(' ') } {
                    self.out.push(' ');
                }
            }
        }
    }

    fn comma(&mut self) {
        self.out.push_str(if self.options.spacing { ", " } else { "," });
    }

    fn open(&mut self, bracket: char, closer: char) {
        self.separate(bracket);
        self.out.push(bracket);
        self.tasks.push(Task::Close(closer));
    }

    fn atom(&mut self, name: Atom) {
        name.with_text(|name| {
            if self.options.quoted && needs_quotes(name) {
                self.quotation(name, '\'');
            } else {
                self.token(name);
            }
        });
    }

    fn quotation(&mut self, text: &str, quote: char) {
        self.separate(quote);
        enquote(&mut self.out, text, quote, self.heap.iso);
    }

    pub fn token(&mut self, text: &str) {
        if let Some(first) = text.chars().next() {
            self.separate(first);
            self.out.push_str(text);
        }
    }

    /// Adds a space if a token that starts with `next` would otherwise join the one before.
    fn separate(&mut self, next: char) {
        let last = std::mem::replace(&mut self.last, Last::Other);
        let Some(previous) = self.out.chars().next_back() else { return };
        let joins = match next {
            '(' => last != Last::Other,
            '{' => last != Last::Other && !self.heap.iso,
            '\'' => previous == '\'' || previous.is_ascii_digit(),
            '"' => previous == '"',
            '0'..='9' if last == Last::Sign => true,
            _ if is_alphanumeric(next) => is_alphanumeric(previous),
            _ => is_symbol_char(next) && is_symbol_char(previous),
        };
        if joins {
            self.out.push(' ');
        }
    }
}

fn argument(term: Cell, depth: usize) -> Task {
    Task::Term(term, Place { priority: ARGUMENT_PRIORITY, is_operand: false, depth })
}

fn needs_quotes(name: &str) -> bool {
    match name.chars().next() {
        Some(first) if first.is_alphabetic() && !first.is_uppercase() => {
            !name.chars().all(is_alphanumeric)
        }
        Some(first) if is_symbol_char(first) => {
            name == "." || name.starts_with("/*") || !name.chars().all(is_symbol_char)
        }
        _ => !matches!(name, "[]" | "{}" | "!" | ";"),
    }
}
