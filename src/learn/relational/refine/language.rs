//! The literals that bodies may have, and the bounds on a clause.

use std::ops::BitOr;

use smallvec::smallvec;

use super::body::{Call, MAX_CONSTANTS, MAX_VARIABLES, Mask, first_n, mask_of};
use super::grammar::Usage;
use super::pattern::{Family, Fit, Pattern, Place};
use super::program::{Callee, Goal, Program};
use super::vocabulary::{Vocabulary, Word, positions};
use crate::learn::relational::hypothesis::{Literal, RelationId};
use crate::learn::relational::problem::{Operation, Range, Role, Task, Type};
use crate::learn::relational::proof::Value;

/// Popper's defaults.
const MAX_BODY: usize = 10;
const MAX_VARS: usize = 6;
/// Unless `max_clauses` is given: enough for "a mother or a father", and for leap years.
const INVENTED_CLAUSES: usize = 2;
const NESTED_INVENTIONS: usize = 3;

/// What a language has beside the background's predicates and what the bias declares.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Features {
    pub recursion: bool,
    pub negation: bool,
    pub structure: bool,
    pub constants: bool,
    pub comparisons: bool,
    pub invention: bool,
}

#[derive(Clone)]
pub struct Head {
    pub kinds: Vec<Type>,
    /// The variables that a call binds.
    pub inputs: Mask,
    /// The variables that the body must mention.
    pub required: Mask,
    /// Those of them that a negation does not count for, since a query may leave them unbound.
    pub generated: Mask,
}

#[derive(Clone)]
pub struct Language {
    pub head: Head,
    pub patterns: Vec<Pattern>,
    /// With no directions, a target over rules is most often a function of its last argument.
    pub is_likely_function: bool,
    /// The head's inputs in each way of recursing that is to be tried.
    pub recursions: Vec<Mask>,
    /// A clause has at most one variable of each of these types.
    pub single_types: Vec<Type>,
    /// It has at least one of each of these, which are among them.
    pub needed_types: Vec<Type>,
    /// The constants that an output of a recursive predicate may start from.
    pub base_values: Vec<Value>,
    pub max_variables: usize,
    pub max_body: usize,
    pub max_equations: usize,
    pub max_numeric: usize,
    pub max_constants: usize,
    pub max_clauses: usize,
    /// How many clauses its invented predicates may have in all, and how deep they may nest.
    pub invented_clauses: usize,
    pub nested_inventions: usize,
    pub negates_inventions: bool,
    pub inventions_recurse: bool,
}

impl BitOr for Features {
    type Output = Features;

    fn bitor(self, other: Features) -> Features {
        Features {
            recursion: self.recursion | other.recursion,
            negation: self.negation | other.negation,
            structure: self.structure | other.structure,
            constants: self.constants | other.constants,
            comparisons: self.comparisons | other.comparisons,
            invention: self.invention | other.invention,
        }
    }
}

impl Head {
    /// The head of an invented predicate.
    pub fn new(kinds: Vec<Type>, inputs: Mask) -> Head {
        Head { required: first_n(kinds.len()), generated: 0, kinds, inputs }
    }

    pub fn arity(&self) -> usize {
        self.kinds.len()
    }

    pub fn outputs(&self) -> Mask {
        first_n(self.arity()) & !self.inputs
    }
}

impl Language {
    pub fn new(task: &Task, vocabulary: &Vocabulary, features: Features) -> Language {
        let mut language = Language::bare(task, features);
        language.patterns.extend(vocabulary.words.iter().map(|word| word.pattern.clone()));
        let is_finite = language.is_finite() && !features.structure;
        let first_added = language.patterns.len();
        vocabulary.words.iter().for_each(|word| language.add_constants(task, word, features));
        language.add_negations(task, features, first_added..language.patterns.len());
        language.add_head_constants(task, features);
        language.add_numbers(task, features);
        language.patterns.truncate(usize::from(i16::MAX as u16));

        let mode = task.general_head();
        if is_finite && mode.is_free && !task.bias.is_closed {
            language.head.generated = language.head.required & vocabulary.generated;
        }
        if !is_finite {
            language.forget_inferred_types();
        }
        if features.structure {
            language.add_structure(task);
        }
        let has_rules = !language.is_finite() || !task.higher_order.is_empty();
        language.is_likely_function = mode.is_free && mode.slots.len() > 1 && has_rules;
        if (task.is_recursive() || features.recursion) && language.max_clauses > 1 {
            if language.is_likely_function {
                language.recursions.push(first_n(mode.slots.len() - 1));
            }
            language.recursions.push(language.head.inputs);
        }
        language
    }

