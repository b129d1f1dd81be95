//! Conditions as the goals of plain Prolog clauses.

use super::condition::{Condition, Order};
use super::schema::{Schema, number_term};
use super::symbol::written;
use crate::learn::goal::template;
use crate::term::{Atom, Cell, Heap};

/// Builds the body of one clause, whose object is the variable `object`.
struct Body<'a> {
    heap: &'a mut Heap,
    schema: &'a Schema,
    object: Cell,
}

/// `Name(X, Class) :- Goals`, for clauses of which at most one succeeds. With `commit`, it is
/// `Name(X, C) :- Goals, !, C = Class`, which holds even when it is called with a class.
pub fn clause(
    heap: &mut Heap,
    schema: &Schema,
    name: Atom,
    conditions: &[Condition],
    class: u32,
    commit: bool,
) -> Cell {
    let object = heap.new_var();
    let mut goals = Body { heap, schema, object }.goals(conditions);
    let mut class = schema.classes[class].to_term(heap);
    if commit {
        let answer = heap.new_var();
        goals.extend([Atom::CUT.into(), heap.compound(Atom::EQUALS, &[answer, class])]);
        class = answer;
    }
    let head = heap.compound(name, &[object, class]);
    heap.clause(head, &goals)
}

/// `Name(Object, Class) :- Body`, from the text of a body with `values` for its other variables.
/// Where the object gives a number for a discretized attribute, the body sees its range.
pub fn clause_from_text(
    heap: &mut Heap,
    schema: &Schema,
    name: Atom,
    body: &str,
    values: &[(&str, Cell)],
) -> Cell {
    const TO_RANGES: &str = "findall(Name = Range, (member(Name = Value, Given), (number(Value), \
        member(range(Name, Most, Range), Ranges), (Most == none ; Value =< Most) -> true ; Range = \
        Value)), Object), ";
    let mut ranges = Vec::new();
    for (name, attribute) in schema.names().iter().zip(&schema.attributes) {
        let Some(cuts) = &attribute.cuts else { continue };
        for (at, range) in attribute.values.symbols().iter().enumerate() {
            let most = cuts.get(at).map_or("none".into(), |&cut| number_term(heap, cut));
            let args = [name.to_term(heap), most, range.to_term(heap)];
            ranges.push(heap.compound("range", &args));
        }
    }
    let (first, object) = if ranges.is_empty() { ("", "Object") } else { (TO_RANGES, "Given") };
    let head = [heap.new_var(), heap.new_var()];
    let own = [(object, head[0]), ("Class", head[1]), ("Ranges", heap.list(&ranges))];
    let body = template(heap, &format!("{first}{body}"), &[&own, values].concat());
    let head = heap.compound(name, &head);
    heap.clause(head, &[body])
}

/// `Name(Key, X, Answer) :- Goals`.
pub fn keyed_clause(
    heap: &mut Heap,
    schema: &Schema,
    name: Atom,
    key: Cell,
    condition: &Condition,
    answer: Cell,
) -> Cell {
    let object = heap.new_var();
    let goals = Body { heap, schema, object }.goals(std::slice::from_ref(condition));
    let head = heap.compound(name, &[key, object, answer]);
    heap.clause(head, &goals)
}

/// The name of a predicate that helps `name/2`, as in `class_of_vote`.
pub fn helper(name: Atom, job: &str) -> Atom {
    Atom::new(&format!("{name}_{job}"))
}

/// A text in which each `$job` is the name of that helper.
pub fn with_helpers(heap: &Heap, text: &str, name: Atom) -> String {
    let mut pieces = text.split('$');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| {
        let (job, rest) = piece.split_at(piece.find('(').unwrap_or(piece.len()));
        text + &written(heap, helper(name, job).into()) + rest
    })
}

/// `Name(X, Y) :- Goals, Y is Constant + Coefficient * Value + ...`. The value of an attribute with
/// a list of `values` is 1 if the object has one of them, and else 0.
pub fn formula_clause<'a>(
    heap: &mut Heap,
    schema: &Schema,
    name: Atom,
    conditions: &[Condition],
    constant: f64,
    terms: impl Iterator<Item = (f64, usize, &'a [u32])>,
) -> Cell {
    let (object, result, mut sum) = (heap.new_var(), heap.new_var(), heap.float(constant));
    let mut body = Body { heap, schema, object };
    let mut goals = body.goals(conditions);
    for (coefficient, attribute, values) in terms {
        let value = body.heap.new_var();
        if values.is_empty() {
            goals.extend([body.has(attribute, value), body.heap.compound("number", &[value])]);
        } else {
            let test = body.goal(&Condition::one_of(attribute, values.to_vec()));
            goals.push(template(
                body.heap,
                "Test -> X = 1 ; X = 0",
                &[("Test", test), ("X", value)],
            ));
        }
        let product = [body.heap.float(coefficient.abs()), value];
        let product = body.heap.compound("*", &product);
        sum = body.heap.compound(if coefficient < 0.0 { "-" } else { "+" }, &[sum, product]);
    }
    goals.push(heap.compound("is", &[result, sum]));
    let head = heap.compound(name, &[object, result]);
    heap.clause(head, &goals)
}

