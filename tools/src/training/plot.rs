//! The fitness plot.

use super::Generation;

const WIDTH: f32 = 640.0;
const HEIGHT: f32 = 320.0;
const MARGIN: f32 = 50.0;

/// An SVG of each generation's best and mean fitness.
pub fn plot(history: &[Generation]) -> String {
    let values = || history.iter().flat_map(|it| [it.best, it.mean]);
    let low = (10.0 * values().fold(0.0, f32::min)).floor() / 10.0;
    let high = (10.0 * values().fold(0.1, f32::max)).ceil() / 10.0;
    let x = |generation: usize| MARGIN + WIDTH * generation as f32 / (history.len().max(2) - 1) as f32;
    let y = |fitness: f32| MARGIN + HEIGHT * (high - fitness) / (high - low);
    let text = |x: f32, y: f32, anchor: &str, color: &str, text: &str| {
        format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" fill="{color}">{text}</text>"#)
    };
    let (width, height, bottom) = (WIDTH + 2.0 * MARGIN, HEIGHT + 2.0 * MARGIN, MARGIN + HEIGHT);
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13">"#
        ),
        r#"<rect width="100%" height="100%" fill="white"/>"#.into(),
        text(MARGIN, MARGIN - 20.0, "start", "black", "fitness"),
        text(0.5 * width, bottom + 38.0, "middle", "black", "generation"),
    ];
    for fitness in (0..=4).map(|line| low + (high - low) * line as f32 / 4.0) {
        parts.push(format!(r#"<path d="M{MARGIN} {:.1}h{WIDTH}" stroke="gainsboro"/>"#, y(fitness)));
        parts.push(text(MARGIN - 6.0, y(fitness) + 4.0, "end", "black", &format!("{fitness:.2}")));
    }
    for generation in (0..history.len()).step_by(history.len().div_ceil(10).max(1)) {
        parts.push(text(x(generation), bottom + 18.0, "middle", "black", &(generation + 1).to_string()));
    }
    for (line, (name, color)) in [("best", "darkorange"), ("mean", "steelblue")].into_iter().enumerate() {
        let point =
            |(generation, it): (usize, &Generation)| format!("{:.1},{:.1}", x(generation), y([it.best, it.mean][line]));
        let points = history.iter().enumerate().map(point).collect::<Vec<_>>().join(" ");
        parts.push(format!(r#"<polyline points="{points}" fill="none" stroke="{color}" stroke-width="2"/>"#));
        parts.push(text(MARGIN + WIDTH - 50.0 * line as f32, MARGIN - 20.0, "end", color, name));
    }
    parts.join("\n") + "\n</svg>\n"
}