    /// The head and the bounds, with no patterns.
    fn bare(task: &Task, features: Features) -> Language {
        let (mode, settings) = (task.general_head(), &task.settings);
        let arity = mode.slots.len();
        let given_or = |name, given, default| if settings.is_given(name) { given } else { default };
        let invented = |default| match features.invention {
            true => given_or("max_clauses", settings.max_clauses - 1, default),
            false => 0,
        };
        let types = |names: &[_]| names.iter().map(|name| task.types.find(name)).collect();
        Language {
            head: Head {
                kinds: mode.kinds(),
                inputs: first_n(arity) & !positions(mode, Role::Output),
                required: first_n(arity) & task.bias.used_in_body(!settings.is_non_datalog) as Mask,
                generated: 0,
            },
            patterns: Vec::new(),
            is_likely_function: false,
            recursions: Vec::new(),
            single_types: task.single_types.clone(),
            needed_types: types(&task.bias.needed_types),
            base_values: task.base_constants.to_vec(),
            max_variables: given_or("max_vars", settings.max_variables, MAX_VARS.max(arity))
                .min(MAX_VARIABLES),
            max_body: given_or("clauselength", settings.clause_length - 1, MAX_BODY),
            max_equations: 0,
            max_numeric: settings.max_numeric,
            max_constants: settings.max_constants,
            max_clauses: settings.max_clauses,
            invented_clauses: invented(INVENTED_CLAUSES),
            nested_inventions: invented(NESTED_INVENTIONS),
            negates_inventions: features.invention
                && (features.negation || task.bias.negates_inventions)
                && settings.allows("negation"),
            inventions_recurse: task.is_recursive() || !task.bias.is_closed,
        }
    }

    /// `A = [B|C]` and `A = []` for the shapes of the examples' terms, and `A = B` in the head.
    fn add_structure(&mut self, task: &Task) {
        self.head.kinds = task.shapes.head.clone();
        for (relation, kinds) in &task.shapes.equations {
            let mut pattern = Pattern::new(*relation, kinds.clone(), 1);
            pattern.ways.push(first_n(kinds.len()) & !1);
            // A term is built only from its parts, and a constant is no use in a new variable.
            pattern.old_positions = Mask::from(kinds.len() == 1);
            self.patterns.push(Pattern { family: Family::Equation, ..pattern });
        }
        self.patterns.push(Pattern {
            ways: vec![0b01, 0b10],
            family: Family::Equation,
            subjects: first_n(self.head.arity()),
            old_positions: 0b11,
            may_repeat: false,
            is_symmetric: true,
            ..Pattern::test(RelationId::EQUAL, vec![Type::ANY; 2])
        });
        self.max_equations = self.head.arity() + 1;
        // As in `drop(0, _, [])`.
        self.head.required &= task.bias.used_in_body(false) as Mask;
    }

    /// The word with constants in each set of the places that may have one.
    fn add_constants(&mut self, task: &Task, Word { pattern, fit }: &Word, features: Features) {
        let name = task.relations[pattern.relation].functor.name;
        let is_allowed = |&position: &usize| {
            let slot = pattern.places.iter().position(|&it| it == Place::Variable(position));
            let is_declared =
                slot.is_some_and(|it| task.bias.constant_places.contains(&(name, it)));
            task.may_be_constant(pattern.kinds[position], features.constants)
                || (is_declared && task.settings.allows("constants"))
        };
        let allowed = mask_of((0..pattern.kinds.len()).filter(is_allowed));
        let room = MAX_CONSTANTS - pattern.constants();
        let sets = (1..first_n(pattern.kinds.len())).filter(|set| set & !allowed == 0);
        let sets = sets.filter(|set| set.count_ones() as usize <= room);
        self.patterns.extend(sets.map(|set| pattern.with_constants(set, *fit)));
    }

