//! From which distances and angles interactions can start.

use std::f32::consts::{PI, TAU};

use super::{Interaction, InteractionSet};
use crate::base::error::{Error, Result, ensure};
use crate::base::simd::FloatMode;
use crate::interaction::measures::{ANGLE, DISTANCE, FACING};
use crate::interaction::place::wrapped;

const MAX_CELLS: usize = 1 << 16;

/// A polar map around a master of scale 1. Each cell is judged at its centre.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Coverage {
    /// The outer radius of the last ring, in metres. Nothing starts beyond it.
    pub radius: f32,
    /// The number of rings, which are equally wide.
    pub rings: usize,
    /// The number of sectors. The first begins behind the master, and they pass its right, its front and its left.
    pub sectors: usize,
    /// For each ring from the inside, for each sector: how many interactions can start with the role there.
    pub counts: Vec<u32>,
}

impl Coverage {
    /// The metres from the master, and the radians to its left, of a cell's centre.
    pub fn center(&self, ring: usize, sector: usize) -> (f32, f32) {
        ((ring as f32 + 0.5) * self.radius / self.rings as f32, (sector as f32 + 0.5) * TAU / self.sectors as f32 - PI)
    }
}

impl InteractionSet {
    /// Maps where a role can stand for the interactions of a name or type to start, if all other rules are met.
    ///
    /// Without `role` it is each one's first after the master. `facing` is that role's turn to the left of the master's,
    /// in radians; without it, any will do.
    pub fn coverage(
        &self,
        name: &str,
        role: Option<&str>,
        facing: Option<f32>,
        (rings, sectors): (usize, usize),
    ) -> Result<Coverage> {
        let _mode = FloatMode::standard();
        let fits = (1..=MAX_CELLS).contains(&rings.saturating_mul(sectors));
        ensure!(fits, InvalidArgument, "a map has 1 to {MAX_CELLS} cells, not {rings} rings of {sectors}");
        ensure!(
            facing.is_none_or(|facing| facing.abs() <= 1e3),
            InvalidArgument,
            "the facing is not finite or is too large"
        );
        let named: Vec<&Interaction> =
            self.interactions.iter().filter(|it| it.name() == name || it.kind() == name).collect();
        if named.is_empty() {
            let known = self.interactions.iter().flat_map(|it| [it.kind(), it.name()]);
            return Err(Error::unknown_name("interaction or type", name, known));
        }
        let role_in = |it: &Interaction| {
            (0..it.roles.len()).find(|&at| at != it.master && role.is_none_or(|role| it.roles[at].name() == role))
        };
        let chosen: Vec<(&Interaction, usize)> = named.iter().filter_map(|&it| Some((it, role_in(it)?))).collect();
        if chosen.is_empty() {
            let known = named.iter().flat_map(|it| it.others.iter().map(|&at| it.roles[at].name()));
            return Err(Error::unknown_name("role other than the master called", role.unwrap_or_default(), known));
        }
        let distances = chosen
            .iter()
            .flat_map(|&(it, role)| (0..it.entries.len()).map(move |entry| it.bands(entry)[role][DISTANCE]));
        let radius = distances.fold(0.0, |radius: f32, band| radius.max(band.centre + band.reach(1.0)));
        let mut map = Coverage { radius, rings, sectors, counts: Vec::new() };
        let count = |cell: usize| {
            let (distance, angle) = map.center(cell / sectors, cell % sectors);
            let values = [(DISTANCE, distance), (ANGLE, angle), (FACING, facing.map_or(f32::NAN, wrapped))];
            let starts = |&&(it, role): &&(&Interaction, usize)| {
                let barred = |&(measure, [min, max]): &(usize, [f32; 2])| {
                    values.iter().any(|it| it.0 == measure && (it.1 < min || it.1 > max))
                };
                let passes = |entry: usize| {
                    values.iter().all(|&(measure, value)| !it.bands(entry)[role][measure].rejects(measure, value, 1.0))
                };
                !it.roles[role].rules.limits.iter().any(barred) && (0..it.entries.len()).any(passes)
            };
            chosen.iter().filter(starts).count() as u32
        };
        map.counts = (0..rings * sectors).map(count).collect();
        Ok(map)
    }
}
