//! Every joint of a take at every frame, and what is measured from that.

use glam::Vec3;

use super::body::Body;
use crate::animation::matching::channel::{MotionChannel, Subject};
use crate::animation::matching::database::push_pose;
use crate::animation::matching::take::Take;
use crate::animation::tasks::PoseStack;
use crate::base::name::NameId;
use crate::base::simd::{SimdLevel, dispatch};
use crate::rig::analysis::Travel;
use crate::rig::mirror::MirrorTable;
use crate::rig::pose::{Curves, Pose};

/// Seconds between the poses that accelerations are taken from, so that a limit means the same at any sample rate.
const GLITCH_STEP: f32 = 1.0 / 30.0;

/// Computes poses as playback does.
#[derive(Default)]
pub(super) struct Poser {
    stack: PoseStack,
    pose: Pose,
}

impl Poser {
    pub fn pose(&mut self, take: &Take, mirror: Option<&MirrorTable>, time: f32) -> &Pose {
        if self.pose.block_count() == 0 {
            self.pose.copy_from(take.clip.skeleton().rest_pose());
        }
        dispatch!(SimdLevel::Best.resolve(), simd => {
            push_pose(simd, take, mirror, time, &mut self.stack);
            self.stack.finish(simd, &mut self.pose);
        });
        &self.pose
    }
}

pub(super) struct Footage<'a> {
    pub take: &'a Take,
    hips: usize,
    /// For each frame, each joint relative to the root.
    pub positions: Vec<Vec<Vec3>>,
    curves: Vec<Curves>,
}

impl<'a> Footage<'a> {
    pub fn new(body: &Body, take: &'a Take, mirror: Option<&MirrorTable>) -> Self {
        let mut footage = Self { take, hips: body.skeleton.root(), positions: Vec::new(), curves: Vec::new() };
        let mut poser = Poser::default();
        for frame in take.frames() {
            let pose = poser.pose(take, mirror, take.time_of(frame));
            footage.positions.push(body.model(pose).iter().map(|joint| joint.translation).collect());
            footage.curves.push(pose.curves.clone());
        }
        footage
    }

    /// Appends each frame's features.
    pub fn measure(&self, channels: &[MotionChannel], features: &mut Vec<f32>) {
        let width = channels.last().map_or(0, |channel| channel.features().end);
        for index in 0..self.positions.len() {
            let (start, moment) = (features.len(), self.moment(index, 1));
            features.resize(start + width, 0.0);
            channels.iter().for_each(|channel| channel.measure(&moment, &mut features[start..]));
        }
    }

    /// Whether each frame has a joint that accelerates past a limit, relative to the hips. No frame does at 0.
    pub fn glitches(&self, limit: f32) -> impl Iterator<Item = bool> {
        let step = (GLITCH_STEP / self.take.interval()).round().clamp(1.0, 1e6) as isize;
        (0..self.positions.len()).map(move |index| {
            let Moment { sides: [before, after], .. } = self.moment(index, step);
            let (now, most) = (&self.positions[index], limit * before.seconds * -after.seconds);
            let bend = |joint: usize| before.position(joint) + after.position(joint) - 2.0 * now[joint];
            let centred = limit > 0.0 && before.seconds == -after.seconds;
            centred && (0..now.len()).any(|joint| bend(joint).distance(bend(self.hips)) > most)
        })
    }

    /// For each frame, a bit for each foot that is down.
    pub fn contacts(&self) -> impl Iterator<Item = u8> {
        let (take, analysis) = (self.take, self.take.clip.analysis());
        take.frames().map(move |frame| {
            let down = (0..analysis.contacts.len().min(2)).filter(|&foot| analysis.is_down(foot, take.time_of(frame)));
            down.map(|foot| 1 << (foot ^ usize::from(take.mirrored))).sum()
        })
    }

    /// A frame with those some steps before and after it, as far as the take has them.
    fn moment(&self, index: usize, steps: isize) -> Moment<'_> {
        let (take, last) = (self.take, self.positions.len() as isize - 1);
        let time = index as f32 * take.interval();
        let side = |steps: isize| {
            let looping = take.clip.is_looping();
            let other = if looping { index as isize + steps } else { (index as isize + steps).clamp(0, last) };
            let seconds = (other - index as isize) as f32 * take.interval();
            let positions = &self.positions[if looping { other.rem_euclid(last) } else { other } as usize];
            Side { positions, seconds, way: take.travel(time, time + seconds) }
        };
        Moment { footage: self, index, time, sides: [side(-steps), side(steps)] }
    }
}

struct Side<'a> {
    positions: &'a [Vec3],
    seconds: f32,
    way: Travel,
}

impl Side<'_> {
    /// A joint, seen from the moment's root.
    fn position(&self, joint: usize) -> Vec3 {
        self.way.then(Travel { offset: self.positions[joint], yaw: 0.0 }).offset
    }
}

struct Moment<'a> {
    footage: &'a Footage<'a>,
    index: usize,
    time: f32,
    sides: [Side<'a>; 2],
}

impl Subject for Moment<'_> {
    fn position(&self, joint: usize) -> Vec3 {
        self.footage.positions[self.index][joint]
    }

    fn velocity(&self, joint: usize) -> Vec3 {
        let [before, after] = &self.sides;
        (after.position(joint) - before.position(joint)) / (after.seconds - before.seconds)
    }

    fn path(&self, time: f32) -> Travel {
        self.footage.take.travel(self.time, self.time + time)
    }

    fn curve(&self, name: NameId) -> f32 {
        self.footage.curves[self.index].value(name, 0.0)
    }
}
