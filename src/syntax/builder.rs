//! The grammar's actions: builds terms, resolving each run of items with a shunting yard.

use super::Operators;
use super::operators::{Operator, Origin, Roles, Specifier};
use super::token::{Kind, Token};
use crate::term::{Atom, Cell, Heap};

const ARGUMENT_PRIORITY: u16 = 999;
const TERM_PRIORITY: u16 = 1200;

/// Why a run is no term. Each number is the index of a token.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// Two terms stand side by side; these are their first tokens.
    OperatorExpected(usize, usize),
    /// This operator has nothing on its right.
    OperandExpected(usize),
    /// This token cannot stand where it does.
    Unexpected(usize),
    /// The term that this operator makes has too high a priority for its place.
    PriorityClash(usize),
    /// Under `iso`, this operator needs brackets to be an operand.
    BareOperator(usize),
    /// The tokens ran out.
    Unfinished,
}

type Result<T> = std::result::Result<T, Fault>;

/// A term, or a name that may yet turn out to be an operator.
#[derive(Clone, Copy)]
struct Item {
    value: Cell,
    is_name: bool,
    /// Its first token, or its operator once it has one.
    token: usize,
    priority: u16,
}

/// An operator that waits for its right operand.
struct Pending {
    item: Item,
    left: Option<Cell>,
    right_priority: u16,
}

/// Kept between clauses, for their capacity.
#[derive(Default)]
pub struct Stacks {
    items: Vec<Item>,
    arguments: Vec<Cell>,
    pending: Vec<Pending>,
}

pub struct Builder<'a> {
    heap: &'a mut Heap,
    operators: &'a Operators,
    tokens: &'a [Token],
    stacks: &'a mut Stacks,
}

/// The actions. Those that make an item give its position on the stack.
impl<'a> Builder<'a> {
    pub fn new(
        heap: &'a mut Heap,
        operators: &'a Operators,
        tokens: &'a [Token],
        stacks: &'a mut Stacks,
    ) -> Self {
        stacks.items.clear();
        stacks.arguments.clear();
        stacks.pending.clear();
        Builder { heap, operators, tokens, stacks }
    }

    pub fn token(&mut self, token: usize) -> usize {
        self.push(self.tokens[token].value, self.tokens[token].is_name, token)
    }

    pub fn clause(&mut self, run: usize) -> Result<Cell> {
        self.resolve(run, TERM_PRIORITY)
    }

    pub fn argument(&mut self, run: usize) -> Result<usize> {
        let argument = self.resolve(run, self.argument_priority())?;
        self.stacks.arguments.push(argument);
        Ok(self.stacks.arguments.len() - 1)
    }

    pub fn compound(&mut self, functor: usize, arguments: usize) -> usize {
        let name = self.tokens[functor].name().expect("only a name is marked as a functor");
        let term = self.heap.compound(name, &self.stacks.arguments[arguments..]);
        self.stacks.arguments.truncate(arguments);
        self.push(term, false, functor)
    }

    pub fn group(&mut self, open: usize, run: usize) -> Result<usize> {
        let term = self.resolve(run, TERM_PRIORITY)?;
        Ok(self.push(term, false, open))
    }

    pub fn braces(&mut self, open: usize, run: usize) -> Result<usize> {
        let inner = self.resolve(run, TERM_PRIORITY)?;
        let term = self.heap.compound(Atom::CURLY, &[inner]);
        Ok(self.push(term, false, open))
    }

    pub fn list(&mut self, open: usize, elements: usize, tail: Option<usize>) -> Result<usize> {
        let tail = tail.map_or(Ok(Cell::NIL), |run| self.resolve(run, self.argument_priority()))?;
        let list = self.heap.list_with_tail(self.stacks.arguments.drain(elements..), tail);
        Ok(self.push(list, false, open))
    }

    /// The clause, if it is a name whose arguments are single words. Files of data have millions of
    /// those, and starting the grammar's parser costs as much as all the rest of reading one.
    pub fn flat_fact(&mut self) -> Option<Result<Cell>> {
        let kinds = self.tokens.iter().map(|token| token.kind);
        let count = (self.tokens.len() / 2).checked_sub(2)? + 1;
        let rest = [Kind::Comma, Kind::Word].into_iter().cycle().take(2 * (count - 1));
        let shape = [Kind::Functor, Kind::Open, Kind::Word].into_iter().chain(rest);
        kinds.eq(shape.chain([Kind::Close])).then(|| {
            for number in 1..=count {
                let run = self.token(2 * number);
                self.argument(run)?;
            }
            let run = self.compound(0, 0);
            self.clause(run)
        })
    }

    fn push(&mut self, value: Cell, is_name: bool, token: usize) -> usize {
        self.stacks.items.push(Item { value, is_name, token, priority: 0 });
        self.stacks.items.len() - 1
    }

    fn argument_priority(&self) -> u16 {
        if self.heap.iso { ARGUMENT_PRIORITY } else { TERM_PRIORITY }
    }
}

