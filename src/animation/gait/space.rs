//! A space of walkers: their mean, the main ways in which they differ, and named directions.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::cycle::Cycle;
use super::walk::Walk;
use crate::base::asset::AssetType;
use crate::base::error::{Error, Result, ensure};
use crate::base::limits::{MAX_GAIT_COMPONENTS, all_in_range};
use crate::base::persist::{Persist, Reader, Writer, content_hash, persist_struct};
use crate::base::random::Random;
use crate::base::simd::{FloatMode, LANES, Lanes, Simd};

/// No number of a cycle is larger. It keeps whatever is made from a damaged package finite.
const LARGEST: f32 = 100.0;
/// Vectors in a cycle.
const ROWS: usize = Cycle::NUMBERS / LANES;

/// A walker, in standard deviations along each of a space's components.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Place(pub [f32; MAX_GAIT_COMPONENTS]);

impl Place {
    const FARTHEST: f32 = 15.0;

    #[inline]
    pub fn add(&mut self, other: &Self, weight: f32) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own += other * weight);
    }

    #[inline]
    pub fn dot(&self, other: &Self) -> f32 {
        // Four sums at once make one vector.
        let mut sums = [0.0; 4];
        for at in 0..MAX_GAIT_COMPONENTS {
            sums[at % 4] += self.0[at] * other.0[at];
        }
        (sums[0] + sums[2]) + (sums[1] + sums[3])
    }

    /// Holds each coordinate within [`FARTHEST`](Self::FARTHEST), even one that is no number.
    #[inline]
    pub fn bounded(mut self) -> Self {
        for coordinate in &mut self.0 {
            let above = if *coordinate > -Self::FARTHEST { *coordinate } else { -Self::FARTHEST };
            *coordinate = if above < Self::FARTHEST { above } else { Self::FARTHEST };
        }
        self
    }

    /// Coordinates that are close to normally distributed, and never beyond 3.5: each is a sum of four random bytes.
    #[inline]
    fn drawn(seed: u64) -> Self {
        const MEAN: i16 = 510;
        const DEVIATION: f32 = 147.8;
        let (mut random, mut sums) = (Random::new(seed), [-MEAN; MAX_GAIT_COMPONENTS]);
        for _ in 0..4 {
            let bytes: [u8; MAX_GAIT_COMPONENTS] = bytemuck::cast([random.bits().to_le(), random.bits().to_le()]);
            sums.iter_mut().zip(bytes).for_each(|(sum, byte)| *sum += i16::from(byte));
        }
        let mut place = Self::default();
        place.0.iter_mut().zip(sums).for_each(|(coordinate, sum)| *coordinate = f32::from(sum) * (1.0 / DEVIATION));
        place
    }
}

impl Persist for Place {
    fn save(&self, writer: &mut Writer) {
        writer.put(&self.0);
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        let place = Self(reader.get()?);
        ensure!(all_in_range(&place.0), InvalidData, "a walker's coordinates are out of range");
        Ok(place)
    }
}

impl Persist for Cycle {
    fn save(&self, writer: &mut Writer) {
        self.numbers().iter().for_each(|number| writer.put(number));
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        let mut cycle = Self::zeroed();
        for number in cycle.numbers_mut() {
            *number = reader.get()?;
        }
        ensure!(cycle.is_sound(), InvalidData, "a walk's numbers are out of range");
        Ok(cycle)
    }
}

impl Cycle {
    pub fn is_sound(&self) -> bool {
        self.numbers().iter().all(|number| number.abs() <= LARGEST)
    }
}

/// A direction in a [`GaitSpace`] along which one attribute changes.
#[derive(Clone, Debug, PartialEq)]
pub struct GaitAxis {
    /// An attribute or a label, or `LABEL.GROUP`.
    pub name: String,
    /// The attribute's value for the mean walker. For a group it is the group's share of the walkers.
    pub mean: f32,
    /// How much of the attribute one step along the axis adds: a standard deviation or, for a group, 1.
    pub step: f32,
    pub(super) direction: Place,
    /// Its product with a place predicts the attribute, less the mean.
    pub(super) reading: Place,
}

persist_struct!(GaitAxis { name, mean, step, direction, reading });

impl GaitAxis {
    pub(crate) fn value_at(&self, place: &Place) -> f32 {
        self.mean + self.reading.dot(place)
    }
}

