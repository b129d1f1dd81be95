//! The refinement operator: the ways to add a literal to a body.

use std::ops::Add;

use smallvec::SmallVec;

use super::body::{Call, MAX_ARITY, MAX_VARIABLES, Mask, first_n, has, in_mask};
use super::language::{Head, Language};
use super::pattern::{Family, Fit, Pattern};
use crate::learn::relational::coverage::bits::hash_all;
use crate::learn::relational::problem::Type;

/// A body with more refinements than this is not refined.
const MAX_REFINEMENTS: usize = 100_000;

pub struct Grammar {
    pub language: Language,
    /// Whether a body is a whole clause's. Else it is one of a rule's independent parts, which
    /// share only the head's inputs.
    pub is_whole: bool,
    /// Whether the head's outputs have values from the start, as they do in an example.
    knows_outputs: bool,
    max_calls: usize,
    is_directed: bool,
}

/// What a body uses of the bounds on a clause.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Usage {
    /// Variables outside the head.
    pub locals: u8,
    /// Literals other than equations.
    pub literals: u8,
    pub equations: u8,
    pub numeric: u8,
    pub constants: u8,
}

/// What a body makes of its variables.
#[derive(Clone)]
pub struct Scope {
    pub kinds: SmallVec<[Type; 8]>,
    /// The variables that the body mentions.
    pub used: Mask,
    pub usage: Usage,
    /// The variables of each group of literals that are connected by more than the head's inputs.
    pieces: SmallVec<[Mask; 4]>,
    pub recursive_calls: usize,
    /// What was bound when the first recursive call was made.
    pub before_call: Option<Mask>,
    pub ends_in_comparison: bool,
}

impl Usage {
    pub fn of(pattern: &Pattern) -> Usage {
        let is_counted = matches!(pattern.fit, Fit::Answers { .. } | Fit::Values);
        Usage {
            locals: 0,
            literals: u8::from(pattern.family != Family::Equation),
            equations: u8::from(pattern.family == Family::Equation),
            numeric: u8::from(matches!(pattern.family, Family::Arithmetic | Family::Comparison)),
            constants: if is_counted { pattern.constants() as u8 } else { 0 },
        }
    }

    /// Whether whatever may be added to a body with the `other` usage may be added to this one.
    pub fn is_within(self, other: Usage) -> bool {
        self.locals <= other.locals
            && self.literals <= other.literals
            && self.equations == other.equations
            && self.numeric <= other.numeric
            && self.constants <= other.constants
    }
}

impl Add for Usage {
    type Output = Usage;

    fn add(self, other: Usage) -> Usage {
        Usage {
            locals: self.locals + other.locals,
            literals: self.literals + other.literals,
            equations: self.equations + other.equations,
            numeric: self.numeric + other.numeric,
            constants: self.constants.saturating_add(other.constants),
        }
    }
}

impl Grammar {
    /// For the independent parts of rules, which are tested on examples.
    pub fn parts(language: Language) -> Grammar {
        let is_directed = language.is_directed();
        Grammar { language, is_whole: false, knows_outputs: true, max_calls: 0, is_directed }
    }

    /// For whole rules, which are tested on examples.
    pub fn rules(language: Language) -> Grammar {
        Grammar { is_whole: true, ..Grammar::parts(language) }
    }

    /// For clauses that are run on goals, with up to this many recursive calls.
    pub fn clauses(language: Language, max_calls: usize) -> Grammar {
        Grammar { knows_outputs: false, max_calls, ..Grammar::rules(language) }
    }

    pub fn head(&self) -> &Head {
        &self.language.head
    }

    pub fn is_recursive(&self, call: &Call) -> bool {
        self.language.pattern(call).is_recursive()
    }

    pub fn scope(&self, body: &[Call]) -> Scope {
        let empty = Scope {
            kinds: self.head().kinds.as_slice().into(),
            used: 0,
            usage: Usage::default(),
            pieces: SmallVec::new(),
            recursive_calls: 0,
            before_call: None,
            ends_in_comparison: false,
        };
        body.iter().fold(empty, |scope, call| self.extended(scope, call))
    }