/// The shunting yard.
impl Builder<'_> {
    /// Pops the items from `start` on, and gives the term that they spell.
    fn resolve(&mut self, start: usize, limit: u16) -> Result<Cell> {
        let first = self.stacks.items[start];
        let term = if self.stacks.items.len() == start + 1 && !self.is_punctuation(first) {
            first.value
        } else {
            self.resolve_operators(start, limit)?
        };
        self.stacks.items.truncate(start);
        Ok(term)
    }

    fn resolve_operators(&mut self, mut at: usize, limit: u16) -> Result<Cell> {
        let mut term = self.operand(&mut at)?;
        while let Some(&item) = self.stacks.items.get(at) {
            let roles = self.roles(item);
            let is_infix =
                roles.infix.is_some() && (roles.postfix.is_none() || self.starts_operand(at + 1));
            let Some(operator) = (if is_infix { roles.infix } else { roles.postfix }) else {
                return Err(Fault::OperatorExpected(self.stacks.items[at - 1].token, item.token));
            };
            at += 1;
            term = self.reduce(term, operator.priority)?;
            if term.priority > operator.left() {
                return Err(Fault::PriorityClash(item.token));
            }
            let item = Item { priority: operator.priority, ..item };
            if is_infix {
                let right_priority = operator.right();
                self.stacks.pending.push(Pending { item, left: Some(term.value), right_priority });
                term = self.operand(&mut at)?;
            } else {
                term = self.apply(item, &[term.value]);
            }
        }
        match self.reduce(term, u16::MAX)? {
            term if term.priority > limit => Err(Fault::PriorityClash(term.token)),
            term => Ok(term.value),
        }
    }

    /// Takes any prefix operators, and then one operand.
    fn operand(&mut self, at: &mut usize) -> Result<Item> {
        loop {
            let Some(&item) = self.stacks.items.get(*at) else {
                return Err(Fault::OperandExpected(self.stacks.items[*at - 1].token));
            };
            *at += 1;
            let roles = self.roles(item);
            match roles.prefix {
                _ if self.is_punctuation(item) => return Err(Fault::Unexpected(item.token)),
                Some(operator) if self.starts_operand(*at) => self.push_prefix(item, operator),
                _ if self.heap.iso && roles.iter().any(|role| role.origin == Origin::Declared) => {
                    return Err(Fault::BareOperator(item.token));
                }
                _ => return Ok(item),
            }
        }
    }

    fn push_prefix(&mut self, item: Item, mut operator: Operator) {
        // Outside `iso`, one that is too loose for its place, as in `X = \+ a`, is tightened.
        if let Some(outer) = self.stacks.pending.last()
            && !self.heap.iso
            && operator.priority > outer.right_priority
        {
            (operator.priority, operator.specifier) = (outer.right_priority, Specifier::Fy);
        }
        let item = Item { priority: operator.priority, ..item };
        self.stacks.pending.push(Pending { item, left: None, right_priority: operator.right() });
    }

    /// Applies the pending operators whose right operand cannot have this `priority`.
    fn reduce(&mut self, mut term: Item, priority: u16) -> Result<Item> {
        while let Some(top) = self.stacks.pending.pop_if(|top| top.right_priority < priority) {
            if term.priority > top.right_priority {
                return Err(Fault::PriorityClash(term.token));
            }
            term = match top.left {
                Some(left) => self.apply(top.item, &[left, term.value]),
                None => self.apply(top.item, &[term.value]),
            };
        }
        Ok(term)
    }

    fn apply(&mut self, operator: Item, operands: &[Cell]) -> Item {
        let name = operator.value.as_atom().expect("only a name is an operator");
        Item { value: self.heap.compound(name, operands), is_name: false, ..operator }
    }

    /// Whether the item at `at` is better taken as the start of an operand than as an operator.
    fn starts_operand(&self, at: usize) -> bool {
        let Some(&item) = self.stacks.items.get(at) else { return false };
        let roles = self.roles(item);
        let ends_term =
            || self.stacks.items.get(at + 1).is_none_or(|&next| self.is_punctuation(next));
        !self.is_punctuation(item)
            && (!roles.follows_operand()
                || roles.prefix.is_some()
                || roles.postfix.is_none() && ends_term()
                || self.is_indicator(at))
    }

    /// Whether `Name/Arity` or `Name//Arity` starts here, as in `dynamic owns/2`.
    fn is_indicator(&self, at: usize) -> bool {
        let Some([slash, arity]) = self.stacks.items.get(at + 1..at + 3) else { return false };
        let is_slash = |name| name == Atom::SLASH || name == "//";
        slash.is_name && slash.value.as_atom().is_some_and(is_slash) && !arity.is_name
    }

    fn roles(&self, item: Item) -> Roles {
        match item.value.as_atom() {
            // In quotes these two are plain atoms.
            Some(Atom::COMMA | Atom::BAR) if !self.is_punctuation(item) => Roles::default(),
            Some(name) if item.is_name => self.operators.roles(name),
            _ => Roles::default(),
        }
    }

    fn is_punctuation(&self, item: Item) -> bool {
        item.is_name && self.tokens[item.token].kind != Kind::Word
    }
}
