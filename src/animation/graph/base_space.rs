//! Layering in base space, so that a punch keeps its aim however the running hips lean and twist under it.

use glam::Quat;
use smallvec::SmallVec;

use crate::rig::JointMask;
use crate::rig::pose::Pose;

/// The joints at which a mask's weight changes, and all above them, parents first. Everywhere else a joint is blended
/// as its parent is, so local space gives the same.
#[derive(Debug)]
pub(super) struct Seam(Vec<Link>);

#[derive(Debug)]
struct Link {
    joint: usize,
    /// An index into the seam.
    parent: Option<usize>,
    weight: f32,
}

/// A rotation in base space for each joint of a seam.
pub(super) type Turns = SmallVec<[Quat; 32]>;

impl Seam {
    pub fn new(mask: &JointMask) -> Self {
        let (skeleton, weights) = (mask.skeleton(), mask.weights());
        let mut on_seam = vec![false; weights.len()];
        for joint in skeleton.parents_first().rev() {
            if let Some(parent) = skeleton.parent(joint) {
                on_seam[joint] |= weights[joint] != weights[parent];
                on_seam[parent] |= on_seam[joint];
            }
        }
        let (mut links, mut places) = (Vec::new(), vec![0; weights.len()]);
        for joint in skeleton.parents_first().filter(|&joint| on_seam[joint]) {
            places[joint] = links.len();
            links.push(Link { joint, parent: skeleton.parent(joint).map(|it| places[it]), weight: weights[joint] });
        }
        Self(links)
    }

    fn turns(&self, pose: &Pose) -> Turns {
        let mut turns = Turns::new();
        for link in &self.0 {
            let above = link.parent.map_or(Quat::IDENTITY, |parent| turns[parent]);
            turns.push((above * pose.rotation(link.joint)).normalize());
        }
        turns
    }

    /// Where the seam's joints should point once `layer` is laid on `below`.
    pub fn blend(&self, below: &Pose, layer: &Pose, weight: f32) -> Turns {
        let pairs = self.turns(below).into_iter().zip(self.turns(layer));
        pairs.zip(&self.0).map(|((below, layer), link)| below.lerp(layer, weight * link.weight)).collect()
    }

    /// Points them there.
    pub fn apply(&self, turns: &Turns, pose: &mut Pose) {
        for (link, &turn) in self.0.iter().zip(turns) {
            pose.set_rotation(link.joint, link.parent.map_or(turn, |parent| turns[parent].conjugate() * turn));
        }
    }
}