/// Picks a walker from a [`GaitSpace`], as the keys of a graph's `gait` node do. The default is the mean walker.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GaitStyle<'a> {
    /// Walkers to morph between, with their weights. What is missing from 1 goes to the mean walker.
    pub walkers: &'a [(&'a str, f32)],
    /// How much of a random walker is added. At 1, draws differ as much as the space's own walkers do.
    pub variety: f32,
    /// Which random walker.
    pub seed: u32,
    /// Multiplies the difference of those two from the mean walker.
    pub exaggerate: f32,
    /// Steps along axes, which are added last.
    pub axes: &'a [(&'a str, f32)],
}

impl<'a> GaitStyle<'a> {
    /// A morph between walkers, by their weights.
    pub fn of(walkers: &'a [(&'a str, f32)]) -> Self {
        Self { walkers, ..Self::default() }
    }

    /// The same, with some of a random walker.
    pub fn with_variety(self, variety: f32, seed: u32) -> Self {
        Self { variety, seed, ..self }
    }

    /// The same, so many times as far from the mean walker.
    pub fn exaggerated(self, exaggerate: f32) -> Self {
        Self { exaggerate, ..self }
    }

    /// The same, with steps along axes.
    pub fn with_axes(self, axes: &'a [(&'a str, f32)]) -> Self {
        Self { axes, ..self }
    }
}

impl Default for GaitStyle<'_> {
    fn default() -> Self {
        Self { walkers: &[], variety: 0.0, seed: 0, exaggerate: 1.0, axes: &[] }
    }
}

/// Walks that are aligned in size, phase and sign, so that any mix of them is a walk. It fits every humanoid.
///
/// It is built by `GaitSpace::new` or from JSON of the kind `gait_space`, and a graph's `gait` node plays it.
#[derive(Debug)]
pub struct GaitSpace {
    pub(super) parts: Parts,
    /// How the frequency and the stride change along each component.
    pub(super) paces: [Place; 2],
    pub(super) speed_axis: Option<usize>,
    content_hash: u64,
}

/// What a package stores.
#[derive(Debug)]
pub(super) struct Parts {
    pub name: String,
    pub mean: Cycle,
    /// One standard deviation along each, the largest first.
    pub components: Vec<Cycle>,
    pub walkers: Vec<(String, Place)>,
    pub axes: Vec<GaitAxis>,
    /// Those of its slowest and fastest walker.
    pub speeds: [f32; 2],
    pub variance_kept: f32,
}

persist_struct!(Parts { name, mean, components, walkers, axes, speeds, variance_kept });

impl GaitSpace {
    /// The axis along which `match_speed` moves a walker. No label can take its name.
    pub(super) const SPEED: &str = Walk::ATTRIBUTES[0];

    pub(super) fn of_parts(parts: Parts) -> Self {
        let along =
            |number: fn(&Cycle) -> f32| Place(std::array::from_fn(|at| parts.components.get(at).map_or(0.0, number)));
        Self {
            paces: [along(|it| it.frequency), along(|it| it.stride)],
            speed_axis: parts.axes.iter().position(|axis| axis.name == Self::SPEED),
            content_hash: content_hash(|writer| writer.put(&parts)),
            parts,
        }
    }

    pub(crate) fn save(&self, writer: &mut Writer) {
        writer.put(&self.parts);
    }

    pub(crate) fn load(reader: &mut Reader) -> Result<Arc<Self>> {
        let parts: Parts = reader.get()?;
        let [slowest, fastest] = parts.speeds;
        let sound = parts.components.len() <= MAX_GAIT_COMPONENTS
            && slowest <= fastest
            && all_in_range(&[slowest, fastest, parts.variance_kept])
            && parts.axes.iter().all(|axis| all_in_range(&[axis.mean, axis.step]));
        ensure!(sound, InvalidData, "its numbers are out of range");
        Ok(Arc::new(Self::of_parts(parts)))
    }

    /// The measured attributes that vary among its walkers, and then the labels.
    pub fn axes(&self) -> &[GaitAxis] {
        &self.parts.axes
    }

