//! Which speeds, turns and directions a database has, and which it lacks.

use std::f32::consts::FRAC_PI_4;
use std::fmt;

use super::MotionDatabase;
use crate::base::simd::FloatMode;

/// The width of a band of speed in m/s, and how many there are at most.
const BAND: f32 = 0.5;
const MAX_BANDS: usize = 32;
/// Seconds over which a turn is measured.
const TURN_TIME: f32 = 1.0;
/// A cell with less than this, in seconds, is a gap.
const ENOUGH: f32 = 0.25;
/// A frame whose bias is past this is all but never chosen.
const SHUNNED: f32 = 1.0;

/// The seconds of searchable motion at one speed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpeedCoverage {
    /// The middle of the band, in metres a second. Bands are 0.5 m/s wide.
    pub speed: f32,
    /// By how far the facing turns in the next second: see [`MotionCoverage::TURNS`].
    pub turns: [f32; 9],
    /// By the direction of travel, seen from the facing: see [`MotionCoverage::DIRECTIONS`].
    pub directions: [f32; 8],
}

/// What a database can do. Printing it gives tables and a list of gaps.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MotionCoverage {
    /// From standing to the fastest that it has.
    pub speeds: Vec<SpeedCoverage>,
}

impl MotionCoverage {
    /// Degrees to the left, for each column of turns.
    pub const TURNS: [i32; 9] = [-180, -135, -90, -45, 0, 45, 90, 135, 180];
    /// Degrees to the left of the facing, for each column of directions.
    pub const DIRECTIONS: [i32; 8] = [-135, -90, -45, 0, 45, 90, 135, 180];

    /// In words, each speed that has less than a quarter of a second of some turn or direction.
    pub fn gaps(&self) -> Vec<String> {
        let lacking = |seconds: &[f32], angles: &[i32]| {
            let lacking = seconds.iter().zip(angles).filter(|(seconds, _)| **seconds < ENOUGH);
            lacking.map(|(_, angle)| format!("{angle}°")).collect::<Vec<_>>().join(", ")
        };
        let mut gaps = Vec::new();
        for SpeedCoverage { speed, turns, directions } in &self.speeds {
            if turns.iter().sum::<f32>() < ENOUGH {
                gaps.push(format!("{speed:.1} m/s: nothing"));
                continue;
            }
            let (turns, directions) = (lacking(turns, &Self::TURNS), lacking(directions, &Self::DIRECTIONS));
            gaps.extend((!turns.is_empty()).then(|| format!("{speed:.1} m/s: no turns of {turns}")));
            let strafes = *speed > 0.0 && !directions.is_empty();
            gaps.extend(strafes.then(|| format!("{speed:.1} m/s: no travel towards {directions}")));
        }
        gaps.extend(self.speeds.last().map(|top| format!("above {:.2} m/s: nothing", top.speed + 0.5 * BAND)));
        gaps
    }

    fn table(&self, f: &mut fmt::Formatter, angles: &[i32], row: fn(&SpeedCoverage) -> &[f32]) -> fmt::Result {
        write!(f, "   m/s")?;
        angles.iter().try_for_each(|angle| write!(f, "{angle:>6}°"))?;
        for speed in &self.speeds {
            write!(f, "\n{:>6.1}", speed.speed)?;
            for &seconds in row(speed) {
                if seconds > 0.0 { write!(f, "{seconds:>7.1}") } else { write!(f, "{:>7}", "-") }?;
            }
        }
        f.write_str("\n\n")
    }
}

impl fmt::Display for MotionCoverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Seconds of motion, by the turn over the next second (left is positive):")?;
        self.table(f, &Self::TURNS, |speed| &speed.turns)?;
        writeln!(f, "Seconds of motion, by the direction of travel from the facing:")?;
        self.table(f, &Self::DIRECTIONS, |speed| &speed.directions)?;
        f.write_str("Gaps:")?;
        self.gaps().iter().try_for_each(|gap| write!(f, "\n  {gap}"))
    }
}

impl MotionDatabase {
    /// Counts the frames that have all of some tags, leaving out those that are excluded or biased by over 1.
    pub fn coverage(&self, required_tags: u64) -> MotionCoverage {
        let _mode = FloatMode::standard();
        let (index, mut speeds) = (&self.data.index, Vec::new());
        let empty = |band: usize| SpeedCoverage { speed: band as f32 * BAND, turns: [0.0; 9], directions: [0.0; 8] };
        speeds.push(empty(0));
        let counts = |&frame: &usize| {
            index.is_searchable(frame) && index.bias(frame) <= SHUNNED && required_tags & !index.tags(frame) == 0
        };
        for take in &self.data.takes {
            for time in take.frames().filter(counts).map(|frame| take.time_of(frame)) {
                let velocity = (take.travel(time, time + 0.1).offset - take.travel(time, time - 0.1).offset) / 0.2;
                let band = ((velocity.length() / BAND).round() as usize).min(MAX_BANDS - 1);
                speeds.extend((speeds.len()..=band).map(empty));
                let turn = (take.travel(time, time + TURN_TIME).yaw / FRAC_PI_4).round().clamp(-4.0, 4.0);
                let direction = if band == 0 { 0.0 } else { libm::atan2f(velocity.x, velocity.z) / FRAC_PI_4 };
                speeds[band].turns[(turn + 4.0) as usize] += take.interval();
                speeds[band].directions[(direction.round() + 11.0) as usize % 8] += take.interval();
            }
        }
        MotionCoverage { speeds }
    }
}
