//! Writing rows that a spreadsheet opens as the text that they are.

use std::borrow::Cow;

pub struct Spreadsheet(csv::Writer<Vec<u8>>);

impl Spreadsheet {
    pub fn new(separator: u8) -> Spreadsheet {
        Spreadsheet(
            csv::WriterBuilder::new().delimiter(separator).flexible(true).from_writer(Vec::new()),
        )
    }

    pub fn add_row<S: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = S>) {
        for cell in cells {
            self.0.write_field(inert(cell.as_ref()).as_bytes()).expect("memory takes any write");
        }
        self.0.write_record(None::<&[u8]>).expect("memory takes any write");
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0.into_inner().expect("memory takes any write")
    }
}

/// Text that would be run as a formula gets a leading apostrophe. A signed number is no formula.
fn inert(cell: &str) -> Cow<'_, str> {
    let is_formula =
        cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula && !cell.replace(',', ".").parse::<f64>().is_ok_and(f64::is_finite) {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}
