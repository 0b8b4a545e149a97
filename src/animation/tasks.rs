//! Pose tasks: a stack machine whose operands are whole poses.

use crate::base::simd::Simd;
use crate::rig::inertia::Inertia;
use crate::rig::mirror::MirrorTable;
use crate::rig::pose::Pose;
use crate::rig::{Clip, JointMask};

/// One step of computing a pose.
#[derive(Clone, Copy)]
pub(crate) enum PoseTask<'a> {
    /// Pushes a copy of a pose.
    Push(&'a Pose),
    /// Pushes a clip's pose at a time.
    Sample(&'a Clip, f32),
    /// Pops a pose, and moves the one below towards it.
    Blend(f32, Option<&'a JointMask>),
    /// Pops a reference, and turns the pose below into its difference from it.
    Subtract,
    /// Pops a difference, and applies it to the pose below.
    Add(f32, Option<&'a JointMask>),
    /// Swaps the top pose's left and right.
    Mirror(&'a MirrorTable),
    /// Adds to the top pose what will be left of a cut some seconds from now.
    Inertia(&'a Inertia, f32),
}

/// Scratch poses. One stack serves object after object, so it stays in the cache and stops allocating once warm.
#[derive(Debug, Default)]
pub(crate) struct PoseStack {
    poses: Vec<Pose>,
    depth: usize,
}

impl PoseStack {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.depth == 0
    }

    /// Runs a task. It is compiled once for each instruction set, however many places call it.
    #[inline(never)]
    pub fn run<S: Simd>(&mut self, simd: S, task: PoseTask) {
        simd.vectorize(
            #[inline(always)]
            || match task {
                PoseTask::Push(pose) => self.push().copy_from(pose),
                PoseTask::Sample(clip, time) => clip.sample(simd, time, self.push()),
                PoseTask::Blend(weight, mask) => {
                    let (below, top) = self.pop();
                    below.blend(simd, top, weight, mask.map(JointMask::lanes));
                }
                PoseTask::Subtract => {
                    let (below, top) = self.pop();
                    below.subtract(simd, top);
                }
                PoseTask::Add(weight, mask) => {
                    let (below, top) = self.pop();
                    below.add(simd, top, weight, mask.map(JointMask::lanes));
                }
                PoseTask::Mirror(table) => {
                    self.push();
                    let (below, top) = self.poses.split_at_mut(self.depth - 1);
                    self.depth -= 1;
                    table.apply(simd, &below[self.depth - 1], &mut top[0]);
                    self.poses.swap(self.depth - 1, self.depth);
                }
                PoseTask::Inertia(inertia, ahead) => inertia.apply(simd, ahead, self.top()),
            },
        );
    }

    /// Pops the last `N` poses, oldest first.
    pub fn take<const N: usize>(&mut self) -> [&Pose; N] {
        self.depth -= N;
        std::array::from_fn(|index| &self.poses[self.depth + index])
    }

    /// The two newest poses, the older first.
    #[inline]
    pub fn last_two(&self) -> [&Pose; 2] {
        [&self.poses[self.depth - 2], &self.poses[self.depth - 1]]
    }

    /// The newest pose.
    #[inline]
    pub fn top(&mut self) -> &mut Pose {
        &mut self.poses[self.depth - 1]
    }

    /// Moves the result into `out` with unit rotations. If no task ran, `out` stays as it is.
    #[inline(always)]
    pub fn finish<S: Simd>(&mut self, simd: S, out: &mut Pose) {
        if std::mem::take(&mut self.depth) > 0 {
            out.normalize_from(simd, &self.poses[0]);
        }
    }

    #[inline]
    fn push(&mut self) -> &mut Pose {
        if self.depth == self.poses.len() {
            self.poses.push(Pose::default());
        }
        self.depth += 1;
        &mut self.poses[self.depth - 1]
    }

    #[inline]
    fn pop(&mut self) -> (&mut Pose, &Pose) {
        self.depth -= 1;
        let (below, top) = self.poses.split_at_mut(self.depth);
        (&mut below[self.depth - 1], &top[0])
    }
}
