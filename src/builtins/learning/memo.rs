//! What was last made from a large term, so that a loop of calls makes it once.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use crate::compile::PredicateId;
use crate::learn::cases::Index;
use crate::learn::table::model::TableModel;
use crate::learn::table::schema::Schema;
use crate::learn::table::unseen::Unseen;
use crate::program::ClauseKey;
use crate::term::{Cell, Heap, Record, Result, Tag};

#[derive(Default)]
pub struct Memos {
    pub model: Memo<TableModel>,
    pub context: Memo<Schema>,
    /// By the predicate that holds each, with its clause.
    pub stored_models: HashMap<PredicateId, (ClauseKey, Arc<TableModel>)>,
    /// What `classify/3` has warned of, for models with a whole schema and with a partial one.
    pub unseen: [Unseen; 2],
    /// The file of the last table, if it failed to load.
    pub failed_table: Option<String>,
    /// The model that `load_model/2` gave, unless a table was loaded since.
    pub loaded_model: Option<Schema>,
    /// The canonical paths of the data that was loaded, and of what was saved.
    pub loaded_files: HashSet<PathBuf>,
    pub saved_files: HashSet<PathBuf>,
    /// One for each way of indexing.
    pub case_indexes: [Memo<Index>; 2],
}

pub struct Memo<T>(Option<Made<T>>);

struct Made<T> {
    value: Arc<T>,
    from: Record,
    /// Where that term last lay. Comparing a block of cells is far quicker than copying a term.
    place: Option<Place>,
}

/// A ground term, and a copy of a block of the heap that holds all of it.
struct Place {
    root: Cell,
    block: Range<usize>,
    cells: Vec<Cell>,
}

impl Place {
    /// `None` if the term has variables, or if it is thinly spread or far larger than its `record`.
    fn of(heap: &Heap, root: Cell, record: &Record) -> Option<Place> {
        let (cells, size) = (heap.cells(), record.cells().len());
        let (mut pending, mut steps) = (vec![root], 0);
        let (mut low, mut high) = (cells.len(), 0);
        while let Some(cell) = pending.pop() {
            let start = cell.address();
            let end = start
                + match cell.tag() {
                    Tag::Struct | Tag::Boxed => 1 + cells[start].functor().arity,
                    Tag::List => 2,
                    _ if cell.is_var() && !heap.is_var(cell) => 1,
                    _ if cell.is_var() => return None,
                    _ => continue,
                };
            if !cell.is(Tag::Boxed) {
                pending.extend(cells[start..end].iter().filter(|it| it.is_pointer()));
            }
            (low, high) = (low.min(start), high.max(end));
            steps += 1;
            if steps.max(high - low) > 8 * size {
                return None;
            }
        }
        Some(Place { root, block: low..high, cells: cells.get(low..high)?.to_vec() })
    }

    fn holds(&self, heap: &Heap, root: Cell) -> bool {
        // Without an early exit, this is done in vector registers.
        let difference = |cells: &[Cell]| {
            cells.iter().zip(&self.cells).fold(0, |bits, (a, b)| bits | (a.bits() ^ b.bits()))
        };
        root == self.root && heap.cells().get(self.block.clone()).map(difference) == Some(0)
    }
}

impl<T> Default for Memo<T> {
    fn default() -> Memo<T> {
        Memo(None)
    }
}

impl<T> Memo<T> {
    pub fn get(
        &mut self,
        heap: &Heap,
        term: Cell,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let root = heap.deref(term);
        if let Some(Made { value, place: Some(place), .. }) = &self.0
            && place.holds(heap, root)
        {
            return Ok(value.clone());
        }
        let from = Record::new(heap, root);
        let made = match self.0.take() {
            Some(made) if made.from == from => Made { place: Place::of(heap, root, &from), ..made },
            _ => Made { value: Arc::new(make()?), from, place: None },
        };
        Ok(self.0.insert(made).value.clone())
    }
}
