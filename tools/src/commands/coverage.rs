//! `sinew coverage`.

use std::process::ExitCode;

use clap::Args;
use sinew::{Error, ErrorKind, InteractionCoverage, InteractionSet, MotionDatabase, Result};

use super::output::{print, printable};
use super::source::Source;

/// Rings and sectors of the map, and rows of its picture.
const CELLS: (usize, usize) = (40, 72);
const ROWS: usize = 25;

/// Shows the speeds and turns that motion databases lack, and from where interactions can start
#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Coverage {
    #[command(flatten)]
    source: Source,
    /// A motion database, an interaction or a type [default: each database and type]
    name: Option<String>,
    /// Counts only the frames of a motion database that have this tag; may be repeated
    #[arg(long, value_name = "NAME")]
    tag: Vec<String>,
    /// The role that is placed around the master [default: each interaction's first]
    #[arg(long, value_name = "NAME")]
    role: Option<String>,
    /// How far that role is turned to the master's left [default: any way]
    #[arg(long, value_name = "DEGREES")]
    facing: Option<f32>,
    /// Prints one line of JSON for each map
    #[arg(long)]
    json: bool,
}

impl Coverage {
    pub fn run(self) -> Result<ExitCode> {
        let assets = self.source.load()?.assets();
        let sets: Vec<&InteractionSet> = assets.iter().filter_map(|asset| asset.get()).collect();
        let has = |set: &InteractionSet, name: &str| {
            set.interactions().iter().any(|it| it.name() == name || it.kind() == name)
        };
        let mut wanted: Vec<(&InteractionSet, &str)> = Vec::new();
        for &set in &sets {
            let mut kinds: Vec<&str> =
                set.interactions().iter().map(|it| self.name.as_deref().unwrap_or(it.kind())).collect();
            kinds.sort_unstable();
            kinds.dedup();
            wanted.extend(kinds.into_iter().filter(|name| has(set, name)).map(|name| (set, name)));
        }
        let databases = || assets.iter().filter_map(|asset| asset.get::<MotionDatabase>());
        let chosen = || databases().filter(|it| self.name.as_deref().is_none_or(|name| name == it.name()));
        chosen().try_for_each(|database| self.print_motion(database))?;
        if wanted.is_empty() && chosen().next().is_none() {
            let known = sets.iter().flat_map(|set| set.interactions()).flat_map(|it| [it.kind(), it.name()]);
            let known = known.chain(databases().map(MotionDatabase::name));
            let none = Error::new(
                ErrorKind::NotFound,
                format!("{} holds no interactions and no motion database", self.source.path.display()),
            );
            return Err(self
                .name
                .as_ref()
                .map_or(none, |name| Error::unknown_name("interaction or type", name, known)));
        }
        for (set, name) in wanted {
            let map = set.coverage(name, self.role.as_deref(), self.facing.map(f32::to_radians), CELLS)?;
            if self.json {
                let rings: Vec<&[u32]> = map.counts.chunks(map.sectors).collect();
                print(serde_json::json!({"name": name, "radius": map.radius, "counts": rings}))?;
            } else {
                let name = printable(name);
                print(format_args!(
                    "{name}: how many can start, within {:.2} m of the master (^), from above\n{}",
                    map.radius,
                    picture(&map)
                ))?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }

    fn print_motion(&self, database: &MotionDatabase) -> Result<()> {
        let tags = self.tag.iter().try_fold(0, |all, tag| database.tag_mask(tag).map(|bit| all | bit))?;
        let (name, coverage) = (database.name(), database.coverage(tags));
        if self.json {
            let speeds = coverage.speeds.iter();
            let row = |it: &sinew::SpeedCoverage| serde_json::json!({"speed": it.speed, "turns": it.turns, "directions": it.directions});
            return print(
                serde_json::json!({"name": name, "speeds": speeds.map(row).collect::<Vec<_>>(), "gaps": coverage.gaps()}),
            );
        }
        let (frames, features) = (database.frame_count(), database.feature_count());
        print(format_args!("{}: {frames} frames of {features} features\n\n{coverage}", printable(name)))
    }
}

/// The master faces up the page, so its left is on the left.
fn picture(map: &InteractionCoverage) -> String {
    let cell = |row: usize, column: usize| {
        let (ahead, left) = (1.0 - 2.0 * row as f32 / (ROWS - 1) as f32, 1.0 - column as f32 / (ROWS - 1) as f32);
        let ring = (libm::hypotf(ahead, left) * map.rings as f32) as usize;
        let sector =
            ((libm::atan2f(left, ahead) / std::f32::consts::TAU + 0.5) * map.sectors as f32) as usize % map.sectors;
        match map.counts.get(ring * map.sectors + sector) {
            _ if ahead == 0.0 && left == 0.0 => '^',
            None => ' ',
            Some(0) => '.',
            Some(&count) => char::from_digit(count, 10).unwrap_or('#'),
        }
    };
    let line = |row: usize| (0..2 * ROWS - 1).map(|column| cell(row, column)).collect::<String>().trim_end().to_owned();
    (0..ROWS).map(line).collect::<Vec<_>>().join("\n")
}