impl Body<'_> {
    fn goals(&mut self, conditions: &[Condition]) -> Vec<Cell> {
        let mut goals = Vec::new();
        let mut numbers: Vec<(usize, Cell)> = Vec::new();
        for condition in conditions {
            match condition {
                &Condition::Is(attribute, code) => self.is_in(attribute, &[code], &mut goals),
                Condition::In(attribute, codes) => self.is_in(*attribute, codes, &mut goals),
                &Condition::Compare(attribute, order, threshold) => {
                    let known = numbers.iter().find(|(other, _)| *other == attribute);
                    let value = known.map(|&(_, value)| value).unwrap_or_else(|| {
                        let value = self.heap.new_var();
                        goals.push(self.has(attribute, value));
                        goals.push(self.heap.compound("number", &[value]));
                        numbers.push((attribute, value));
                        value
                    });
                    goals.push(self.compare(value, order, threshold));
                }
                &Condition::Missing(attribute) => {
                    let is_known = self.is_known(attribute);
                    goals.push(self.heap.compound(Atom::NOT_PROVABLE, &[is_known]));
                }
                Condition::Not(inner) if let Condition::Missing(at) = **inner => {
                    goals.push(self.is_known(at))
                }
                Condition::Not(inner) => {
                    let inner = self.goal(inner);
                    goals.push(self.heap.compound(Atom::NOT_PROVABLE, &[inner]));
                }
                Condition::All(parts) => goals.extend(self.goals(parts)),
                Condition::Any(parts) => {
                    let parts: Vec<Cell> = parts.iter().map(|part| self.goal(part)).collect();
                    goals.push(self.disjunction(parts));
                }
            }
        }
        goals
    }

    fn goal(&mut self, condition: &Condition) -> Cell {
        let goals = self.goals(std::slice::from_ref(condition));
        self.heap.conjunction(&goals)
    }

    fn disjunction(&mut self, goals: Vec<Cell>) -> Cell {
        let either = |rest, goal| self.heap.compound(Atom::SEMICOLON, &[goal, rest]);
        goals.into_iter().rev().reduce(either).unwrap_or(Atom::FAIL.into())
    }

    fn has(&mut self, attribute: usize, value: Cell) -> Cell {
        let pair = self.schema.pair(self.heap, attribute, value);
        self.heap.compound("memberchk", &[pair, self.object])
    }

    fn is_known(&mut self, attribute: usize) -> Cell {
        let (value, is_numeric) =
            (self.heap.new_var(), self.schema.attributes[attribute].is_numeric);
        let values = [("Has", self.has(attribute, value)), ("V", value)];
        template(self.heap, if is_numeric { "Has, number(V)" } else { "Has, V \\== (?)" }, &values)
    }

    fn compare(&mut self, value: Cell, order: Order, threshold: f64) -> Cell {
        let threshold = number_term(self.heap, threshold);
        self.heap.compound(order.atom(), &[value, threshold])
    }

    fn is_in(&mut self, attribute: usize, codes: &[u32], goals: &mut Vec<Cell>) {
        let schema = self.schema;
        let names = codes.iter().map(|&code| schema.value(attribute, code).to_term(self.heap));
        let names: Vec<Cell> = names.collect();
        let cuts = &schema.attributes[attribute].cuts;
        if let (&[name], None) = (&names[..], cuts) {
            return goals.push(self.has(attribute, name));
        }
        let (value, names) = (self.heap.new_var(), self.heap.list(&names));
        goals.push(self.has(attribute, value));
        let by_name = self.heap.compound("memberchk", &[value, names]);
        let Some(cuts) = cuts else { return goals.push(by_name) };

        // An object may give a discretized attribute as a range's name or as a number.
        let ranges = codes.iter().map(|&code| self.within(value, cuts, code as usize)).collect();
        let (is_number, ranges) =
            (self.heap.compound("number", &[value]), self.disjunction(ranges));
        let by_number = self.heap.compound(Atom::ARROW, &[is_number, ranges]);
        goals.push(self.disjunction(vec![by_number, by_name]));
    }

    fn within(&mut self, value: Cell, cuts: &[f64], range: usize) -> Cell {
        let low = range.checked_sub(1).and_then(|at| cuts.get(at)).map(|&cut| (Order::Above, cut));
        let ends = low.into_iter().chain(cuts.get(range).map(|&cut| (Order::AtMost, cut)));
        let goals: Vec<Cell> = ends.map(|(order, cut)| self.compare(value, order, cut)).collect();
        self.heap.conjunction(&goals)
    }
}