    pub fn extended(&self, mut scope: Scope, call: &Call) -> Scope {
        let pattern = self.language.pattern(call);
        for (variable, &kind) in call.variables().zip(&pattern.kinds) {
            match scope.kinds.get_mut(variable) {
                None => scope.kinds.push(kind),
                Some(old) if *old == Type::ANY => *old = kind,
                Some(_) => {}
            }
        }
        if pattern.is_recursive() {
            scope.recursive_calls += 1;
            scope.before_call = scope.before_call.or(Some(self.bound(&scope)));
        }
        let links = call.mask() & !self.head().inputs;
        let joined = scope.pieces.iter().filter(|&piece| piece & links != 0);
        let piece = joined.fold(call.mask(), |piece, other| piece | other);
        scope.pieces.retain(|other| *other & links == 0);
        scope.pieces.push(piece);
        scope.used |= call.mask() & !if pattern.is_negated { self.head().generated } else { 0 };
        scope.usage = scope.usage + Usage::of(pattern);
        scope.usage.locals = (scope.kinds.len() - self.head().arity()) as u8;
        scope.ends_in_comparison = pattern.family == Family::Comparison;
        scope
    }

    /// The variables that a literal may take as inputs.
    pub fn bound(&self, scope: &Scope) -> Mask {
        self.head().inputs | scope.used
    }

    /// The variables that have values in the body's bindings.
    pub fn known(&self, scope: &Scope) -> Mask {
        if self.knows_outputs { first_n(scope.kinds.len()) } else { self.bound(scope) }
    }

    /// Whether every variable is linked to the head, and a part is in one piece.
    pub fn is_linked(&self, scope: &Scope) -> bool {
        let head = first_n(self.head().arity());
        scope.pieces.iter().all(|piece| piece & head != 0)
            && (self.is_whole || scope.pieces.len() == 1)
    }

    /// A hash of how the variables, in this order, fall into pieces.
    pub fn shape(&self, scope: &Scope, order: &[usize]) -> u64 {
        let head = first_n(self.head().arity());
        let pieces = scope.pieces.iter().filter(|&piece| !self.is_whole || piece & head == 0);
        let hash = |&piece: &Mask| {
            let locals = piece & !self.head().inputs;
            let members = order.iter().map(|&variable| has(locals, variable));
            hash_all(members.chain([piece & head == 0]))
        };
        pieces.map(hash).fold(0, u64::wrapping_add)
    }

    /// Which of the bias's demands a body meets: the head's variables that it mentions, and above
    /// them a bit for each single type of which only the body has a variable.
    pub fn demands_met(&self, scope: &Scope) -> Mask {
        let locals = &scope.kinds[self.head().arity()..];
        let types = self.single_type_bits(|kind| locals.contains(&kind));
        scope.used & (self.head().required | self.head().outputs()) | types
    }

    pub fn meets_demands(&self, met: Mask) -> bool {
        let (head, needed) = (self.head(), &self.language.needed_types);
        let types =
            self.single_type_bits(|kind| needed.contains(&kind) && !head.kinds.contains(&kind));
        (head.required | head.outputs() | types) & !met == 0
    }

    fn single_type_bits(&self, wanted: impl Fn(Type) -> bool) -> Mask {
        let types = self.language.single_types.iter().zip(MAX_VARIABLES..Mask::BITS as usize);
        types.filter(|(kind, _)| wanted(**kind)).map(|(_, bit)| 1 << bit).sum()
    }

    /// The literals that may be added, with their constants yet to be fitted. `None` if they are
    /// too many.
    pub fn refinements(&self, scope: &Scope) -> Option<Vec<Call>> {
        let mut calls = Vec::new();
        // A part that only tests the head's inputs is independent of any other literal.
        if !self.is_whole && !scope.pieces.is_empty() && scope.used & !self.head().inputs == 0 {
            return Some(calls);
        }
        for (number, pattern) in self.language.patterns.iter().enumerate() {
            // Comparisons come last, so that their thresholds are fitted to the fewest rows.
            let may_follow = !scope.ends_in_comparison
                || pattern.family == Family::Comparison
                || pattern.is_recursive();
            let usage = Usage { constants: 0, ..scope.usage + Usage::of(pattern) };
            if may_follow && self.language.allows(usage, [].iter()) {
                let room = self.language.max_variables + usize::from(usage.equations);
                self.fill(scope, number, room.min(MAX_VARIABLES), &mut SmallVec::new(), &mut calls);
            }
        }
        (calls.len() < MAX_REFINEMENTS).then_some(calls)
    }

