//! The loaded table: `example/2` and `attribute/2`, whether they are facts or a view of columns.

use std::any::Any;
use std::sync::Arc;

use super::data::Table;
use super::examples::{Adherence, Builder};
use super::schema::{Attribute, Schema};
use super::symbol::Symbol;
use crate::learn::host::Host;
use crate::program::Rows;
use crate::term::{Cell, Error, Functor, Heap, Result};

struct Examples(Arc<Table>);

struct Attributes(Arc<Schema>);

impl Rows for Examples {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn build(&self, row: usize, heap: &mut Heap) -> Cell {
        self.0.example(row, heap)
    }
}

impl Rows for Attributes {
    fn len(&self) -> usize {
        self.0.attributes.len()
    }

    fn build(&self, row: usize, heap: &mut Heap) -> Cell {
        let args = [self.0.name(row).to_term(heap), self.0.attributes[row].to_term(heap)];
        heap.compound("attribute", &args)
    }
}

fn view<T: Rows>(host: &mut dyn Host, name: &str) -> Option<Arc<T>> {
    let rows: Arc<dyn Any + Send + Sync> = host.program().rows(Functor::named(name, 2))?;
    rows.downcast().ok()
}

pub fn install(host: &mut dyn Host, table: Table) {
    host.program()
        .define_rows(Functor::named("attribute", 2), Arc::new(Attributes(table.schema.clone())));
    host.program().define_rows(Functor::named("example", 2), Arc::new(Examples(Arc::new(table))));
}

/// Every answer of one of the user's predicates, which may be undefined.
pub fn facts(host: &mut dyn Host, name: &str, arity: usize) -> Result<Vec<Cell>> {
    let functor = Functor::named(name, arity);
    let goal = host.heap().skeleton(functor);
    if host.is_defined(functor) { host.answers(goal, goal) } else { Ok(Vec::new()) }
}

/// The schema of the table that was loaded from a file, if there is one.
pub fn file_schema(host: &mut dyn Host) -> Option<Arc<Schema>> {
    view::<Attributes>(host, "attribute").map(|attributes| attributes.0.clone())
}

/// What `attribute/2` says.
pub fn declarations(host: &mut dyn Host) -> Result<Arc<Schema>> {
    if let Some(schema) = file_schema(host) {
        return Ok(schema);
    }
    let mut schema = Schema::default();
    for fact in facts(host, "attribute", 2)? {
        let heap = host.heap();
        let (name, values) = (heap.args(fact)[0], heap.args(fact)[1]);
        schema.add(
            Symbol::new(heap, heap.expect_bound(name)?),
            Attribute::from_term(heap, name, values)?,
        );
    }
    Ok(Arc::new(schema))
}

/// The table that `example/2` holds, which may be empty.
pub fn table(host: &mut dyn Host) -> Result<Arc<Table>> {
    let declared = declarations(host)?;
    if let Some(view) =
        view::<Examples>(host, "example").filter(|it| Arc::ptr_eq(&it.0.schema, &declared))
    {
        return Ok(view.0.clone());
    }
    let mut builder = Builder::declaring(
        &declared,
        if declared.attributes.is_empty() { Adherence::Open } else { Adherence::Strict },
    );
    let functor = Functor::named("example", 2);
    if host.is_defined(functor) {
        let goal = host.heap().skeleton(functor);
        host.for_each_answer(goal, &mut |heap| builder.add(heap, goal).map(|()| true))?;
    }
    if let Some(name) = builder.passed_over.symbols().first() {
        host.note(&format!(
            "Examples have a value for {name}, which attribute/2 does not declare, so it is not \
             used."
        ));
    }
    Ok(Arc::new(builder.finish()))
}

/// The examples to learn from: a list, or else those that are loaded. There is at least one.
pub fn training(host: &mut dyn Host, list: Option<Cell>) -> Result<Arc<Table>> {
    let table = match list {
        Some(list) => Arc::new(
            Builder::declaring(&*declarations(host)?, Adherence::Open)
                .of_list(host.heap(), list)?,
        ),
        None => table(host)?,
    };
    match (table.len(), list) {
        (0, Some(list)) => {
            Err(Error::domain("non_empty_list", list)
                .because("there are no examples to learn from"))
        }
        (0, None) => {
            let example = host.heap().indicator(Functor::named("example", 2));
            let cause = "there are no examples: consult facts such as example(yes, [pat = some]), \
                         or call load_table(File)";
            Err(Error::existence("table", example).because(cause))
        }
        _ => Ok(table),
    }
}

/// Whether a list starts with an example of a table.
pub fn are_examples(heap: &Heap, list: Cell) -> bool {
    heap.elements(list)
        .next()
        .is_some_and(|first| heap.match_compound::<2>(first, "example").is_some())
}