    /// Negates the background's patterns, with those that have been given constants.
    fn add_negations(&mut self, task: &Task, features: Features, fitted: std::ops::Range<usize>) {
        for number in 0..fitted.end {
            let pattern = self.patterns[number].clone();
            let name = task.relations[pattern.relation].functor.name;
            let is_declared =
                task.bias.negatable.contains(&name) && task.settings.allows("negation");
            if pattern.is_negated
                || pattern.family != Family::Call
                || !(features.negation || is_declared)
            {
                continue;
            }
            // Unless it is asked for, a constant that rules out one negative only memorises it.
            let support = if features.constants && fitted.contains(&number) { 2 } else { 1 };
            self.patterns.push(Pattern { support, ..pattern.negated() });
            // As in `\+ married(A, _)`, where the predicate can run without those arguments.
            let can_run = |set: &Mask| pattern.ways.iter().any(|way| way & set == 0);
            if features.negation && !fitted.contains(&number) {
                for set in (1..first_n(pattern.kinds.len())).filter(can_run) {
                    self.patterns.push(pattern.without(set, || Place::Anonymous).negated());
                }
            }
        }
        if features.negation {
            let equal = Pattern::test(RelationId::EQUAL, vec![Type::ANY; 2]).negated();
            self.patterns.push(Pattern { may_repeat: false, is_symmetric: true, ..equal });
        }
    }

    /// `A = c`, which becomes a constant in the head. Where the bias does not ask for one, two
    /// positives must share it, or it would only memorise an example.
    fn add_head_constants(&mut self, task: &Task, features: Features) {
        let mode = task.general_head();
        let slots = |is_allowed: &dyn Fn(usize) -> bool| {
            mask_of((0..mode.slots.len()).filter(|&it| is_allowed(it)))
        };
        let is_declared = |slot: usize| {
            let is_named = task.bias.constant_places.contains(&(task.target.name, slot));
            task.may_be_constant(mode.slots[slot].1, false)
                || (is_named && task.settings.allows("constants"))
        };
        let declared = positions(mode, Role::Constant) | slots(&is_declared);
        let others =
            slots(&|slot| task.may_be_constant(mode.slots[slot].1, features.constants)) & !declared;
        for (subjects, support) in [(declared, 1), (others, 2)].into_iter().filter(|it| it.0 != 0) {
            let equal = Pattern::test(RelationId::EQUAL, vec![Type::ANY; 2]);
            self.patterns.push(Pattern {
                ways: vec![0],
                family: Family::Equation,
                subjects,
                support,
                old_positions: 1,
                ..equal.with_constants(0b10, Fit::Values)
            });
        }
        self.max_equations = (declared | others).count_ones() as usize;
    }

    fn add_numbers(&mut self, task: &Task, features: Features) {
        let declared = task.bias.numeric.iter().filter(|_| task.settings.allows("comparisons"));
        for declaration in declared.filter(|_| !features.comparisons) {
            let kinds = declaration.types.iter().map(|name| task.types.find(name)).collect();
            self.add_operation(task, declaration.operation, kinds, declaration.range, features);
        }
        if !features.comparisons {
            return;
        }
        for (_, arity, operation) in Operation::ALL {
            self.add_operation(task, operation, vec![Type::ANY; arity], Range::ANY, features);
        }
        for relation in [RelationId::GREATER, RelationId::AT_LEAST] {
            let test = Pattern::test(relation, vec![Type::ANY; 2]);
            self.patterns.push(Pattern { family: Family::Comparison, may_repeat: false, ..test });
        }
        let difference = arithmetic(RelationId::DIFFERENCE, vec![Type::ANY; 3]);
        for pattern in [&difference, &arithmetic(RelationId::SUM, vec![Type::ANY; 3])] {
            self.patterns.push(pattern.without(0b010, || Place::Fixed(task.one)));
        }
        self.patterns.push(difference);
    }

