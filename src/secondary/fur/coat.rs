//! A fur on one object.

use std::sync::Arc;

use glam::{Mat3, Mat4, Vec3};
use parking_lot::Mutex;
use smallvec::SmallVec;

use super::Fur;
use super::anchors::Posed;
use super::output::{FeatherInstance, ShellOffset, Shown};
use super::strands::{Motion, Strands, Swing, Weather};
use crate::base::asset::{Asset, AssetType};
use crate::base::debug::{DebugDraw, Decision, Overlay};
use crate::base::error::{Result, ensure, error};
use crate::base::persist::persist_struct;
use crate::base::simd::Level;
use crate::base::transform::WorldTransform;
use crate::object::Families;
use crate::object::fades::Fades;
use crate::rig::Skeleton;
use crate::secondary::Step;

/// Seconds over which ripples turn to follow the air.
const FLOW_SECONDS: f32 = 0.6;
/// Feathers that are drawn as debug lines.
const MOST_DRAWN: usize = 120;

#[derive(Clone, Debug, Default)]
struct State {
    layout_hash: u64,
    feathers: Motion,
    hairs: Motion,
    /// The weight of the last step, from the level of detail and `fur_weight`. At 0 the fur lies at rest.
    shown: f32,
    base: WorldTransform,
    /// From the base space before the last step into that step's. It stands in for the jump of a teleport.
    travel: [Vec3; 4],
    /// The mean velocity of the air past the fur, in the base's axes.
    flow: Vec3,
    /// The turns of the ripples and of the flutter.
    clocks: [f32; 2],
}

persist_struct!(State { layout_hash, feathers, hairs, shown, base, travel, flow, clocks });

impl State {
    fn new(fur: &Fur) -> Self {
        let (feathers, hairs) = (Motion::new(&fur.feathers), Motion::new(&fur.hairs));
        Self { layout_hash: fur.layout_hash, feathers, hairs, ..Self::default() }
    }

    fn is_sound(&self, fur: &Fur) -> bool {
        let moves = |motion: &Motion, strands: &Strands| motion.fits(strands) && motion.is_sound();
        moves(&self.feathers, &fur.feathers)
            && moves(&self.hairs, &fur.hairs)
            && self.clocks.iter().chain([&self.shown]).all(|share| (0.0..=1.0).contains(share))
            && self.flow.length() < 1e5
            && self.base.checked().is_ok()
    }
}

#[derive(Debug)]
pub(crate) struct Coat {
    pub fur: Arc<Fur>,
    state: State,
    /// For each of the fur's bones, the object's joint. Derived.
    joints: Vec<Option<u16>>,
    /// Working memory, which readers share.
    posed: Mutex<Vec<Posed>>,
}

persist_struct!(Coat { fur, state } derived { joints, posed });

impl Coat {
    fn relink(&mut self, skeleton: &Skeleton) -> Result<()> {
        let fur = &self.fur;
        let find = |name: &String| skeleton.joint_index(name).map(|joint| joint as u16);
        let joints = fur.bones.list.iter().map(|bone| bone.joint.as_ref().map(find).transpose());
        self.joints =
            joints.collect::<Result<_>>().map_err(|error| error.within(format_args!("fur \"{}\"", fur.name)))?;
        self.posed.get_mut().reserve(self.joints.len());
        if self.state.layout_hash != fur.layout_hash {
            self.state = State::new(fur);
        }
        ensure!(self.state.is_sound(fur), InvalidData, "the state of fur \"{}\" is damaged", fur.name);
        Ok(())
    }

    fn run(&mut self, step: &Step, families: Families, row: usize) {
        let (fur, state, weight) = (&*self.fur, &mut self.state, step.fades.fur);
        let was_moving = std::mem::replace(&mut state.shown, weight) > 0.0;
        if weight == 0.0 {
            return;
        }
        let before = std::mem::replace(&mut state.base, step.base);
        if !was_moving {
            [&mut state.feathers, &mut state.hairs].into_iter().for_each(|motion| motion.swings.fill(Swing::default()));
            (state.travel, state.flow) = ([Vec3::X, Vec3::Y, Vec3::Z, Vec3::ZERO], Vec3::ZERO);
        } else if !step.teleported {
            let turn =
                Mat3::from_quat(step.base.rotation.conjugate() * before.rotation) * (before.scale / step.base.scale);
            state.travel = [turn.x_axis, turn.y_axis, turn.z_axis, step.base.inverse_transform_point(before.position)];
        }

        let response = &fur.format.response;
        let speed = state.flow.length();
        // Ripples travel with the air, but no faster than the springs can follow.
        let ripples = (0.4 + 0.35 * speed / (response.ripple_length * step.base.scale)).min(0.6 * response.frequency);
        for (clock, rate) in state.clocks.iter_mut().zip([ripples, 1.3 * response.frequency]) {
            *clock = (*clock + rate * step.dt).fract();
        }
        let posed = self.posed.get_mut();
        let reach = fur.bones.pose(&self.joints, families.postures[row].joint_matrices(), posed);
        let mut wind = step.wind.around(step.base.position, reach * step.base.scale, step.frame.time);
        wind.turn_into(step.base.rotation);
        let emotions: SmallVec<[f32; 16]> = fur.emotions.iter().map(|it| families.curve(row, it.id, 0.0)).collect();
        let weather = Weather {
            response,
            posed,
            wind: &wind,
            scale: step.base.scale,
            travel: state.travel,
            speed_factor: if was_moving && step.dt > 1e-6 { step.base.scale / step.dt } else { 0.0 },
            dt: step.dt,
            ripples: state.flow / ((speed + 0.1) * response.ripple_length),
            clocks: state.clocks,
            emotions: &emotions,
            weight,
        };
        let flows = [
            fur.feathers.step(step.level, &mut state.feathers, &weather),
            fur.hairs.step(step.level, &mut state.hairs, &weather),
        ];
        let flow = flows[usize::from(fur.feathers.count == 0)];
        state.flow = state.flow.lerp(flow, 1.0 - libm::expf(-step.dt / FLOW_SECONDS));
        state.flow = if state.flow.length_squared() > 1e-12 { state.flow } else { Vec3::ZERO };
    }

