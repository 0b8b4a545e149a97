//! Labels of walks: a table with a row for each take, and a column for each attribute.

use std::collections::BTreeMap;

use sinew::{GaitLabel, Result};

use super::cells;
use super::shots::{is_header, names_takes};
use super::table::{self, Row, letters};
use crate::scene::check::{At, invalid};

const SUBJECT_HEADINGS: [&str; 5] = ["subject", "subjectid", "actor", "person", "performer"];
const REMARK_HEADINGS: [&str; 7] = ["note", "notes", "comment", "comments", "remarks", "description", "date"];

/// One row of the table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labelled {
    /// The row's number, as a spreadsheet shows it.
    pub row: usize,
    /// The take, as it is written.
    pub take: String,
    /// Who walks in it.
    pub subject: Option<String>,
    /// By heading, in lower case and with `_` between words. An empty cell gives none.
    pub labels: BTreeMap<String, GaitLabel>,
}

#[derive(PartialEq)]
enum Column {
    Take,
    Subject,
    Label(String),
    Ignored,
}

/// Reads a table that is separated by commas, semicolons, tabs or bars. An error names the row.
pub fn parse(bytes: &[u8]) -> Result<Vec<Labelled>> {
    let tables = table::readings(bytes)?;
    let from_header = |rows: &[Row]| rows.iter().position(|row| is_header(row) && row.filled() > 1);
    let found = tables.iter().filter_map(|(delimiter, rows)| Some((*delimiter, &rows[from_header(rows)?..])));
    let Some((delimiter, [header, body @ ..])) = found.max_by_key(|(_, rows)| rows[0].filled()) else {
        return Err(invalid("no row has the headings: `take`, and then one for each label"));
    };
    table::check_size(header, body)?;
    let columns = columns(header).at(format_args!("row {}", header.number))?;
    let mut reader = Reader { decimal_mark: if delimiter == b';' { ',' } else { '.' }, firsts: BTreeMap::new() };
    let body = body.iter().filter(|row| !row.is_remark() && row.cells != header.cells);
    let read = |row: &Row| reader.row(row, &columns).at(format_args!("row {}", row.number));
    let labelled: Vec<Labelled> = body.map(read).collect::<Result<_>>()?;
    if labelled.is_empty() {
        return Err(invalid(format!("there are no takes below the headings in row {}", header.number)));
    }
    Ok(labelled)
}

/// Text as it stands in an axis's name.
fn plain(text: &str) -> String {
    text.to_lowercase().split_whitespace().collect::<Vec<_>>().join("_")
}

fn columns(header: &Row) -> Result<Vec<Column>> {
    let mut columns = Vec::new();
    for heading in &header.cells {
        let column = match letters(heading).as_str() {
            _ if names_takes(heading) && !columns.contains(&Column::Take) => Column::Take,
            word if SUBJECT_HEADINGS.contains(&word) => Column::Subject,
            word if word.is_empty() || REMARK_HEADINGS.contains(&word) => Column::Ignored,
            _ => Column::Label(plain(table::without_remark(heading))),
        };
        if column != Column::Ignored && columns.contains(&column) {
            return Err(invalid(format!("\"{heading}\" is the same as an earlier column")));
        }
        columns.push(column);
    }
    Ok(columns)
}

struct Reader {
    /// What the separator implies. It settles only numbers such as `1.250`.
    decimal_mark: char,
    /// Each label's first cell, and its unit if it is a number.
    firsts: BTreeMap<String, (String, Option<String>)>,
}

impl Reader {
    fn row(&mut self, row: &Row, columns: &[Column]) -> Result<Labelled> {
        row.check_width(columns.len())?;
        let mut labelled = Labelled { row: row.number, ..Labelled::default() };
        for (cell, column) in row.cells.iter().zip(columns).filter(|(cell, _)| !cells::is_blank(cell)) {
            // An unclosed quote swallows the rows below it.
            if cell.lines().skip(1).any(|line| *column != Column::Ignored || line.matches([',', ';', '\t']).count() > 1)
            {
                return Err(invalid("a cell runs over several lines; is a quote left open?"));
            }
            match column {
                Column::Take => labelled.take.clone_from(cell),
                Column::Subject => labelled.subject = Some(plain(cell)),
                Column::Label(name) => _ = labelled.labels.insert(name.clone(), self.label(name, cell).at(name)?),
                Column::Ignored => {}
            }
        }
        if labelled.take.is_empty() { Err(invalid("it names no take")) } else { Ok(labelled) }
    }

    fn label(&mut self, name: &str, cell: &str) -> Result<GaitLabel> {
        let text = cell.replace('−', "-");
        let digits = text.trim_end_matches(|letter: char| !letter.is_ascii_digit());
        let is_number = text.trim_start_matches(['-', '+', '.', ',', '\'']).starts_with(|it: char| it.is_ascii_digit());
        let unit = is_number.then(|| plain(&text[digits.len()..]));
        let (first, first_unit) = self.firsts.entry(name.into()).or_insert_with(|| (cell.into(), unit.clone()));
        if unit != *first_unit {
            return Err(invalid(format!("\"{cell}\" is unlike \"{first}\" above; give numbers of one unit, or words")));
        }
        Ok(if is_number {
            GaitLabel::Number(cells::amount(digits, self.decimal_mark)?)
        } else {
            GaitLabel::Group(plain(cell.trim_end_matches('.')))
        })
    }
}
