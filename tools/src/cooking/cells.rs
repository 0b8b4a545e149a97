//! Text and values as spreadsheets save them.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use sinew::Result;

use crate::scene::check::invalid;
use crate::scene::limits::at_most;

const MAX_TAGS: usize = 64;

const YES: [&str; 20] = [
    "yes",
    "y",
    "true",
    "t",
    "1",
    "1.0",
    "1,0",
    "x",
    "on",
    "✓",
    "✔",
    "wahr",
    "ja",
    "vrai",
    "oui",
    "verdadero",
    "sí",
    "si",
    "vero",
    "waar",
];
const NO: [&str; 16] = [
    "no", "n", "false", "f", "0", "0.0", "0,0", "off", "falsch", "nein", "faux", "non", "falso", "onwaar", "nee", "nej",
];

/// Decodes UTF-8, UTF-16 or Windows' western code page, and ends every line with LF.
pub(super) fn decode(bytes: &[u8]) -> String {
    let guess = match bytes {
        [1..=0x7f, 0, ..] => UTF_16LE,
        [0, 1..=0x7f, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    let (text, _) = Encoding::for_bom(bytes).map_or(guess, |(encoding, _)| encoding).decode_with_bom_removal(bytes);
    text.trim_end_matches(['\0', '\u{1a}']).replace("\r\n", "\n").replace('\r', "\n")
}

pub(super) fn refuse_workbook(bytes: &[u8]) -> Result<()> {
    let is_workbook = bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0");
    if is_workbook { Err(invalid("it is a workbook; save the table as CSV")) } else { Ok(()) }
}

/// A cell without the blanks and marks that a spreadsheet hides.
pub(super) fn tidy(cell: &str) -> &str {
    let cell =
        cell.trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\0' | '\u{feff}' | '\u{200b}'));
    let formula = cell.strip_prefix("=\"").or(cell.strip_prefix('"')).and_then(|rest| rest.strip_suffix('"'));
    formula.unwrap_or(cell).trim()
}

/// Whether a cell for a number, a switch or tags says that it has none.
pub(super) fn is_blank(cell: &str) -> bool {
    ["", "-", "–", "—", "n/a", "na", "null"].contains(&cell.to_lowercase().as_str())
}

/// `column` is the column's own name, which also counts as yes.
pub(super) fn switch(cell: &str, column: &str) -> Result<bool> {
    match cell.to_lowercase().as_str() {
        word if YES.contains(&word) || word == column => Ok(true),
        word if NO.contains(&word) => Ok(false),
        _ => Err(invalid(format!("\"{cell}\" is neither yes nor no"))),
    }
}

/// A number with a decimal point or a decimal comma.
fn decimal(text: &str) -> Option<f64> {
    text.trim().trim_start_matches('\'').replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// The number, if it is written in thousands, as `1,200`, `1.200` and `1 200` may be.
fn grouped(text: &str) -> Option<f64> {
    let groups: Vec<&str> = text.split([',', '.', ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let [first, rest @ ..] = &groups[..] else { return None };
    let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
    let fits = leads && !rest.is_empty() && rest.iter().all(|group| group.len() == 3);
    groups.concat().parse::<u64>().ok().filter(|_| fits).map(|number| number as f64)
}

/// The one reading of a cell that `is_valid`, which `what` describes.
fn number(cell: &str, what: &str, is_valid: impl Fn(f64) -> bool) -> Result<f64> {
    match [decimal(cell), grouped(cell)].map(|reading| reading.filter(|&it| is_valid(it))) {
        [Some(small), Some(large)] => {
            Err(invalid(format!("\"{cell}\" could be {small} or {large}; write one of those")))
        }
        [Some(only), None] | [None, Some(only)] => Ok(only),
        [None, None] => Err(invalid(format!("\"{cell}\" is not {what}"))),
    }
}

/// Any number. One such as `1.250` has a fraction if its mark is `decimal_mark`, and is otherwise ambiguous.
pub(super) fn amount(cell: &str, decimal_mark: char) -> Result<f32> {
    let (whole, fraction) = cell.rsplit_once(decimal_mark).unwrap_or_default();
    let ungrouped = grouped(whole).filter(|_| !whole.contains(decimal_mark)).map(|whole| format!("{whole}.{fraction}"));
    let plain = decimal(ungrouped.as_deref().unwrap_or(cell)).filter(|_| cell.contains(decimal_mark));
    plain.map_or_else(|| number(cell, "a number", |_| true), Ok).map(|amount| amount as f32)
}

pub(super) fn frame(cell: &str) -> Result<u32> {
    let is_frame = |number: f64| (0.0..1e9).contains(&number) && number.fract() == 0.0;
    number(cell, "a frame: a whole number, counted from 0", is_frame).map(|frame| frame as u32)
}

/// Such as `1.5`, `1,5x` or `150%`.
pub(super) fn speed(cell: &str) -> Result<f32> {
    let (digits, unit) =
        cell.strip_suffix('%').map_or((cell.trim_matches(['x', 'X', '×']), 1.0), |digits| (digits, 0.01));
    let speed = number(digits, "a speed from 0.01 to 100", |number| (0.01..=100.0).contains(&(number * unit)))?;
    Ok((speed * unit) as f32)
}

/// Such as `60` or `29,97 fps`.
pub(super) fn rate(cell: &str) -> Result<f32> {
    let lower = cell.to_lowercase();
    let digits = lower.trim_end_matches("fps").trim_end_matches("hz");
    number(digits, "a frame rate from 1 to 2000", |number| (1.0..=2000.0).contains(&number)).map(|rate| rate as f32)
}

pub(super) fn tags(cell: &str) -> Result<Vec<String>> {
    let mut tags: Vec<String> = Vec::new();
    for tag in cell.split(|letter: char| letter.is_whitespace() || ",;|".contains(letter)) {
        if !tag.is_empty() && !tags.iter().any(|known| known == tag) {
            tags.push(tag.into());
            at_most("tags or more", tags.len(), MAX_TAGS)?;
        }
    }
    Ok(tags)
}