    fn add_operation(
        &mut self,
        task: &Task,
        operation: Operation,
        kinds: Vec<Type>,
        range: Range,
        features: Features,
    ) {
        let threshold = |relation, fit| {
            let test = Pattern::test(relation, kinds.clone()).with_constants(0b10, fit);
            Pattern { family: Family::Comparison, ..test }
        };
        match operation {
            Operation::AtLeast => {
                self.patterns.push(threshold(RelationId::AT_LEAST, Fit::AtLeast(range)));
                self.patterns.push(threshold(RelationId::NUMBER_AT_LEAST, Fit::AtLeast(range)));
            }
            Operation::AtMost => {
                self.patterns.push(threshold(RelationId::AT_MOST, Fit::AtMost(range)));
                self.patterns.push(threshold(RelationId::NUMBER_AT_MOST, Fit::AtMost(range)));
            }
            Operation::Sum => {
                let has_offsets = task.may_be_constant(kinds[1], features.comparisons);
                let sum = arithmetic(RelationId::SUM, kinds);
                let offset =
                    Pattern { old_positions: 0b10, ..sum.with_constants(0b10, Fit::Offset) };
                self.patterns.push(Pattern { is_symmetric: true, ..sum });
                self.patterns.extend(has_offsets.then_some(offset));
            }
            Operation::Product => {
                let product = arithmetic(RelationId::PRODUCT, kinds);
                self.patterns.push(product.with_constants(0b10, Fit::Factor(range)));
            }
        }
    }

    /// Types that were inferred from the examples miss what rules can derive, such as `[]`.
    fn forget_inferred_types(&mut self) {
        let kinds = self.patterns.iter_mut().flat_map(|pattern| &mut pattern.kinds);
        for kind in kinds.chain(&mut self.head.kinds).filter(|kind| kind.is_inferred()) {
            *kind = Type::ANY;
        }
    }

    /// The same literals and bounds, for the clauses of an invented predicate.
    pub fn for_invention(&self, head: Head) -> Language {
        let mut language = self.clone();
        let is_same = head.kinds == self.head.kinds;
        for pattern in language.patterns.iter_mut().filter(|it| it.subjects != Mask::MAX) {
            pattern.subjects = match pattern.fit {
                Fit::Values if is_same => pattern.subjects,
                Fit::Values => 0,
                _ => first_n(head.arity()),
            };
        }
        language.needed_types.retain(|kind| head.kinds.contains(kind));
        language.recursions = Vec::from_iter(self.inventions_recurse.then_some(head.inputs));
        language.is_likely_function = false;
        language.max_clauses = self.max_clauses.max(2);
        language.max_variables = self.max_variables.max(head.arity());
        Language { head, ..language }
    }

    /// The same without comparisons, and without the literals whose constants are fitted.
    pub fn without_fitted(&self) -> Language {
        let mut language = self.clone();
        language.patterns.retain(|it| it.fit == Fit::None && it.family != Family::Comparison);
        language
    }

    /// The same, with the recursive call.
    pub fn with_recursion(&self, task: &Task, inputs: Mask) -> Language {
        let mut language = self.clone();
        let call = Pattern::new(task.general_head().relation, self.head.kinds.clone(), inputs);
        language.patterns.push(Pattern { callee: Callee::Itself, is_finite: true, ..call });
        language.head.inputs = inputs;
        language.head.generated = 0;
        language
    }

    pub fn has_fitted(&self) -> bool {
        self.patterns.iter().any(|pattern| pattern.fit != Fit::None)
    }

    /// Whether it has constants other than thresholds and factors.
    pub fn has_constants(&self) -> bool {
        self.patterns.iter().any(|pattern| Usage::of(pattern).constants > 0)
    }

    /// Whether it has more than calls of predicates on variables.
    pub fn is_wide(&self) -> bool {
        self.patterns
            .iter()
            .any(|it| it.is_negated || it.fit != Fit::None || it.family != Family::Call)
    }

    pub fn has_numbers(&self) -> bool {
        self.patterns.iter().any(|pattern| Usage::of(pattern).numeric > 0)
    }

    pub fn is_finite(&self) -> bool {
        self.patterns.iter().all(|pattern| pattern.is_finite)
    }

    /// Whether some relation cannot be followed in every direction.
    pub fn is_directed(&self) -> bool {
        self.patterns.iter().any(|pattern| pattern.kinds.len() > 1 && !pattern.ways.contains(&0))
    }

    /// The length of the longest body, with its equations.
    pub fn longest(&self) -> usize {
        self.max_body + self.max_equations
    }

