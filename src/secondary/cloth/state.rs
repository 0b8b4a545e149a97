//! One cloth on one object, and its frame.

use std::sync::Arc;

use glam::{Mat3, Vec3};

use super::Cloth;
use super::skinning::{Binding, Palette};
use crate::base::asset::AssetType;
use crate::base::checks::Checks;
use crate::base::error::{Result, ensure};
use crate::base::persist::{Persist, Reader, Writer};
use crate::base::simd::*;
use crate::base::transform::Transform;
use crate::object::Families;
use crate::object::placement::in_world;
use crate::rig::Skeleton;
use crate::rig::mesh::VertexBuffers;
use crate::secondary::Step;
use crate::secondary::colliders::ShapeFeed;
use crate::secondary::solver::{Carrier, CollisionScratch, Plan, Rows, Simulation, larger, multiply, set_row};
use crate::space::wind::LocalWind;

#[derive(Debug)]
pub(crate) struct Drape {
    pub cloth: Arc<Cloth>,
    /// What the last frame showed of the simulation, from 0 to 1.
    pub(super) shown_weight: f32,
    pub(super) simulation: Simulation,
    feed: ShapeFeed,
    pub(super) to_base: Transform,
    /// Each particle's position and normal at the frame's time, in carrier space. Derived, as is the rest.
    pub(super) positions: Vec<Rows>,
    pub(super) normals: Vec<Rows>,
    anchor: Option<usize>,
    skin_binding: Binding,
    pub(super) mesh_binding: Binding,
}

/// Working memory for cloth after cloth.
#[derive(Debug, Default)]
pub(crate) struct ClothScratch {
    palette: Box<Palette>,
    skinned: [Vec<Vec3>; 2],
    skinned_normals: Vec<Rows>,
    pushes: Vec<Rows>,
    tether_lengths: Vec<Lanes>,
    collision: CollisionScratch,
}

impl Persist for Drape {
    fn save(&self, writer: &mut Writer) {
        writer.put(&self.cloth);
        writer.put(&[self.cloth.content_hash(), self.cloth.layout_hash]);
        writer.put(&self.shown_weight);
        writer.put(&self.simulation);
        writer.put(&self.feed);
        writer.put(&self.to_base);
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        let mut drape = Self::unlinked(reader.get()?);
        let ([content, layout], weight): ([u64; 2], f32) = reader.get()?;
        let mut simulation: Simulation = reader.get()?;
        (drape.feed, drape.to_base) = (reader.get()?, reader.get()?);
        ensure!((0.0..=1.0).contains(&weight), InvalidData, "a cloth's weight is damaged");
        if content != drape.cloth.content_hash() {
            simulation.wake();
        }
        // A reloaded cloth with other particles starts again from its skinned shape.
        if layout == drape.cloth.layout_hash {
            let fits = simulation.particles.fits(drape.cloth.particle_count());
            ensure!(fits, InvalidData, "the particles do not fit cloth \"{}\"", drape.cloth.name());
            (drape.simulation, drape.shown_weight) = (simulation, weight);
            drape.show(SimdLevel::Best.resolve());
        }
        Ok(drape)
    }
}

impl Drape {
    fn unlinked(cloth: Arc<Cloth>) -> Self {
        let simulation = Simulation::new(cloth.particle_count());
        let rows = vec![Rows::default(); simulation.particles.block_count()];
        Self {
            cloth,
            shown_weight: 0.0,
            simulation,
            feed: ShapeFeed::default(),
            to_base: Transform::IDENTITY,
            positions: rows.clone(),
            normals: rows,
            anchor: None,
            skin_binding: Binding::default(),
            mesh_binding: Binding::default(),
        }
    }

    pub fn new(cloth: Arc<Cloth>, skeleton: &Skeleton) -> Result<Self> {
        let mut drape = Self::unlinked(cloth);
        drape.relink(skeleton).map(|()| drape)
    }

