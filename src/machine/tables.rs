//! What tabling remembers: each call's answers and, while it is incomplete, who waits for them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::consumer::Consumer;
use crate::compile::PredicateId;
use crate::term::{Cell, Heap, RecordSet, Result};

/// What a table costs beside its answers, in cells.
const TABLE_OVERHEAD: usize = 20;

#[derive(Default)]
pub struct Tables {
    /// The edition of the program that they hold for.
    edition: u64,
    calls: RecordSet,
    /// By the number of the call.
    states: Vec<State>,
    /// The incomplete tables, oldest first. A table is known by its position here.
    pub stack: Vec<Incomplete>,
    /// The calls whose clauses are running, innermost last.
    pub generators: Vec<Generator>,
    /// The tables that have answers which some consumer has not seen.
    agenda: Vec<usize>,
    /// For `forget`: the calls by their predicate and by any constant that is their first argument,
    /// and how many are in there.
    index: FxHashMap<(Cell, Option<Cell>), Vec<usize>>,
    indexed: usize,
    /// In cells.
    size: usize,
}

#[derive(Clone)]
pub enum State {
    Fresh,
    Incomplete(usize),
    Complete(Arc<RecordSet>),
}

pub struct Generator {
    pub position: usize,
    /// The level of its choicepoint.
    pub level: usize,
    /// The oldest table that it has come to depend on. If that is its own, it leads a strongly
    /// connected component, and can complete it.
    pub oldest: usize,
    agenda_length: usize,
}

pub struct Incomplete {
    call: usize,
    pub predicate: PredicateId,
    /// The values of the call's variables, in each answer.
    pub answers: RecordSet,
    pub consumers: Vec<Consumer>,
    /// The consumers before this have seen every answer.
    next_consumer: usize,
    is_on_agenda: bool,
    modes: Option<Box<Modes>>,
}

/// For a table with modes: the keys, and the number of the best answer that each has so far.
#[derive(Default)]
struct Modes {
    keys: RecordSet,
    best: Vec<usize>,
    is_outdone: Vec<bool>,
}