    /// Whether a body with this usage is within the bounds. Only its constants need the body.
    pub fn allows<'a>(&self, usage: Usage, body: impl Iterator<Item = &'a Call>) -> bool {
        // Solving an equation removes a variable.
        let variables = self.head.arity() + usize::from(usage.locals);
        variables <= (self.max_variables + usize::from(usage.equations)).min(MAX_VARIABLES)
            && usize::from(usage.literals) <= self.max_body
            && usize::from(usage.equations) <= self.max_equations
            && usize::from(usage.numeric) <= self.max_numeric
            && (usize::from(usage.constants) <= self.max_constants
                || self.distinct_constants(body) <= self.max_constants)
    }

    fn distinct_constants<'a>(&self, body: impl Iterator<Item = &'a Call>) -> usize {
        let mut constants: smallvec::SmallVec<[Value; 8]> = smallvec![];
        for call in body {
            let count = Usage::of(self.pattern(call)).constants;
            constants.extend_from_slice(&call.constants[..usize::from(count)]);
        }
        constants.sort_unstable();
        constants.dedup();
        constants.len()
    }

    #[inline]
    pub fn pattern(&self, call: &Call) -> &Pattern {
        &self.patterns[usize::from(call.pattern)]
    }

    pub fn literals(&self, body: &[Call]) -> Vec<Literal> {
        body.iter().map(|call| self.pattern(call).literal(call)).collect()
    }

    /// A query may leave the head's variables unbound, so a negation lets the calls that give them
    /// values go first. It stays before a recursive call, which it may be needed to end.
    pub fn goals(&self, body: &[Call]) -> Vec<Goal> {
        let (mut body, mut mentioned) = (body.to_vec(), 0);
        for place in 0..body.len() {
            let is_ready =
                |call: &Call| !self.pattern(call).is_negated || call.mask() & !mentioned == 0;
            let ready = body[place..].iter().position(is_ready);
            if let Some(next) =
                ready.filter(|&next| !self.pattern(&body[place + next]).is_recursive())
            {
                body[place..=place + next].rotate_right(1);
            }
            mentioned |= body[place].mask();
        }
        body.iter().map(|call| self.pattern(call).goal(call)).collect()
    }

    pub fn program<'a>(&self, bodies: impl IntoIterator<Item = &'a [Call]>) -> Program {
        Program::new(self.head.arity(), bodies.into_iter().map(|body| self.goals(body)).collect())
    }

    /// The body in an order that leaves the last argument open, if the directions allow that. A
    /// negation waits until other literals have mentioned its variables.
    pub fn ordered(&self, body: &[Call]) -> Vec<Call> {
        let all_but_last = self.head.inputs & first_n(self.head.arity().saturating_sub(1));
        let as_function = (self.head.outputs() == 0).then(|| self.ordered_from(body, all_but_last));
        let ordered = as_function.flatten().or_else(|| self.ordered_from(body, self.head.inputs));
        ordered.unwrap_or_else(|| body.to_vec())
    }

    /// Whether the body, in this order, runs with the head's last argument unbound.
    pub fn leaves_last_open(&self, body: &[Call]) -> bool {
        let mut bound = self.head.inputs & first_n(self.head.arity().saturating_sub(1));
        body.iter().all(|call| {
            let can_run = self.pattern(call).can_run(call, bound);
            bound |= call.mask();
            can_run
        })
    }

    fn ordered_from(&self, body: &[Call], given: Mask) -> Option<Vec<Call>> {
        let (mut waiting, mut ordered, mut mentioned) = (body.to_vec(), Vec::new(), 0);
        while !waiting.is_empty() {
            let bound = given | mentioned;
            let is_ready = |(_, call): &(usize, &Call)| self.pattern(call).can_run(call, bound);
            let delay = |(_, call): &(usize, &Call)| {
                let is_early = self.pattern(call).is_negated && call.mask() & !mentioned != 0;
                (is_early, call.mask() & bound == 0)
            };
            let (next, call) = waiting.iter().enumerate().filter(is_ready).min_by_key(delay)?;
            mentioned |= call.mask();
            ordered.push(waiting.remove(next));
        }
        Some(ordered)
    }
}

/// `Z is X + Y` or its like, on `X`, `Y` and `Z`.
fn arithmetic(relation: RelationId, kinds: Vec<Type>) -> Pattern {
    Pattern { family: Family::Arithmetic, ..Pattern::new(relation, kinds, 0b011) }
}
