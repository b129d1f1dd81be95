//! Figures and tables as text for a person to read.

/// A table of a report, with each cell as it is printed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Table {
    /// A row may lack its last cells.
    pub rows: Vec<Vec<String>>,
    /// Whether the first row names the columns.
    pub has_headings: bool,
    /// How many columns are aligned to the left. The others hold numbers.
    pub left_columns: usize,
}

/// Lines whose columns line up: the first `left` of them to the left, the others to the right.
pub fn aligned(rows: &[Vec<String>], left: usize) -> String {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width);
        }
    }
    let mut text = String::new();
    for row in rows {
        let padded = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            let padding = " ".repeat(width - cell.chars().count());
            if column < left { format!("{cell}{padding}") } else { padding + cell }
        });
        text += padded.collect::<Vec<_>>().join("  ").trim_end();
        text.push('\n');
    }
    text
}

/// At most `decimals` decimals, with no zeros at the end.
pub fn rounded(number: f64, decimals: usize) -> String {
    let text = format!("{number:.decimals$}");
    text.trim_end_matches('0').trim_end_matches('.').to_string()
}

/// "1 rule", "2 rules".
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "class") => format!("{count} classes"),
        (_, "leaf") => format!("{count} leaves"),
        _ => format!("{count} {noun}s"),
    }
}

/// A number to four significant digits, or to its units if it has more.
pub fn brief(number: f64) -> String {
    match number.abs() {
        0.0 => "0".into(),
        1e-4..1e3 => rounded(number, (3.0 - number.abs().log10().floor()) as usize),
        1e3..1e9 => format!("{number:.0}"),
        _ => format!("{number:.3e}"),
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
