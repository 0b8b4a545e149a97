//! Turns colours, arrays and rules into each particle's pin and limits.

use glam::{Vec3, Vec4};

use super::format::{ClothFormat, Paint, PinRule};
use super::geodesic::Geodesics;
use super::refine::Refinement;
use super::sheet::Sheet;
use crate::base::checks::Checks;
use crate::base::error::{Error, Result, ensure};
use crate::base::limits::{MAX_MAGNITUDE, all_in_range};
use crate::rig::Mesh;
use crate::secondary::channel::Channel;

/// For each particle. A limit that the cloth lacks is empty.
pub(super) struct Painted {
    pub pinned: Vec<bool>,
    pub max_distances: Vec<f32>,
    pub backstops: Vec<f32>,
}

pub(super) struct Canvas<'a> {
    /// As the author knows it, before it was refined.
    pub mesh: &'a Mesh,
    pub refinement: &'a Refinement,
    pub sheet: &'a Sheet,
}

impl Canvas<'_> {
    pub fn paint(&self, format: &ClothFormat, checks: Checks) -> Result<Painted> {
        let mut pinned = vec![false; self.sheet.positions.len()];
        for (index, rule) in format.pins.iter().enumerate() {
            let chosen = checks.at(format_args!("pins[{index}]"), self.choose(rule))?;
            checks.that(format_args!("pins[{index}]"), chosen.contains(&true), self.describe_miss())?;
            pinned.iter_mut().zip(chosen).for_each(|(pinned, chosen)| *pinned |= chosen);
        }
        let max_distances = checks.at("max_distance", self.lengths(format.max_distance.as_ref(), &pinned))?;
        pinned.iter_mut().zip(&max_distances).for_each(|(pinned, &distance)| *pinned |= distance == 0.0);
        let backstops = checks.at("backstop", self.lengths(format.backstop.as_ref(), &pinned))?;
        Ok(Painted { pinned, max_distances, backstops })
    }

    fn describe_miss(&self) -> String {
        let points = self.sheet.positions.iter().copied();
        let (low, high) = (points.clone().fold(Vec3::MAX, Vec3::min), points.fold(Vec3::MIN, Vec3::max));
        format!("it chooses no vertex of mesh \"{}\", which reaches from {low:.3} to {high:.3}", self.mesh.name())
    }

    fn choose(&self, rule: &PinRule) -> Result<Vec<bool>> {
        let by_place = |holds: &dyn Fn(Vec3) -> bool| self.sheet.positions.iter().map(|&it| holds(it)).collect();
        let count = self.mesh.vertex_count();
        let marked: Vec<bool> = match rule {
            PinRule::Above(height) => return Ok(by_place(&|it| it.y >= *height)),
            PinRule::Box { center, size } => {
                return Ok(by_place(&|it| (it - Vec3::from(*center)).abs().cmple(0.5 * Vec3::from(*size)).all()));
            }
            PinRule::Sphere { center, radius } => return Ok(by_place(&|it| it.distance((*center).into()) <= *radius)),
            PinRule::Painted(channel) => self.channel(*channel)?.map(|value| value > 0.5).collect(),
            PinRule::Joint(name) => {
                let joints = self.mesh.palette_joints();
                let unknown =
                    || Error::unknown_name("joint in the mesh's skin called", name, joints.iter().map(String::as_str));
                let joint = joints.iter().position(|it| it == name).ok_or_else(unknown)?;
                let weight = |vertex| self.mesh.weights(vertex).filter(|it| it.0 == joint).map(|it| it.1).sum::<f32>();
                (0..count).map(|vertex| weight(vertex) > 0.5).collect()
            }
            PinRule::Vertices(vertices) => {
                let mut marked = vec![false; count];
                for &vertex in vertices {
                    ensure!(
                        (vertex as usize) < count,
                        InvalidData,
                        "there is no vertex {vertex}: the mesh has {count}"
                    );
                    marked[vertex as usize] = true;
                }
                marked
            }
        };
        // A new vertex is pinned only between two pins.
        let freedom = self.to_particles(marked.into_iter().map(|marked| f32::from(!marked)).collect());
        Ok(freedom.into_iter().map(|freedom| freedom == 0.0).collect())
    }

    fn channel(&self, channel: Channel) -> Result<impl Iterator<Item = f32>> {
        let colors: &[Vec4] = &self.mesh.source().colors;
        ensure!(!colors.is_empty(), InvalidData, "mesh \"{}\" has no vertex colours", self.mesh.name());
        Ok(colors.iter().map(move |color| color[channel as usize].clamp(0.0, 1.0)))
    }

    fn lengths(&self, paint: Option<&Paint>, pinned: &[bool]) -> Result<Vec<f32>> {
        let Some(paint) = paint else { return Ok(Vec::new()) };
        let given = match paint {
            Paint::Everywhere(length) => std::slice::from_ref(length),
            Paint::Painted { range, .. } | Paint::FromPins(range) => range,
            Paint::Values(values) => &values[..],
        };
        let sound = all_in_range(given) && given.iter().all(|&length| length >= 0.0);
        ensure!(sound, InvalidData, "every length must be from 0 to {MAX_MAGNITUDE}");
        let between = |share: f32| given[0] * (1.0 - share) + given[1] * share;
        Ok(match paint {
            Paint::Everywhere(length) => vec![*length; pinned.len()],
            Paint::Painted { channel, .. } => self.to_particles(self.channel(*channel)?.map(between).collect()),
            Paint::FromPins(_) => {
                ensure!(pinned.contains(&true), InvalidData, "it is measured from the pins, but there are none");
                let distances = Geodesics::new(self.sheet).to_pins(pinned);
                let farthest = distances.iter().copied().filter(|it| it.is_finite()).fold(f32::MIN_POSITIVE, f32::max);
                distances.iter().map(|distance| between((distance / farthest).min(1.0))).collect()
            }
            Paint::Values(values) => {
                let (found, count) = (values.len(), self.mesh.vertex_count());
                ensure!(found == count, InvalidData, "it has {found} values, but the mesh has {count} vertices");
                self.to_particles(values.clone())
            }
        })
    }

    /// From a value for each of the author's vertices. A seam takes the least of its sides.
    fn to_particles(&self, mut values: Vec<f32>) -> Vec<f32> {
        self.refinement.extend(&mut values);
        let mut least = vec![f32::MAX; self.sheet.positions.len()];
        for (particle, value) in
            self.sheet.particles.iter().zip(values).filter_map(|it| Some((usize::from((*it.0)?), it.1)))
        {
            least[particle] = least[particle].min(value);
        }
        least
    }
}
