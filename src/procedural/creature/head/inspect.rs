//! A head's debug lines and decisions.

use glam::Vec3;

use super::Head;
use super::catch::{CatchStage, Waiting};
use super::face::aimed;
use super::neck::Neck;
use super::reach::Sector;
use super::rig::HeadRig;
use crate::base::debug::{DebugDraw, Decision, Overlay};
use crate::base::transform::WorldTransform;
use crate::object::Posture;
use crate::space::shape::{Capsule, draw_capsule};

const SIGHT: u32 = 0x66_ccff;
const SKULL: u32 = 0x99_aabb;
const JAWS: u32 = 0xff_9955;
const REGION: u32 = 0xff_dd55;

impl Head {
    pub fn draw(&self, rig: &HeadRig, base: &WorldTransform, posture: &Posture, draw: &mut DebugDraw) {
        let neck = Neck::read(rig, posture);
        let at = |offset: Vec3| base.transform_point(neck.face.point(offset));
        let mut capsule = |Capsule { from, to, radius }, color| {
            draw_capsule(draw, Overlay::Colliders, [at(from), at(to)], radius * base.scale, color);
        };
        capsule(Capsule { from: Vec3::ZERO, to: rig.pivot, radius: rig.radius }, SKULL);
        if let Some(catcher) = &rig.catch
            && (self.catch.stage != CatchStage::Ready || self.catch.waiting != Waiting::Nothing)
        {
            capsule(catcher.jaws.upper, JAWS);
            capsule(catcher.jaws.lower_at(self.catch.jaw_angle * self.catch.jaw_weight), JAWS);
            draw_region(&catcher.sector, &neck, base, draw);
        }
        if self.catch.stage == CatchStage::Reaching {
            draw.cross(
                Overlay::Trajectories,
                base.transform_point(self.catch.goal.value),
                rig.radius * base.scale,
                JAWS,
            );
        }
        self.target.into_iter().for_each(|target| draw.line(Overlay::Trajectories, at(rig.pivot), target, SIGHT));
    }

    pub fn explain(&self, base: &WorldTransform, decisions: &mut Vec<Decision>) {
        let mut state = |source: &str, choice: &str, weight: f32, detail: String| {
            decisions.push(Decision {
                source: source.into(),
                choice: choice.into(),
                weight: weight.clamp(0.0, 1.0),
                detail,
            });
        };
        let ([hips, chest], head) = ((self.ceiling.crouch.value * base.scale).into(), self.ceiling.ducked * base.scale);
        if f32::max(hips, chest).max(head) > 1e-3 {
            state("ceiling", "duck", 1.0, format!("hips down {hips:.2} m, chest {chest:.2} m, head {head:.2} m more"));
        }
        if let Some(target) = self.target {
            state("look", "target", self.look.weight.value, format!("{:.1} m away", target.distance(base.position)));
        }
        let shift = self.walls.shift.value.length() * base.scale;
        if shift > 1e-3 {
            state("look", "avoid a wall", 1.0, format!("the head gives way by {shift:.2} m"));
        }
        let catch = &self.catch;
        let (choice, weight, detail) = match (catch.stage, catch.waiting) {
            (CatchStage::Reaching, _) => ("reach", catch.share, format!("the jaws close in {:.2} s", catch.left)),
            (CatchStage::Holding, _) => {
                ("hold", 1.0, format!("the jaw is open {:.0} degrees", catch.jaw_angle.to_degrees()))
            }
            (CatchStage::Recovering, _) => ("recover", catch.jaw_weight, String::new()),
            (_, Waiting::Nothing) => return,
            (_, Waiting::OutOfReach) => ("wait", 0.0, "after the lead time it will be out of reach".into()),
            (_, Waiting::Early) => ("wait", 0.0, "it will be better placed a moment later".into()),
            (_, Waiting::TooBig) => ("refuse", 0.0, "it does not fit between the open jaws".into()),
            (_, Waiting::Blocked) => ("refuse", 0.0, "a wall or a ceiling is in the head's way".into()),
        };
        state("catch", choice, weight, detail);
    }
}

fn draw_region(sector: &Sector, neck: &Neck, base: &WorldTransform, draw: &mut DebugDraw) {
    const STEPS: u8 = 8;
    let point = |side: f32, up: f32, distance: f32| {
        let way = aimed(sector.yaw * (2.0 * side - 1.0), sector.pitch[0] + (sector.pitch[1] - sector.pitch[0]) * up);
        base.transform_point(neck.root + neck.facing * way * Vec3::Z * distance)
    };
    let [near, far] = sector.distance;
    for edge in [0.0, 1.0] {
        for (step, distance) in (0..STEPS).flat_map(|step| [(step, near), (step, far)]) {
            let [from, to] = [step, step + 1].map(|step| f32::from(step) / f32::from(STEPS));
            draw.line(Overlay::Trajectories, point(from, edge, distance), point(to, edge, distance), REGION);
            draw.line(Overlay::Trajectories, point(edge, from, distance), point(edge, to, distance), REGION);
        }
        [0.0, 1.0]
            .into_iter()
            .for_each(|up| draw.line(Overlay::Trajectories, point(edge, up, near), point(edge, up, far), REGION));
    }
}