    pub fn relink(&mut self, skeleton: &Skeleton) -> Result<()> {
        let (cloth, checks) = (&self.cloth, Checks(&self.cloth.recipe.document));
        self.skin_binding = checks.at("mesh", Binding::new(&cloth.skin, skeleton))?;
        self.mesh_binding = checks.at("render.mesh", Binding::new(cloth.mesh(), skeleton))?;
        self.anchor = cloth.anchor.as_ref().map(|name| checks.joint("anchor", skeleton, name)).transpose()?;
        Ok(())
    }

    /// Whether a frame has anything to do for it, if only to stop it.
    #[inline]
    pub fn is_active(&self, weight: f32) -> bool {
        weight > 0.0 || self.shown_weight > 0.0
    }

    pub fn run(&mut self, step: &Step, families: Families, row: usize, scratch: &mut ClothScratch) {
        self.shown_weight = step.fades.cloth;
        if self.shown_weight == 0.0 {
            return self.simulation.suspend();
        }
        let joints = families.postures[row].joint_matrices();
        let anchor = self.anchor.map_or(Transform::IDENTITY, |joint| Transform::from_matrix(&joints[joint]));
        let carrier = Carrier { base: step.base, anchor, teleported: step.teleported };
        self.to_base = carrier.to_base();
        self.aim(step.level, families, row, &carrier, scratch);
        let restart = step.teleported || !self.simulation.is_running();
        self.simulation
            .obstacles
            .update(self.feed.update(self.cloth.filter(), |_, _| false, step.shapes, restart), &carrier);
        if self.simulate(step, &carrier, scratch) {
            self.show(step.level);
        }
    }

    /// Skins the particles' targets.
    fn aim(&mut self, level: Level, families: Families, row: usize, carrier: &Carrier, scratch: &mut ClothScratch) {
        let (skin, [positions, normals]) = (&*self.cloth.skin, &mut scratch.skinned);
        positions.resize(skin.vertex_count(), Vec3::ZERO);
        normals.resize(if self.cloth.limits.has_backstops() { positions.len() } else { 0 }, Vec3::ZERO);
        let curve = |name, default| families.curve(row, name, default);
        self.skin_binding.deformation(
            level,
            (skin, &families.postures[row].matrices, &curve),
            &mut scratch.palette,
            |it| {
                let skinned = skin.deform(level, it, &mut VertexBuffers::new(positions, normals));
                debug_assert!(skinned.is_ok(), "the buffers are made to fit");
            },
        );
        let from_base = carrier.from_base();
        scratch.skinned_normals.resize(normals.len().div_ceil(LANES), Rows::default());
        carry(level, positions, from_base, self.simulation.particles.next_targets());
        carry(level, normals, Transform::new(Vec3::ZERO, from_base.rotation), &mut scratch.skinned_normals);
    }

    /// Returns whether what it shows has changed.
    fn simulate(&mut self, step: &Step, carrier: &Carrier, scratch: &mut ClothScratch) -> bool {
        let (cloth, blend) = (&*self.cloth, self.simulation.blend());
        let (motion, fabric) = (&cloth.recipe.format.motion, &cloth.recipe.format.fabric);
        let air = Air::new(step, carrier, self.reach(step.level));
        let windy = !air.wind.is_calm() && motion.drag + fabric.air_pressure > 0.0;
        let plan = dispatch!(step.level, simd => self.simulation.begin(simd, motion, carrier, step.dt, windy));
        if plan.step_count() > 0 {
            self.catch_air(step.level, &air, &plan, &mut scratch.pushes);
            dispatch!(step.level, simd => cloth.tethers.measure(simd, &self.simulation.particles, &mut scratch.tether_lengths));
        }
        let Simulation { particles, obstacles, .. } = &mut self.simulation;
        for small in (0..plan.step_count()).map(|index| plan.step(index)) {
            dispatch!(step.level, simd => {
                particles.predict(simd, &small, &cloth.properties, &scratch.pushes);
                cloth.tethers.pull(simd, particles, &scratch.tether_lengths);
                for links in &cloth.links {
                    links.solve(simd, particles);
                }
                cloth.limits.hold_near_skin(simd, particles, small.fractions[1], &scratch.skinned_normals);
            });
            if !obstacles.shapes().is_empty() {
                let body = (&cloth.properties, &cloth.edges);
                dispatch!(step.level, simd => obstacles.collide(simd, &small, particles, body, fabric.friction, &mut scratch.collision));
            }
        }
        dispatch!(step.level, simd => self.simulation.end(simd, motion, &plan));
        plan.restarted || plan.step_count() > 0 || blend != self.simulation.blend()
    }