impl Tables {
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.stack.is_empty()
    }

    pub fn size(&self) -> usize {
        self.size + self.calls.size()
    }

    pub fn clear_if_idle(&mut self) {
        if self.is_idle() {
            *self = Tables { edition: self.edition, ..Tables::default() };
        }
    }

    /// Forgets what held for an earlier edition, unless it is in use.
    #[inline]
    pub fn update_to(&mut self, edition: u64) {
        if self.edition != edition && self.is_idle() {
            *self = Tables { edition, ..Tables::default() };
        }
    }

    /// Forgets the complete tables of the calls whose key unifies with `key`.
    pub fn forget(&mut self, heap: &mut Heap, key: &[Cell]) {
        for call in std::mem::replace(&mut self.indexed, self.states.len())..self.states.len() {
            let own = self.calls.cells(call);
            let first = own.get(1).copied().filter(|it| !it.is_pointer());
            self.index.entry((own[0], first)).or_default().push(call);
        }
        let calls = match key.get(1).map(|&it| heap.deref(it)).filter(|it| !it.is_pointer()) {
            None => Vec::from_iter(0..self.states.len()),
            first => {
                let lists = [first, None].map(|first| self.index.get(&(key[0], first)));
                lists.into_iter().flatten().flatten().copied().collect()
            }
        };
        let (wanted, mark) = (heap.list(key), heap.mark());
        for call in calls {
            let state = &mut self.states[call];
            let State::Complete(answers) = state else { continue };
            if self.calls.cells(call)[0] != key[0] {
                continue;
            }
            let start = self.calls.load(call, heap);
            let own = heap.cells()[start..start + key.len()].to_vec();
            let own = heap.list(&own);
            if heap.can_unify(own, wanted) {
                self.size -= TABLE_OVERHEAD + answers.size();
                *state = State::Fresh;
            }
            heap.release(mark);
        }
    }

    /// The number and the state of the call that is a variant of `key`.
    #[inline]
    pub fn find(&mut self, heap: &Heap, key: &[Cell]) -> Result<(usize, State)> {
        let call = self.calls.insert(heap, key)?;
        if call == self.states.len() {
            self.states.push(State::Fresh);
        }
        Ok((call, self.states[call].clone()))
    }

    /// How many distinct variables a call has.
    #[inline]
    pub fn variable_count(&self, call: usize) -> usize {
        let cells = self.calls.cells(call).iter().enumerate();
        cells.filter(|&(address, &cell)| cell == Cell::var(address)).count()
    }

    /// Opens the table of a fresh call, and gives its position.
    pub fn open(&mut self, call: usize, predicate: PredicateId, level: usize) -> usize {
        let (position, agenda_length) = (self.stack.len(), self.agenda.len());
        let (answers, consumers, next_consumer, is_on_agenda, modes) = Default::default();
        self.stack.push(Incomplete {
            call,
            predicate,
            answers,
            consumers,
            next_consumer,
            is_on_agenda,
            modes,
        });
        self.generators.push(Generator { position, level, oldest: position, agenda_length });
        self.states[call] = State::Incomplete(position);
        self.size += TABLE_OVERHEAD;
        position
    }

    #[inline]
    pub fn add_answer(&mut self, position: usize, heap: &Heap, values: &[Cell]) -> Result<()> {
        let records = &mut self.stack[position].answers;
        let (count, size) = (records.len(), records.size());
        if records.insert(heap, values)? == count {
            self.size += records.size() - size;
            self.announce(position, 0);
        }
        Ok(())
    }

    /// The number of a key, in a table with modes, and that of its best answer so far.
    #[inline]
    pub fn best_answer(
        &mut self,
        position: usize,
        heap: &Heap,
        key: Cell,
    ) -> Result<(usize, Option<usize>)> {
        let modes = self.stack[position].modes.get_or_insert_default();
        let size = modes.keys.size();
        let number = modes.keys.insert(heap, heap.args(key))?;
        self.size += modes.keys.size() - size;
        Ok((number, modes.best.get(number).copied()))
    }

    /// Makes an answer the best for its key, whose number `best_answer` has given.
    pub fn replace_answer(
        &mut self,
        position: usize,
        heap: &Heap,
        number: usize,
        key_and_values: [Cell; 2],
    ) -> Result<()> {
        let table = &mut self.stack[position];
        let (modes, size) = (table.modes.get_or_insert_default(), table.answers.size());
        let answer = table.answers.push(heap, &key_and_values)?;
        match modes.best.get_mut(number) {
            Some(best) => modes.is_outdone[std::mem::replace(best, answer)] = true,
            None => modes.best.push(answer),
        }
        modes.is_outdone.push(false);
        self.size += table.answers.size() - size;
        self.announce(position, 0);
        Ok(())
    }

    pub fn add_consumer(&mut self, position: usize, consumer: Consumer) {
        if let Some(generator) = self.generators.last_mut() {
            generator.oldest = generator.oldest.min(position);
        }
        self.size += consumer.size();
        self.stack[position].consumers.push(consumer);
        self.announce(position, self.stack[position].consumers.len() - 1);
    }

    /// Notes that the consumers from `first` on may have answers to see.
    #[inline]
    fn announce(&mut self, position: usize, first: usize) {
        let table = &mut self.stack[position];
        table.next_consumer = table.next_consumer.min(first);
        if !table.consumers.is_empty() && !std::mem::replace(&mut table.is_on_agenda, true) {
            self.agenda.push(position);
        }
    }

    /// A table, a consumer and an answer that it has not seen, if the innermost generator leads.
    #[inline]
    pub fn next_work(&mut self) -> Option<(usize, usize, usize)> {
        let leader = self.generators.last().filter(|it| it.oldest == it.position)?;
        while let Some(&position) = self.agenda[leader.agenda_length..].last() {
            let table = &mut self.stack[position];
            while table.next_consumer < table.consumers.len() {
                if let Some(answer) = table.next_answer(table.next_consumer) {
                    return Some((position, table.next_consumer, answer));
                }
                table.next_consumer += 1;
            }
            table.is_on_agenda = false;
            self.agenda.pop();
        }
        None
    }

    /// Ends the innermost generator, and with a leader its component. Gives its table's state.
    pub fn close_generator(&mut self) -> State {
        let generator = self.generators.pop().expect("a choicepoint stands for each generator");
        let call = self.stack[generator.position].call;
        if let Some(outer) = self.generators.last_mut() {
            outer.oldest = outer.oldest.min(generator.oldest);
        }
        if generator.oldest == generator.position {
            for table in self.stack.drain(generator.position..) {
                self.size -= table.size();
                let (call, answers) = (table.call, table.finish());
                self.size += TABLE_OVERHEAD + answers.size();
                self.states[call] = State::Complete(Arc::new(answers));
            }
        }
        self.states[call].clone()
    }

    /// Throws away the half-filled tables of the innermost generator.
    pub fn abandon_generator(&mut self) {
        let Some(Generator { position, oldest, agenda_length, .. }) = self.generators.pop() else {
            return;
        };
        for table in self.stack.drain(position..) {
            self.size -= table.size();
            self.states[table.call] = State::Fresh;
        }
        self.agenda.extract_if(agenda_length.., |table| *table >= position).for_each(drop);
        for table in &mut self.stack[oldest..] {
            let orphans = table.consumers.extract_if(.., |consumer| consumer.owner >= position);
            self.size -= orphans.map(|consumer| consumer.size()).sum::<usize>();
            table.next_consumer = 0;
        }
    }
}

impl Incomplete {
    /// Takes the next answer that a consumer has not seen, and that no better one has replaced.
    #[inline]
    pub fn next_answer(&mut self, consumer: usize) -> Option<usize> {
        let seen = &mut self.consumers[consumer].seen;
        while *seen < self.answers.len() {
            *seen += 1;
            if self.modes.as_ref().is_none_or(|modes| !modes.is_outdone[*seen - 1]) {
                return Some(*seen - 1);
            }
        }
        None
    }

    fn size(&self) -> usize {
        let waiting: usize = self.consumers.iter().map(Consumer::size).sum();
        let keys = self.modes.as_ref().map_or(0, |modes| modes.keys.size());
        TABLE_OVERHEAD + self.answers.size() + waiting + keys
    }

    fn finish(mut self) -> RecordSet {
        if let Some(modes) = self.modes {
            self.answers = self.answers.selection(&modes.best);
        }
        self.answers.close();
        self.answers
    }
}
