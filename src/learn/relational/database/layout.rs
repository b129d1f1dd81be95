//! The columns of a table, and how its file was read. A model keeps this, so that another file of
//! the same table is read alike.

use crate::learn::table::format::Format;
use crate::learn::table::schema::{Attribute, Schema};
use crate::term::{Atom, Cell, Functor, Heap};

#[derive(Clone)]
pub struct Layout {
    pub name: Atom,
    pub columns: Vec<(Atom, Kind)>,
    pub format: Format,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    /// Years with a fraction.
    Date,
    Text,
    /// A label or a key that is a number wherever it spells one.
    Code,
}

const KINDS: [(&str, Kind); 4] =
    [("number", Kind::Number), ("date", Kind::Date), ("text", Kind::Text), ("code", Kind::Code)];

impl Kind {
    pub fn is_ordered(self) -> bool {
        matches!(self, Kind::Number | Kind::Date)
    }
}

impl Layout {
    pub fn functor(&self) -> Functor {
        Functor::new(self.name, self.columns.len())
    }

    /// What a later file is read by. It need not have the `hidden` column.
    pub fn schema(&self, hidden: Option<usize>) -> Schema {
        let mut schema = Schema::default();
        schema.format = self.format.clone();
        for (at, &(name, kind)) in self.columns.iter().enumerate() {
            if hidden == Some(at) {
                schema.unused.add(name.into());
            } else {
                let attribute = Attribute { is_numeric: kind.is_ordered(), ..Attribute::default() };
                schema.add(name.into(), attribute);
            }
        }
        schema
    }

    /// `table(Name, [Column-Kind, ...], Format)`.
    pub fn to_term(&self, heap: &mut Heap) -> Cell {
        let columns = heap.list_of(&self.columns, |heap, &(name, kind)| {
            heap.compound(Atom::MINUS, &[name.into(), KINDS[kind as usize].0.into()])
        });
        let format = self.format.to_term(heap);
        heap.compound("table", &[self.name.into(), columns, format])
    }

    pub fn from_term(heap: &Heap, term: Cell) -> Option<Layout> {
        let [name, columns, format] = heap.match_compound(term, "table")?;
        let column = |pair| {
            let [name, kind] = heap.match_compound(pair, Atom::MINUS)?;
            let kind = KINDS.iter().find(|known| heap.deref(kind) == known.0.into())?;
            Some((heap.expect_atom(name).ok()?, kind.1))
        };
        Some(Layout {
            name: heap.expect_atom(name).ok()?,
            columns: heap
                .expect_list(columns)
                .ok()?
                .into_iter()
                .map(column)
                .collect::<Option<_>>()?,
            format: Format::from_term(heap, format)?,
        })
    }
}