    fn show(&self, strands: &Strands, motion: &Motion, matrices: &[Mat4], write: impl FnOnce(Shown)) {
        let mut posed = self.posed.lock();
        self.fur.bones.pose(&self.joints, matrices, &mut posed);
        write(Shown { strands, posed: &posed, motion: (self.state.shown > 0.0).then_some((motion, self.state.shown)) });
    }

    /// `out` has one for each feather.
    pub fn write_feathers(&self, level: Level, matrices: &[Mat4], out: &mut [FeatherInstance]) {
        self.show(&self.fur.feathers, &self.state.feathers, matrices, |shown| shown.write_feathers(level, out));
    }

    /// `out` has one for each vertex of the mesh.
    pub fn write_shells(&self, level: Level, matrices: &[Mat4], out: &mut [ShellOffset]) {
        self.show(&self.fur.hairs, &self.state.hairs, matrices, |shown| {
            shown.write_shells(level, &self.fur.hair_vertices, out)
        });
    }
}

/// An object's furs, in the order that they were added.
#[derive(Debug, Default)]
pub(crate) struct Coats {
    list: Vec<Coat>,
}

persist_struct!(Coats { list });

impl Coats {
    fn index_of(&self, fur: &Fur) -> Result<usize> {
        let found = self.list.iter().position(|coat| coat.fur.content_hash() == fur.content_hash());
        found.ok_or_else(|| Self::missing(fur))
    }

    pub fn missing(fur: &Fur) -> crate::base::error::Error {
        error!(NotFound, "the object does not have fur \"{}\"", fur.name)
    }

    pub fn get(&self, fur: &Fur) -> Result<&Coat> {
        Ok(&self.list[self.index_of(fur)?])
    }

    pub fn add(&mut self, fur: Arc<Fur>, skeleton: &Skeleton) -> Result<()> {
        ensure!(self.index_of(&fur).is_err(), InvalidArgument, "the object has fur \"{}\" already", fur.name);
        let mut coat = Coat { state: State::new(&fur), fur, joints: Vec::new(), posed: Mutex::default() };
        coat.relink(skeleton).map(|()| self.list.push(coat))
    }

    pub fn remove(&mut self, fur: &Fur) -> Result<()> {
        self.index_of(fur).map(|index| drop(self.list.remove(index)))
    }

    pub fn relink(&mut self, skeleton: &Skeleton) -> Result<()> {
        self.list.iter_mut().try_for_each(|coat| coat.relink(skeleton))
    }

    pub fn components(&self) -> impl Iterator<Item = Asset> {
        self.list.iter().map(|coat| Asset::from(&coat.fur))
    }

    /// How far its longest strand stands off the skin.
    pub fn reach(&self) -> f32 {
        self.list.iter().map(|coat| coat.fur.reach).fold(0.0, f32::max)
    }

    /// A fur whose weight has reached 0 takes one more step, to come to rest.
    #[inline]
    pub fn is_active(&self, fades: &Fades) -> bool {
        self.list.iter().any(|coat| fades.fur > 0.0 || coat.state.shown > 0.0)
    }

    pub fn run(&mut self, step: &Step, families: Families, row: usize) {
        self.list.iter_mut().for_each(|coat| coat.run(step, families, row));
    }

    /// Draws the shafts of some feathers, and the mean air past each fur.
    pub fn draw(&self, level: Level, families: Families, row: usize, draw: &mut DebugDraw) {
        if !draw.wants(Overlay::Wind) {
            return;
        }
        let base = families.base(row);
        for coat in &self.list {
            let mut feathers = vec![FeatherInstance::default(); coat.fur.roots.len()];
            coat.write_feathers(level, families.postures[row].joint_matrices(), &mut feathers);
            for feather in feathers.iter().step_by(feathers.len().div_ceil(MOST_DRAWN).max(1)) {
                let [hinge, tip] =
                    [Vec3::ZERO, Vec3::Z].map(|point| base.transform_point(feather.transform_point(point)));
                draw.line(Overlay::Wind, hinge, tip, 0xffd166);
            }
            let flow = base.rotation * coat.state.flow * (0.25 * coat.state.shown);
            draw.line(Overlay::Wind, base.position, base.position + flow.as_dvec3(), 0xffd166);
        }
    }

    pub fn explain(&self, families: Families, row: usize, decisions: &mut Vec<Decision>) {
        for Coat { fur, state, .. } in &self.list {
            let mut detail = format!("{} feathers, {} hairs", fur.feathers.count, fur.hairs.count);
            detail +=
                &if state.shown > 0.0 { format!("; air {:.1} m/s", state.flow.length()) } else { "; at rest".into() };
            for emotion in &fur.emotions {
                detail += &format!("; {} {:.2}", emotion.name, families.curve(row, emotion.id, 0.0));
            }
            decisions.push(Decision { source: "fur".into(), choice: fur.name.clone(), weight: state.shown, detail });
        }
    }
}
