//! Where the members of a crowd stand.

use std::f64::consts::TAU;

use glam::DVec3;
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::Result;

use super::check::in_range;

/// A formation about the entry's position.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Layout {
    /// Rows and columns.
    Grid {
        /// Members in a row. The default makes a square.
        columns: Option<usize>,
        /// Metres between neighbours.
        spacing: f64,
    },
    /// Circles, filled from the inside.
    Rings {
        /// Of the first circle, in metres.
        radius: f64,
        /// The least metres between neighbours in a circle.
        spacing: f64,
        /// Metres between circles. The default is `spacing`.
        gap: Option<f64>,
        /// Which way they face.
        #[serde(default)]
        facing: Facing,
    },
}

/// A direction on a circle, as seen from above.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Facing {
    #[default]
    Outward,
    Anticlockwise,
    Inward,
    Clockwise,
}

impl Default for Layout {
    fn default() -> Self {
        Self::Grid { columns: None, spacing: 1.5 }
    }
}

impl Layout {
    /// Each member's offset, and its yaw in radians.
    pub fn places(&self, count: usize) -> Result<Vec<(DVec3, f32)>> {
        let length = |key: &str, metres: f64| in_range(key, metres, 0.001..=1e4);
        match *self {
            Self::Grid { columns, spacing } => {
                let square = (count as f64).sqrt().ceil() as usize;
                let columns = in_range("columns", columns.unwrap_or(square), 1..=super::MAX_OBJECTS)?.min(count);
                let spacing = length("spacing", spacing)?;
                let centred = |line: usize, lines: usize| spacing * (line as f64 - (lines - 1) as f64 / 2.0);
                let rows = count.div_ceil(columns);
                let place = |at| (DVec3::new(centred(at % columns, columns), 0.0, -centred(at / columns, rows)), 0.0);
                Ok((0..count).map(place).collect())
            }
            Self::Rings { radius, spacing, gap, facing } => {
                let (mut radius, spacing) = (length("radius", radius)?, length("spacing", spacing)?);
                let gap = length("gap", gap.unwrap_or(spacing))?;
                let mut places = Vec::with_capacity(count);
                while places.len() < count {
                    let members = ((TAU * radius / spacing) as usize).clamp(1, count - places.len());
                    // Each circle starts elsewhere, so that no spoke shows.
                    let start = 0.618 * places.len() as f64;
                    places.extend((0..members).map(|member| {
                        let angle = TAU * (start + member as f64) / members as f64;
                        let yaw = angle + TAU / 4.0 * f64::from(facing as u8);
                        (DVec3::new(libm::sin(angle), 0.0, libm::cos(angle)) * radius, (yaw % TAU) as f32)
                    }));
                    radius += gap;
                }
                Ok(places)
            }
        }
    }
}
