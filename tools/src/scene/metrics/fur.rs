//! Feathers and shells, against the deformed skin and each other.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{FeatherInstance, FeatherRoot, Fur, Object, Result, ShellOffset, VertexBuffers, World};

use super::{Meter, Metric};
use crate::scene::{Stage, check};

/// Seconds between looks.
const INTERVAL: f64 = 0.5;
/// A look takes this many feathers or hairs of a fur at most, evenly spread.
const MOST_TAKEN: usize = 400;

/// From the output, twice a second: `feather_root_error_m`, the farthest that a hinge is from the deformed skin;
/// `feather_crossing_share`, the share of shafts that pass through another feather's card; `feather_lift_deg` and
/// `shell_lift_deg`, the mean angles from the skin; and `feather_lift_spread_deg`, the first one's standard deviation.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FurMetric {
    /// The first and last second to measure. The default is the whole run.
    during: Option<[f64; 2]>,
}

/// A count, a sum and a sum of squares.
#[derive(Default)]
struct Tally([f64; 3]);

impl Tally {
    fn add(&mut self, value: f32) {
        let value = f64::from(value);
        self.0 = [self.0[0] + 1.0, self.0[1] + value, self.0[2] + value * value];
    }

    fn mean(&self) -> f64 {
        self.0[1] / self.0[0]
    }

    fn deviation(&self) -> f64 {
        (self.0[2] / self.0[0] - self.mean() * self.mean()).abs().sqrt()
    }
}

#[derive(Default)]
struct FurMeter {
    actors: Vec<usize>,
    next: f64,
    last: f64,
    root_error: f64,
    crossings: Tally,
    feather_lifts: Tally,
    shell_lifts: Tally,
}

impl Metric for FurMetric {
    fn figures(&self) -> &'static [&'static str] {
        &[
            "feather_root_error_m",
            "feather_crossing_share",
            "feather_lift_deg",
            "feather_lift_spread_deg",
            "shell_lift_deg",
        ]
    }

    fn start(&self, _: &Stage, actors: Vec<usize>) -> Result<Box<dyn Meter>> {
        let [next, last] = self.during.unwrap_or([0.0, f64::MAX]);
        check::in_range("during[0]", next, 0.0..=last)?;
        Ok(Box::new(FurMeter { actors, next, last, root_error: f64::NAN, ..FurMeter::default() }))
    }
}

impl Meter for FurMeter {
    fn sample(&mut self, stage: &Stage) -> Result<()> {
        if !(self.next..=self.last).contains(&stage.time()) {
            return Ok(());
        }
        self.next += INTERVAL;
        for actor in self.actors.clone().into_iter().filter(|&actor| stage.is_present(actor)) {
            let (world, object) = (&stage.world, stage.object(actor));
            for fur in world.components(object)?.iter().filter_map(|asset| asset.get::<Fur>()) {
                self.look_at(world, object, fur)?;
            }
        }
        Ok(())
    }

    fn finish(&mut self, _: &Stage) -> Result<Vec<f64>> {
        let Self { root_error, crossings, feather_lifts, shell_lifts, .. } = self;
        Ok(vec![*root_error, crossings.mean(), feather_lifts.mean(), feather_lifts.deviation(), shell_lifts.mean()])
    }
}

fn taken(count: usize) -> impl Iterator<Item = usize> {
    (0..count).step_by(count.div_ceil(MOST_TAKEN).max(1))
}

fn degrees_from_skin(direction: Vec3, normal: Vec3) -> f32 {
    libm::asinf(direction.normalize().dot(normal.normalize()).clamp(-1.0, 1.0)).to_degrees()
}

impl FurMeter {
    fn look_at(&mut self, world: &World, object: Object, fur: &Fur) -> Result<()> {
        let mesh = fur.mesh();
        let (mut skin, mut normals) = (vec![Vec3::ZERO; mesh.vertex_count()], mesh.source().normals.clone());
        world.deform(object, mesh, &mut VertexBuffers::new(&mut skin, &mut normals))?;

        let mut feathers = vec![FeatherInstance::default(); fur.feather_roots().len()];
        world.feathers(object, fur, &mut feathers)?;
        let cards = Cards::new(&feathers, fur.feather_width());
        for index in taken(feathers.len()) {
            let (feather, FeatherRoot { vertices, shares: [u, v], .. }) = (feathers[index], fur.feather_roots()[index]);
            let corners = |values: &[Vec3]| vertices.map(|vertex| values[vertex as usize]);
            let mix = |[a, b, c]: [Vec3; 3]| a + (b - a) * u + (c - a) * v;
            let [a, b, c] = corners(&skin);
            let normal = if normals.is_empty() { (b - a).cross(c - a) } else { mix(corners(&normals)) };
            self.root_error = self.root_error.max(mix([a, b, c]).distance(feather.position.into()).into());
            self.feather_lifts.add(degrees_from_skin(Quat::from_array(feather.rotation) * Vec3::Z, normal));
            self.crossings.add(f32::from(cards.pierces_another(index)));
        }

        let mut offsets = vec![ShellOffset::default(); mesh.vertex_count()];
        let count = world.shell_offsets(object, fur, &mut offsets)?;
        for vertex in taken(count.min(normals.len())).filter(|&vertex| offsets[vertex].length > 0.0) {
            self.shell_lifts.add(degrees_from_skin(offsets[vertex].tip.into(), normals[vertex]));
        }
        Ok(())
    }
}

/// Feathers as rectangles, filed by their middles.
struct Cards<'a> {
    feathers: &'a [FeatherInstance],
    width: f32,
    cell: f32,
    cells: BTreeMap<[i32; 3], Vec<usize>>,
}

impl<'a> Cards<'a> {
    fn new(feathers: &'a [FeatherInstance], width: f32) -> Self {
        let cell = feathers.iter().map(|feather| feather.length).fold(1e-6, f32::max) * (1.0 + 0.5 * width);
        let mut cards = Self { feathers, width, cell, cells: BTreeMap::new() };
        for index in 0..feathers.len() {
            let cell = cards.cell_of(index);
            cards.cells.entry(cell).or_default().push(index);
        }
        cards
    }

    fn cell_of(&self, index: usize) -> [i32; 3] {
        (self.feathers[index].transform_point(0.5 * Vec3::Z) / self.cell).floor().as_ivec3().into()
    }

    fn pierces_another(&self, index: usize) -> bool {
        let (shaft, [x, y, z]) =
            ([Vec3::ZERO, Vec3::Z].map(|end| self.feathers[index].transform_point(end)), self.cell_of(index));
        let around =
            (0..27).map(|at| [x.wrapping_add(at % 3 - 1), y.wrapping_add(at / 3 % 3 - 1), z.wrapping_add(at / 9 - 1)]);
        around.filter_map(|cell| self.cells.get(&cell)).flatten().filter(|&&other| other != index).any(|&other| {
            let card = &self.feathers[other];
            let back = Quat::from_array(card.rotation).conjugate();
            let [hinge, tip] = shaft.map(|end| back * (end - Vec3::from(card.position)) / card.length);
            let met = hinge.lerp(tip, hinge.y / (hinge.y - tip.y));
            hinge.y * tip.y < 0.0 && met.x.abs() < 0.5 * self.width && (0.0..1.0).contains(&met.z)
        })
    }
}
