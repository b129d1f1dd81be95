//! What was last made from a large term, so that a loop of calls makes it once.

use std::sync::Arc;

use crate::learn::cases::Index;
use crate::learn::table::model::TableModel;
use crate::learn::table::schema::Schema;
use crate::learn::table::unseen::Unseen;
use crate::term::{Cell, Heap, Record, Result};

#[derive(Default)]
pub struct Memos {
    pub model: Memo<TableModel>,
    pub context: Memo<Schema>,
    /// What `classify/3` has warned of, for models with a whole schema and with a partial one.
    pub unseen: [Unseen; 2],
    /// The file of the last table, if it failed to load.
    pub failed_table: Option<String>,
    /// One for each way of indexing.
    pub case_indexes: [Memo<Index>; 2],
}

pub struct Memo<T>(Option<(Record, Arc<T>)>);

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
        let key = Record::new(heap, term);
        match &self.0 {
            Some((known, made)) if *known == key => Ok(made.clone()),
            _ => Ok(self.0.insert((key, Arc::new(make()?))).1.clone()),
        }
    }
}