    /// How far the particles are from the carrier.
    fn reach(&self, level: Level) -> f32 {
        dispatch!(level, simd => {
            let mut most = f32x8::splat(simd, 0.0);
            for rows in &self.positions {
                let positions = Vec3x8::load(simd, rows);
                most = larger(positions.dot(positions), most);
            }
            most.reduce_max().sqrt()
        })
    }

    /// Each particle's acceleration by the air, which holds for the whole frame.
    fn catch_air(&self, level: Level, air: &Air, plan: &Plan, pushes: &mut Vec<Rows>) {
        let (motion, pressure) = (&self.cloth.recipe.format.motion, self.cloth.recipe.format.fabric.air_pressure);
        let (particles, seconds) = (&self.simulation.particles, plan.step_count() as f32 * motion.step_time());
        let is_felt = pressure > 0.0 || !air.wind.is_calm();
        pushes.resize(if is_felt { self.positions.len() } else { 0 }, Rows::default());
        dispatch!(level, simd => {
            let (scale, rate) = (f32x8::splat(simd, air.scale), f32x8::splat(simd, motion.rate));
            for (block, push) in pushes.iter_mut().enumerate() {
                let (positions, normals) = (particles.load(simd, block), Vec3x8::load(simd, &self.normals[block]));
                let wind = air.wind.at_wide(simd, positions * scale) * f32x8::splat(simd, 1.0 / air.scale);
                let carried = Vec3x8::splat(simd, plan.velocity()) + Vec3x8::splat(simd, plan.spin()).cross(positions);
                let flow = wind - carried - (positions - particles.load_previous(simd, block)) * rate;
                // The divisor keeps a long frame from pushing the cloth past the speed of the air.
                let grip = flow.dot(flow).sqrt() * pressure;
                let on_face = normals * (flow.dot(normals) * grip / (grip * seconds + 1.0));
                (on_face + wind * f32x8::splat(simd, motion.drag)).store(push);
            }
        });
    }

    fn show(&mut self, level: Level) {
        let (particles, blend) = (&self.simulation.particles, self.simulation.blend());
        dispatch!(level, simd => {
            for (block, (positions, normals)) in self.positions.iter_mut().zip(&mut self.normals).enumerate() {
                particles.shown(simd, block, blend).store(positions);
                self.cloth.crosses.normals(simd, particles, block).store(normals);
            }
        });
    }
}

/// The wind in the carrier's axes.
struct Air {
    wind: LocalWind,
    /// Metres in a unit of carrier space.
    scale: f32,
}

impl Air {
    fn new(step: &Step, carrier: &Carrier, reach: f32) -> Self {
        let place = in_world(&carrier.base, carrier.to_base());
        let mut wind = step.wind.around(place.position, reach * place.scale, step.frame.time);
        wind.turn_into(place.rotation);
        Self { wind, scale: place.scale }
    }
}

/// Writes points as rows in another frame. Lanes past the last point repeat it.
fn carry(level: Level, points: &[Vec3], frame: Transform, rows: &mut [Rows]) {
    for (points, rows) in points.chunks(LANES).zip(rows.chunks_mut(1)) {
        (0..LANES).for_each(|lane| set_row(rows, lane, points[lane.min(points.len() - 1)]));
    }
    let turn = Mat3::from_quat(frame.rotation);
    dispatch!(level, simd => {
        for rows in rows.iter_mut() {
            (multiply(&turn, Vec3x8::load(simd, rows)) + Vec3x8::splat(simd, frame.translation)).store(rows);
        }
    });
}
