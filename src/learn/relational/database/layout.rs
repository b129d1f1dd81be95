//! The columns of a table, and how its file was read. A model keeps this, so that another file of
//! the same table is read alike.

use crate::learn::table::format::Format;
use crate::learn::table::schema::{Attribute, Schema};
use crate::term::{Atom, Cell, Functor, Heap};

#[derive(Clone)]
pub struct Layout {
    pub name: Atom,
    pub columns: Vec<(Atom, Kind)>,
    /// For each column of few texts, those texts.
    pub labels: Vec<Vec<Atom>>,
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

    /// `table(Name, [Column-Kind, ...], Format)`. A list of labels stands for the kind `text`.
    pub fn to_term(&self, heap: &mut Heap) -> Cell {
        let columns = self.columns.iter().zip(&self.labels);
        let columns = heap.list_of(columns, |heap, (&(name, kind), labels)| {
            let kind = match kind {
                Kind::Text if !labels.is_empty() => heap.list_of(labels, |_, &label| label.into()),
                _ => KINDS[kind as usize].0.into(),
            };
            heap.compound(Atom::MINUS, &[name.into(), kind])
        });
        let format = self.format.to_term(heap);
        heap.compound("table", &[self.name.into(), columns, format])
    }

    pub fn from_term(heap: &Heap, term: Cell) -> Option<Layout> {
        let [name, columns, format] = heap.match_compound(term, "table")?;
        let column = |pair| {
            let [name, kind] = heap.match_compound(pair, Atom::MINUS)?;
            let labels = heap.elements(kind).map(|label| heap.expect_atom(label).ok());
            let labels: Vec<Atom> = labels.collect::<Option<_>>()?;
            let named = KINDS.iter().find(|known| heap.deref(kind) == known.0.into());
            let kind = if labels.is_empty() { named?.1 } else { Kind::Text };
            Some(((heap.expect_atom(name).ok()?, kind), labels))
        };
        let columns = heap.expect_list(columns).ok()?.into_iter().map(column);
        let (columns, labels) = columns.collect::<Option<(Vec<_>, Vec<_>)>>()?;
        let (name, format) = (heap.expect_atom(name).ok()?, Format::from_term(heap, format)?);
        Some(Layout { name, columns, labels, format })
    }
}
