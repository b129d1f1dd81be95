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
        cells.into_iter().for_each(|cell| self.add_cell(&guarded(cell.as_ref())));
        self.0.write_record(None::<&[u8]>).expect("memory takes any write");
    }

    /// Starts a row with the cells of another file, which may have guarded them already.
    pub fn copy_cells<'a>(&mut self, cells: impl Iterator<Item = &'a str>) {
        for cell in cells {
            self.add_cell(&if cell.starts_with('\'') { cell.into() } else { guarded(cell) });
        }
    }

    fn add_cell(&mut self, cell: &str) {
        self.0.write_field(cell).expect("memory takes any write");
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0.into_inner().expect("memory takes any write")
    }
}

fn starts_as_formula(cell: &str) -> bool {
    let cell = cell.trim_start_matches('\'');
    cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@'])
}

/// Text that would be run as a formula gets a leading apostrophe. A signed number is no formula,
/// nor is a lone sign.
fn guarded(cell: &str) -> Cow<'_, str> {
    let bare = cell.replace([',', '.', ' ', '%'], "");
    let is_harmless = matches!(bare.as_str(), "+" | "-") || bare.parse().is_ok_and(f64::is_finite);
    if starts_as_formula(cell) && !is_harmless { format!("'{cell}").into() } else { cell.into() }
}

/// The text that a cell was written for.
#[inline]
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| starts_as_formula(rest)).unwrap_or(cell)
}
