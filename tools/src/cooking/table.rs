//! The rows of a table that a spreadsheet has saved.

use sinew::Result;

use super::cells;
use crate::scene::check::{At, invalid};
use crate::scene::limits::at_most;

const MAX_BYTES: usize = 4 << 20;
/// Rows that hold anything.
const MAX_ROWS: usize = 20_000;
const MAX_COLUMNS: usize = 256;

/// The table as each separator would part it: a bar, a tab, a semicolon and a comma.
pub(super) fn readings(bytes: &[u8]) -> Result<[(u8, Vec<Row>); 4]> {
    cells::refuse_workbook(bytes)?;
    at_most("bytes in the table", bytes.len(), MAX_BYTES)?;
    let text = cells::decode(bytes);
    Ok(b"|\t;,".map(|delimiter| (delimiter, rows(&text, delimiter))))
}

/// Refuses a table that has too many rows below its headings, or too many of those.
pub(super) fn check_size(header: &Row, body: &[Row]) -> Result<()> {
    at_most("headings", header.filled(), MAX_COLUMNS).at(format_args!("row {}", header.number))?;
    at_most("rows", body.len(), MAX_ROWS)
}

/// A heading up to a remark in brackets, such as its unit.
pub(super) fn without_remark(heading: &str) -> &str {
    heading.split(['(', '[', '（', '［']).next().unwrap_or_default()
}

/// A heading's letters, without a remark in brackets.
pub(super) fn letters(heading: &str) -> String {
    without_remark(heading).chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(super) struct Row {
    pub number: usize,
    pub cells: Vec<String>,
}

impl Row {
    pub fn is_remark(&self) -> bool {
        self.cells.iter().find(|cell| !cell.is_empty()).is_some_and(|cell| cell.starts_with('#'))
    }

    pub fn check_width(&self, columns: usize) -> Result<()> {
        self.cells.iter().skip(columns).find(|cell| !cell.is_empty()).map_or(Ok(()), |extra| {
            Err(invalid(format!("\"{extra}\" has no heading; put quotes round a cell that holds the separator")))
        })
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// The rows that hold anything.
fn rows(text: &str, delimiter: u8) -> Vec<Row> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let (mut rows, mut number) = (Vec::new(), 0);
    for record in reader.records().flatten() {
        // The reader passes over empty lines, which a spreadsheet counts.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        number += 1 + text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count();
        rows.push(Row { number, cells: record.iter().map(|cell| cells::tidy(cell).into()).collect() });
    }
    rows.retain(|row| row.filled() > 0);
    rows
}
