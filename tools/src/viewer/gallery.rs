//! A page of cards, each of which leads to a run's own page.

use std::fmt::Write;

use base64::Engine;

use super::escaped;
use crate::scene::Report;

/// One run in a gallery.
#[derive(Clone, Debug)]
pub struct Card {
    /// Its heading. Its files, beside the gallery, are `NAME.html`, `NAME.glb` and `NAME.report.json`.
    pub name: String,
    /// What it shows, in a line.
    pub summary: String,
    /// A PNG file.
    pub picture: Vec<u8>,
    /// The names of the report's metrics that it lists.
    pub figures: Vec<String>,
    /// What the run measured.
    pub report: Report,
}

/// The gallery page, which holds its pictures and has no script. The first card is the largest.
pub fn gallery(cards: &[Card]) -> String {
    let cards: String = cards.iter().map(Card::html).collect();
    format!(include_str!("gallery.html"), style = include_str!("gallery.css"), cards = cards)
}

impl Card {
    fn html(&self) -> String {
        let Report { characters, frames, fps, step_us, threads, metrics, misses, .. } = &self.report;
        let mut rows = String::new();
        for (name, &value) in self.figures.iter().filter_map(|name| metrics.get_key_value(name)) {
            let _ = write!(rows, "<dt>{}</dt><dd>{}</dd>", escaped(name), short_number(value));
        }
        let misses: String = misses.iter().map(|miss| format!("<li>Missed: {}</li>", escaped(miss))).collect();
        let plain =
            |byte: u8| if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { format!("%{byte:02X}") };
        let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let mut summary = self.summary.clone();
        summary.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        format!(
            include_str!("card.html"),
            name = escaped(&self.name),
            file = self.name.bytes().map(plain).collect::<String>(),
            picture = base64::engine::general_purpose::STANDARD.encode(&self.picture),
            summary = escaped(&summary),
            characters = counted(*characters, "character"),
            seconds = short_number(*frames as f64 / fps),
            step = short_number(*step_us),
            threads = counted(*threads, "thread"),
            rows = rows,
            misses = misses,
        )
    }
}

/// Three significant digits, or whole.
fn short_number(value: f64) -> String {
    match value.abs() {
        size if !size.is_finite() => "not measured".into(),
        size if size >= 100.0 || size == 0.0 => format!("{value:.0}"),
        size if size < 1e-4 => format!("{value:.1e}"),
        _ => format!("{value:.2e}").parse().unwrap_or(value).to_string(),
    }
}