    /// The walkers that it was built from.
    pub fn walker_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.parts.walkers.iter().map(|walker| walker.0.as_str())
    }

    /// How many principal components it keeps.
    pub fn component_count(&self) -> usize {
        self.parts.components.len()
    }

    /// The share of the differences between its walkers that those hold.
    pub fn variance_kept(&self) -> f32 {
        self.parts.variance_kept
    }

    /// Synthesises a walk at the standard size. Its left foot lands at time 0.
    pub fn walk(&self, style: &GaitStyle) -> Result<Walk> {
        let _mode = FloatMode::standard();
        let resolve = |named: &[(&str, f32)], find: fn(&Self, &str) -> Result<usize>| {
            named.iter().map(|&(name, weight)| Ok((find(self, name)?, weight))).collect::<Result<Vec<_>>>()
        };
        let (walkers, axes) = (resolve(style.walkers, Self::walker_index)?, resolve(style.axes, Self::axis_index)?);
        let numbers = walkers.iter().chain(&axes).map(|item| item.1).chain([style.variety, style.exaggerate]);
        ensure!(all_in_range(&numbers.collect::<Vec<_>>()), InvalidArgument, "a number of the style is out of range");
        let place = self.place(walkers.into_iter(), (style.variety, style.seed), style.exaggerate, axes.into_iter());
        let mut cycle = self.parts.mean;
        self.parts.components.iter().zip(place.0).for_each(|(component, weight)| cycle.add(component, weight));
        Ok(cycle.to_walk())
    }

    /// The value of an axis's attribute that a walk looks to have. For a group it is near 1 in it, and near 0 outside.
    pub fn predict(&self, axis: &str, walk: &Walk) -> Result<f32> {
        let (_mode, axis) = (FloatMode::standard(), &self.parts.axes[self.axis_index(axis)?]);
        let cycle = Cycle::of(walk);
        ensure!(cycle.is_sound(), InvalidArgument, "the walk has no legs, or numbers that are out of range");
        Ok(axis.value_at(&self.parts.locate(&cycle)))
    }

    pub(crate) fn axis_index(&self, name: &str) -> Result<usize> {
        let names = self.parts.axes.iter().map(|axis| axis.name.as_str());
        names.clone().position(|known| known == name).ok_or_else(|| Error::unknown_name("axis", name, names))
    }

    pub(crate) fn walker_index(&self, name: &str) -> Result<usize> {
        let found = self.walker_names().position(|known| known == name);
        found.ok_or_else(|| Error::unknown_name("walker", name, self.walker_names()))
    }

    /// The parts of a [`GaitStyle`], with indices for names.
    #[inline]
    pub(crate) fn place(
        &self,
        walkers: impl Iterator<Item = (usize, f32)>,
        (variety, seed): (f32, u32),
        exaggerate: f32,
        axes: impl Iterator<Item = (usize, f32)>,
    ) -> Place {
        let (mut morph, mut total, mut place) = (Place::default(), 0.0_f32, Place::default());
        for (walker, weight) in walkers {
            morph.add(&self.parts.walkers[walker].1, weight.max(0.0));
            total += weight.max(0.0);
        }
        place.add(&morph, exaggerate / total.max(1.0));
        if variety != 0.0 {
            place.add(&Place::drawn(seed.into()), variety * exaggerate);
        }
        axes.for_each(|(axis, steps)| place.add(&self.parts.axes[axis].direction, steps));
        place.bounded()
    }

    #[inline(always)]
    pub(super) fn cycle<S: Simd>(&self, simd: S, place: &Place) -> Cycle {
        let mut cycle = self.parts.mean;
        let (rows, components) = (bytemuck::cast_mut(&mut cycle), bytemuck::cast_slice(&self.parts.components));
        add_rows::<S, 0, 10>(simd, rows, components, place);
        add_rows::<S, 10, 10>(simd, rows, components, place);
        add_rows::<S, 20, { ROWS - 20 }>(simd, rows, components, place);
        cycle
    }
}

/// Adds a place's components to as many rows of a cycle as stay in registers.
#[inline(always)]
fn add_rows<S: Simd, const FIRST: usize, const COUNT: usize>(
    simd: S,
    rows: &mut [Lanes; ROWS],
    components: &[[Lanes; ROWS]],
    place: &Place,
) {
    let mut sums = [Lanes::ZERO.load(simd); COUNT];
    for (component, &weight) in components.iter().zip(&place.0) {
        for at in 0..COUNT {
            sums[at] += component[FIRST + at].load(simd) * weight;
        }
    }
    for at in 0..COUNT {
        let sum = rows[FIRST + at].load(simd) + sums[at];
        rows[FIRST + at].store(sum);
    }
}

impl Parts {
    /// The nearest place to a cycle.
    pub fn locate(&self, cycle: &Cycle) -> Place {
        let (mut offset, mut place) = (*cycle, Place::default());
        offset.add(&self.mean, -1.0);
        for (coordinate, component) in place.0.iter_mut().zip(&self.components) {
            *coordinate = (offset.dot(component) / component.dot(component).max(1e-12)) as f32;
        }
        place
    }
}

impl AssetType for GaitSpace {
    const KIND: &'static str = "gait_space";

    fn name(&self) -> &str {
        &self.parts.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}
