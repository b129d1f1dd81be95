//! How a table's file was read. Its models keep this, so that later files are read alike.

use super::file::{Decimal, text_of};
use crate::term::{Atom, Cell, Heap, Term};

#[derive(Clone, Default, PartialEq)]
pub struct Format {
    /// If the file or an option showed which.
    pub decimal: Option<Decimal>,
    /// Each column of dates, with its pattern. That is empty if the file did not show the order.
    pub dates: Vec<(String, String)>,
    pub missing: Vec<String>,
    pub folds_case: bool,
    pub class: Option<String>,
    pub ignored: Vec<String>,
    /// Each column's heading and its name, if they differ. With no header, the headings are empty.
    pub names: Vec<(String, String)>,
}

impl Format {
    pub fn date_pattern(&self, column: &str) -> Option<&str> {
        self.dates.iter().find(|(name, _)| name == column).map(|(_, pattern)| pattern.as_str())
    }

    pub fn lacks_header(&self) -> bool {
        !self.names.is_empty() && self.names.iter().all(|(heading, _)| heading.is_empty())
    }

    /// A list of the items that differ from the default. Names are strings, as in `unused/1`.
    pub fn to_term(&self, heap: &mut Heap) -> Cell {
        let mut items: Vec<(&str, Cell)> = Vec::new();
        items.extend(self.class.as_ref().map(|name| ("class", heap.string(name))));
        items.extend(self.decimal.map(|mark| ("decimal", mark.name().into())));
        items.extend(self.folds_case.then_some(("fold_case", Cell::TRUE)));
        for (key, texts) in [("missing", &self.missing), ("ignore", &self.ignored)] {
            items.push((key, heap.list_of(texts, |heap, text| heap.string(text))));
        }
        for (key, pairs) in [("dates", &self.dates), ("names", &self.names)] {
            let list = heap.list_of(pairs, |heap, (left, right)| {
                let sides = [heap.string(left), heap.string(right)];
                heap.compound(Atom::MINUS, &sides)
            });
            items.push((key, list));
        }
        items.retain(|&(_, value)| value != Cell::NIL);
        heap.list_of(items, |heap, (key, value)| heap.compound(key, &[value]))
    }

    pub fn from_term(heap: &Heap, list: Cell) -> Option<Format> {
        let text = |term| text_of(heap, term);
        let pair = |term| {
            let [left, right] = heap.match_compound(term, Atom::MINUS)?;
            text(left).zip(text(right))
        };
        let mut format = Format::default();
        for item in heap.expect_list(list).ok()? {
            let Term::Compound(key, &[value]) = heap.view(item) else { return None };
            let elements = heap.elements(value);
            match key.text().as_str() {
                "class" => format.class = Some(text(value)?),
                "decimal" => {
                    let name = text(value)?;
                    format.decimal = Some(Decimal::ALL.into_iter().find(|it| it.name() == name)?);
                }
                "fold_case" => format.folds_case = heap.expect_bool(value).ok()?,
                "missing" => format.missing = elements.map(text).collect::<Option<_>>()?,
                "ignore" => format.ignored = elements.map(text).collect::<Option<_>>()?,
                "dates" => format.dates = elements.map(pair).collect::<Option<_>>()?,
                "names" => format.names = elements.map(pair).collect::<Option<_>>()?,
                _ => return None,
            }
        }
        Some(format)
    }
}
