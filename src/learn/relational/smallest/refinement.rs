//! The refinement operator: the literals that may be added to a body.

use smallvec::SmallVec;

use super::bits::hash_all;
use super::body::{Call, MAX_ARITY, MAX_VARIABLES, Mask, first_n, in_mask};
use super::language::{Head, Language};
use crate::learn::relational::problem::Type;

/// One body has at most this many refinements.
pub const MAX_REFINEMENTS: usize = 100_000;

/// What is enumerated: whole clauses, or the parts of rules that share only the head's inputs.
pub struct Grammar {
    pub language: Language,
    pub is_whole: bool,
    /// The predicate of the recursive call.
    pub recursive: Option<u16>,
    is_directed: bool,
}

/// What a body makes of its variables.
#[derive(Clone)]
pub struct Scope {
    pub kinds: SmallVec<[Type; 8]>,
    /// The variables that the body mentions.
    pub used: Mask,
    /// The variables of each group of literals that are connected by more than the head's inputs.
    pieces: SmallVec<[Mask; 4]>,
    /// What was bound when the recursive call was made.
    pub before_call: Option<Mask>,
}

impl Grammar {
    pub fn parts(language: Language) -> Grammar {
        Grammar { is_directed: language.is_directed(), language, is_whole: false, recursive: None }
    }

    pub fn clauses(language: Language, recursive: Option<u16>) -> Grammar {
        Grammar { is_whole: true, recursive, ..Grammar::parts(language) }
    }

    pub fn head(&self) -> &Head {
        &self.language.head
    }

    pub fn is_recursive(&self, call: &Call) -> bool {
        self.recursive == Some(call.predicate)
    }

    pub fn scope(&self, body: &[Call]) -> Scope {
        let kinds = self.head().kinds.as_slice().into();
        let empty = Scope { kinds, used: 0, pieces: SmallVec::new(), before_call: None };
        body.iter().fold(empty, |scope, call| self.extended(scope, call))
    }

    pub fn extended(&self, mut scope: Scope, call: &Call) -> Scope {
        for (variable, &kind) in call.variables().zip(&self.language.predicate(call).kinds) {
            match scope.kinds.get_mut(variable) {
                None => scope.kinds.push(kind),
                Some(old) if *old == Type::ANY => *old = kind,
                Some(_) => {}
            }
        }
        if self.is_recursive(call) {
            scope.before_call = Some(self.bound(&scope));
        }
        let (links, mut piece) = (call.mask() & !self.head().inputs, call.mask());
        scope.pieces.retain(|other| {
            let is_joined = *other & links != 0;
            piece |= if is_joined { *other } else { 0 };
            !is_joined
        });
        scope.pieces.push(piece);
        scope.used |= call.mask();
        scope
    }

    /// The variables that a literal may take as inputs.
    pub fn bound(&self, scope: &Scope) -> Mask {
        self.head().inputs | scope.used
    }

    /// The variables that have values in the body's bindings. Parts are tested on whole examples.
    pub fn known(&self, scope: &Scope) -> Mask {
        if self.is_whole { self.bound(scope) } else { first_n(scope.kinds.len()) }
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
            hash_all(order.iter().map(|it| locals >> it & 1).chain([Mask::from(piece & head == 0)]))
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

    pub fn demands(&self) -> Mask {
        let head = self.head();
        head.required | head.outputs() | self.single_type_bits(|kind| !head.kinds.contains(&kind))
    }

    fn single_type_bits(&self, wanted: impl Fn(Type) -> bool) -> Mask {
        let types = self.language.single_types.iter().zip(MAX_VARIABLES..Mask::BITS as usize);
        types.filter(|(kind, _)| wanted(**kind)).map(|(_, bit)| 1 << bit).sum()
    }

    pub fn refinements(&self, scope: &Scope) -> Vec<Call> {
        let mut calls = Vec::new();
        let is_head_test = !scope.pieces.is_empty() && scope.used & !self.head().inputs == 0;
        if self.is_whole || !is_head_test {
            for predicate in 0..self.language.predicates.len() {
                self.fill(scope, predicate, &mut SmallVec::new(), &mut calls);
            }
        }
        calls
    }

    /// Tries each old variable, and a new one, as the next argument.
    fn fill(
        &self,
        scope: &Scope,
        number: usize,
        args: &mut SmallVec<[u8; MAX_ARITY]>,
        calls: &mut Vec<Call>,
    ) {
        let predicate = &self.language.predicates[number];
        let Some(&kind) = predicate.kinds.get(args.len()) else {
            let call = Call::new(number, args);
            if predicate.can_run(&call, self.bound(scope)) && self.allows(scope, &call) {
                calls.push(call);
            }
            return;
        };
        let old = scope.kinds.len();
        let new = old + args.iter().filter(|&&variable| usize::from(variable) >= old).count();
        let is_second_of_type = self.language.single_types.contains(&kind)
            && (scope.kinds.contains(&kind) || predicate.kinds[..args.len()].contains(&kind));
        let may_be_new = new < self.language.max_variables && !is_second_of_type;
        let fitting = (0..old).filter(|&variable| scope.kinds[variable].fits(kind));
        for variable in fitting.chain(may_be_new.then_some(new)) {
            if !args.contains(&(variable as u8)) && calls.len() < MAX_REFINEMENTS {
                args.push(variable as u8);
                self.fill(scope, number, args, calls);
                args.pop();
            }
        }
    }

    fn allows(&self, scope: &Scope, call: &Call) -> bool {
        let (head, predicate) = (self.head(), self.language.predicate(call));
        if self.is_recursive(call) {
            let repeats_head = |position| call.variables().nth(position) == Some(position);
            return scope.before_call.is_none() && !in_mask(head.inputs).all(repeats_head);
        }
        // What can run before the recursive call does, so that each clause has one order.
        if let Some(before) = scope.before_call {
            return call.mask() & scope.used & !before != 0 && !predicate.can_run(call, before);
        }
        // Directions may force a body to grow in pieces, which a later literal joins.
        let touches_body = call.mask() & first_n(scope.kinds.len()) != 0;
        let may_start_piece = touches_body
            || (self.is_directed && predicate.kinds.len() == 1)
            || (self.is_directed && !predicate.is_finite);
        if self.is_whole || scope.pieces.is_empty() {
            return may_start_piece;
        }
        let links = call.mask() & !head.inputs;
        links & scope.used != 0 || (self.is_directed && links != 0 && may_start_piece)
    }
}