    /// Tries each old variable, and a new one, as the next argument. `room` bounds the variables.
    fn fill(
        &self,
        scope: &Scope,
        number: usize,
        room: usize,
        args: &mut SmallVec<[u8; MAX_ARITY]>,
        calls: &mut Vec<Call>,
    ) {
        let (pattern, position) = (&self.language.patterns[number], args.len());
        let Some(&kind) = pattern.kinds.get(position) else {
            let call = Call::new(number, args);
            if pattern.can_run(&call, self.bound(scope)) && self.allows(scope, &call) {
                calls.push(call);
            }
            return;
        };
        let old = scope.kinds.len();
        let new = args.iter().fold(old, |new, &variable| new.max(usize::from(variable) + 1));
        let is_second_of_type = self.language.single_types.contains(&kind)
            && (scope.kinds.contains(&kind) || pattern.kinds[..position].contains(&kind));
        let may_be_new = new < room && !is_second_of_type && !has(pattern.old_positions, position);
        for variable in 0..new + usize::from(may_be_new) {
            let earlier = args.iter().position(|&other| usize::from(other) == variable);
            let own_kind = scope.kinds.get(variable).or(earlier.map(|at| &pattern.kinds[at]));
            let fits = own_kind.is_none_or(|own| own.fits(kind))
                && (earlier.is_none() || pattern.may_repeat)
                && (position > 0 || has(pattern.subjects, variable))
                && !(position == 1 && pattern.is_symmetric && variable < usize::from(args[0]));
            if fits && calls.len() < MAX_REFINEMENTS {
                args.push(variable as u8);
                self.fill(scope, number, room, args, calls);
                args.pop();
            }
        }
    }

    fn allows(&self, scope: &Scope, call: &Call) -> bool {
        let (head, pattern) = (self.head(), self.language.pattern(call));
        let is_built_in = pattern.family != Family::Call || pattern.relation.is_comparison();
        if is_built_in && !suits_types(scope, pattern, call) {
            return false;
        }
        if pattern.is_recursive() {
            let repeats_head = |position| call.variable(position) == position;
            return scope.recursive_calls < self.max_calls
                && !in_mask(head.inputs).all(repeats_head);
        }
        // What can run before the recursive call does, so that each clause has one order.
        if let Some(before) = scope.before_call {
            return call.mask() & scope.used & !before != 0 && !pattern.can_run(call, before);
        }
        // Directions may force a body to grow in pieces, which a later literal joins.
        let touches_body = call.mask() & first_n(scope.kinds.len()) != 0;
        let may_start_piece =
            touches_body || (self.is_directed && (pattern.kinds.len() == 1 || !pattern.is_finite));
        if self.is_whole || scope.pieces.is_empty() {
            return may_start_piece;
        }
        let links = call.mask() & !head.inputs;
        links & scope.used != 0 || (self.is_directed && links != 0 && may_start_piece)
    }
}

/// A built-in pattern takes any type, but an equality needs the same on both sides, and no term
/// or sum is a part of itself.
fn suits_types(scope: &Scope, pattern: &Pattern, call: &Call) -> bool {
    let last = pattern.kinds.len() - 1;
    let is_repeated =
        |at: usize| call.variables().filter(|&other| other == call.variable(at)).count() > 1;
    match pattern.family {
        Family::Arithmetic => !is_repeated(last),
        _ if pattern.is_symmetric => {
            scope.kinds[call.variable(0)].fits(scope.kinds[call.variable(1)])
        }
        _ => !is_repeated(0),
    }
}
