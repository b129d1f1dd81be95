//! Classifier systems, one step at a time.

use crate::builtins::Builtin;
use crate::builtins::text::atomic_text;
use crate::learn::evolve::brigade::{BucketBrigade, Classifier, Message, Pattern, reward};
use crate::learn::options::{Options, finite};
use crate::learn::table::data::tidy;
use crate::term::{Atom, Cell, Error, Heap, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::pure(
        "classifier_fires(+Classifier, +Message, -Posted)",
        "Classifier is Condition:Action, in atoms over 0, 1 and #. It matches Message and posts \
         its action, in which # copies the message's symbol. A list of conditions takes a list of \
         messages.\n\
         ?- classifier_fires('1#':'#0', '11', Posted).\n\
         Posted = '10'.",
        fires,
    ),
    Builtin::pure(
        "classifier_cycle(+State0, -State, +Options)",
        "One round of matching, bidding, paying and posting. A state is state([Condition:Action = \
         Strength, ...], Messages), where a message that classifier N posted is Message-N. The \
         options are bid(B), tax(T), capacity(N), input(Messages) and reward([Pattern-Amount, \
         ...]).\n\
         ?- classifier_cycle(state(['1#':'00' = 100], ['10']), S, [reward(['00'-5])]).\n\
         S = state(['1#':'00'=94.0], ['00'-1]).",
        cycle,
    ),
];

/// Reads strings that must all have one length.
struct Strings<'a> {
    heap: &'a Heap,
    len: Option<usize>,
}

impl Strings<'_> {
    fn pattern(&mut self, term: Cell) -> Result<Pattern> {
        let text = atomic_text(self.heap, self.heap.expect_bound(term)?)
            .filter(|_| self.heap.as_number(term).is_none());
        let pattern = text.and_then(|text| Pattern::parse(&text)).ok_or_else(|| {
            Error::domain("ternary_string", term)
                .because("write an atom of 0, 1 and #, in quotes, as in '01#'")
        })?;
        match *self.len.get_or_insert(pattern.len()) {
            len if len == pattern.len() => Ok(pattern),
            len => Err(Error::domain("same_length", term).because(format!(
                "the strings differ in length: this has {} symbols, and the first has {len}",
                pattern.len()
            ))),
        }
    }

    fn classifier(&mut self, rule: Cell, strength: f64) -> Result<Classifier> {
        let parts = self
            .heap
            .match_compound(rule, Atom::COLON)
            .filter(|it| self.heap.deref(it[0]) != Cell::NIL);
        let [conditions, action] = parts.ok_or_else(|| {
            self.heap
                .mismatch("classifier", rule)
                .because("write Condition:Action, or [Condition, ...]:Action")
        })?;
        let conditions = one_or_more(self.heap, conditions).into_iter().map(|it| self.pattern(it));
        Ok(Classifier {
            conditions: conditions.collect::<Result<_>>()?,
            action: self.pattern(action)?,
            strength,
        })
    }

    /// `Message`, or `Message-N` from one of this many classifiers.
    fn message(&mut self, term: Cell, classifiers: usize) -> Result<Message> {
        let Some([pattern, sender]) = self.heap.match_compound(term, Atom::MINUS) else {
            return Ok(Message { pattern: self.pattern(term)?, sender: None });
        };
        match self.heap.expect_count(sender)? {
            sender if (1..=classifiers).contains(&sender) => {
                Ok(Message { pattern: self.pattern(pattern)?, sender: Some(sender - 1) })
            }
            _ => Err(Error::domain("message", term)
                .because("its sender is the number of a classifier, from 1")),
        }
    }
}

fn one_or_more(heap: &Heap, term: Cell) -> Vec<Cell> {
    heap.expect_list(term).unwrap_or_else(|_| vec![term])
}

/// The sides of a thing and a number that `operator` joins.
fn numbered(heap: &Heap, term: Cell, operator: Atom, form: &str) -> Result<(Cell, f64)> {
    let sides = heap
        .match_compound(term, operator)
        .and_then(|[thing, number]| Some((thing, finite(heap, number)?)));
    sides.ok_or_else(|| heap.mismatch("pair", term).because(format!("write {form}")))
}

fn fires(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let mut strings = Strings { heap, len: None };
    let classifier = strings.classifier(args[0], 0.0)?;
    let messages: Vec<Message> = one_or_more(heap, args[1])
        .into_iter()
        .map(|it| strings.message(it, 0))
        .collect::<Result<_>>()?;
    let posted =
        BucketBrigade { bid: 0.0, tax: 0.0, capacity: 1 }.cycle(&mut [classifier], &messages);
    let Some(message) = posted.first() else { return Ok(false) };
    Ok(heap.unify(args[2], Atom::try_new(&message.pattern.to_string())?.into()))
}

fn cycle(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let options = Options::new(heap, args[2], &[&["bid", "tax", "capacity", "input", "reward"]])?;
    let brigade = BucketBrigade { bid: 0.1, tax: 0.01, capacity: usize::MAX }.with(&options)?;
    let [rules, messages] = heap.match_compound(args[0], "state").ok_or_else(|| {
        heap.mismatch("state", args[0])
            .because("write state([Condition:Action = Strength, ...], Messages)")
    })?;
    let mut strings = Strings { heap, len: None };
    let rules = heap
        .expect_list(rules)?
        .into_iter()
        .map(|it| numbered(heap, it, Atom::EQUALS, "Condition:Action = Strength"));
    let rules: Vec<(Cell, f64)> = rules.collect::<Result<_>>()?;
    let mut classifiers: Vec<Classifier> =
        rules.iter().map(|it| strings.classifier(it.0, it.1)).collect::<Result<_>>()?;
    let messages = heap.expect_list(messages)?.into_iter().chain(options.list("input"));
    let messages: Vec<Message> =
        messages.map(|it| strings.message(it, rules.len())).collect::<Result<_>>()?;

    let posted = brigade.cycle(&mut classifiers, &messages);
    for pair in options.list("reward") {
        let (wanted, amount) = numbered(heap, pair, Atom::MINUS, "reward([Pattern-Amount, ...])")?;
        reward(&mut classifiers, &posted, &strings.pattern(wanted)?, amount);
    }

    let rules = heap.list_of(rules.iter().zip(classifiers), |heap, (rule, classifier)| {
        let strength = heap.float(tidy(classifier.strength));
        heap.compound(Atom::EQUALS, &[rule.0, strength])
    });
    let mut messages = Vec::new();
    for Message { pattern, sender } in posted {
        let pair = [
            Atom::try_new(&pattern.to_string())?.into(),
            Cell::count(sender.map_or(0, |at| at + 1)),
        ];
        messages.push(heap.compound(Atom::MINUS, &pair));
    }
    let messages = heap.list(&messages);
    let state = heap.compound("state", &[rules, messages]);
    Ok(heap.unify(args[1], state))
}
