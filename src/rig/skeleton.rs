//! The joint hierarchy and its rest pose.

use std::sync::Arc;

use glam::{Mat4, Vec3};

use super::pose::Pose;
use crate::base::asset::AssetType;
use crate::base::axes::AxisMap;
use crate::base::error::{Error, Result, ensure, error};
use crate::base::limits::{MAX_JOINTS, MAX_NAME_BYTES, all_in_range, in_range};
use crate::base::persist::{content_hash, persist_struct};
use crate::base::simd::FloatMode;
use crate::base::sort::Sort;
use crate::base::transform::Transform;

/// One node of a skeleton.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// Unique in its skeleton. Meshes, equipment and authored assets find joints by it.
    pub name: String,
    /// Its parent's index, which may be higher than its own. A skeleton may have several joints with none.
    pub parent: Option<u16>,
    /// Relative to its parent, when nothing animates it.
    pub rest: Transform,
    /// Where a last bone ends, in the joint's own frame, if the source says (a BVH end site).
    pub tip: Option<Vec3>,
    /// How far from the joint its skin reaches in the rest pose, in metres, or 0. Clips hold their error bound that far.
    pub skin_radius: f32,
}

persist_struct!(Joint { name, parent, rest, tip, skin_radius });

impl Joint {
    /// A joint with no tip and no skin radius.
    pub fn new(name: impl Into<String>, parent: Option<u16>, rest: Transform) -> Self {
        Self { name: name.into(), parent, rest, tip: None, skin_radius: 0.0 }
    }

    /// Changes its axes and unit.
    pub fn convert(&mut self, map: &AxisMap) {
        self.rest = map.transform(self.rest);
        self.tip = self.tip.map(|tip| map.vector(tip));
        self.skin_radius = map.length(self.skin_radius);
    }
}

/// A joint and its parent, as the model-matrix kernel reads them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub joint: u16,
    /// [`Link::NO_PARENT`] for a top joint.
    pub parent: u16,
}

impl Link {
    pub const NO_PARENT: u16 = u16::MAX;
}

/// An immutable joint hierarchy. Joints keep the indices that they were given.
#[derive(Debug)]
pub struct Skeleton {
    name: String,
    joints: Vec<Joint>,
    root: u16,
    /// Sorted by depth: parents come first, and neighbours rarely wait for each other.
    links: Vec<Link>,
    by_name: Vec<u16>,
    /// For each joint, its place in a depth-first order, and how many joints it carries, itself included.
    branches: Vec<[u16; 2]>,
    rest_pose: Pose,
    layout_hash: u64,
    content_hash: u64,
}

impl Skeleton {
    /// Builds a skeleton from joints in any order, in Sinew's axes.
    ///
    /// `root` is the joint that carries the body (the hips). Without one, it is guessed from names and structure.
    pub fn new(name: impl Into<String>, mut joints: Vec<Joint>, root: Option<usize>) -> Result<Arc<Self>> {
        let _mode = FloatMode::standard();
        let name = name.into();
        let in_skeleton = |error: Error| error.within(format_args!("skeleton \"{name}\""));
        check_joints(&mut joints, root).map_err(in_skeleton)?;
        let links = links_by_depth(&joints).map_err(in_skeleton)?;
        let by_name = sort_names(&joints).map_err(in_skeleton)?;
        let root = root.unwrap_or_else(|| guess_root(&joints, &links)) as u16;
        let layout_hash = content_hash(|writer| {
            for joint in &joints {
                writer.put(&joint.name);
                writer.put(&joint.parent);
            }
        });
        let content_hash = content_hash(|writer| {
            writer.put(&name);
            writer.put(&joints);
            writer.put(&root);
        });
        let rest_pose = Pose::from_transforms(joints.iter().map(|joint| joint.rest));
        let branches = branches(&links);
        Ok(Arc::new(Self { name, joints, root, links, by_name, branches, rest_pose, layout_hash, content_hash }))
    }

    /// The name by which other assets refer to it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The joints, in the order given.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// The number of joints, which is at least 1.
    pub fn joint_count(&self) -> usize {
        self.joints.len()
    }

    /// The joint that carries the body (the hips). It animates relative to the character's base.
    pub fn root(&self) -> usize {
        self.root.into()
    }

    /// The index of a joint's parent.
    #[inline]
    pub fn parent(&self, joint: usize) -> Option<usize> {
        self.joints.get(joint)?.parent.map(usize::from)
    }

    /// A joint, then its parent, and so on to the top.
    pub fn chain_to_top(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(joint), |&joint| self.parent(joint))
    }

    /// Every joint index, each after its parent's.
    pub fn parents_first(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.links.iter().map(|link| link.joint.into())
    }

    /// The index of the joint of this name.
    pub fn find_joint(&self, name: &str) -> Option<usize> {
        let found = self.by_name.binary_search_by(|&joint| self.joints[joint as usize].name.as_str().cmp(name));
        found.ok().map(|place| self.by_name[place].into())
    }

    /// The index of the joint of this name, or an error that suggests the nearest.
    pub fn joint_index(&self, name: &str) -> Result<usize> {
        self.find_joint(name).ok_or_else(|| {
            Error::unknown_name("joint", name, self.joints.iter().map(|joint| joint.name.as_str()))
                .within(format_args!("skeleton \"{}\"", self.name))
        })
    }

    /// Whether both have the same joint names and parents in the same order, so that they can share clips and masks.
    pub fn has_layout_of(&self, other: &Self) -> bool {
        self.layout_hash == other.layout_hash
    }

    /// Each joint's matrix in base space, in the rest pose.
    pub fn rest_matrices(&self) -> Vec<Mat4> {
        let mut matrices: Vec<Mat4> = self.joints.iter().map(|joint| joint.rest.to_matrix()).collect();
        self.accumulate(&mut matrices);
        matrices
    }

    /// Each joint's transform in base space, in the rest pose.
    pub(crate) fn rest_frames(&self) -> Vec<Transform> {
        let mut frames: Vec<Transform> = self.joints.iter().map(|joint| joint.rest).collect();
        self.accumulate(&mut frames);
        frames
    }

    /// Whether a joint is `top` or hangs from it. It takes the same time at any depth.
    pub(crate) fn is_within(&self, joint: usize, top: usize) -> bool {
        let [first, count] = self.branches[top];
        self.branches[joint][0].wrapping_sub(first) < count
    }

    /// Whether a joint hangs from `top`, and is not that joint itself.
    pub(crate) fn is_below(&self, joint: usize, top: usize) -> bool {
        joint != top && self.is_within(joint, top)
    }

    /// How many joints are [within](Self::is_within) a joint.
    pub(crate) fn branch_size(&self, top: usize) -> usize {
        self.branches[top][1].into()
    }

    /// Turns local matrices or transforms, one for each joint, into base-space ones.
    pub(crate) fn accumulate<T: Copy + std::ops::Mul<Output = T>>(&self, values: &mut [T]) {
        for link in self.links.iter().filter(|link| link.parent != Link::NO_PARENT) {
            values[link.joint as usize] = values[link.parent as usize] * values[link.joint as usize];
        }
    }

    pub(crate) fn check_joint(&self, joint: usize) -> Result<()> {
        let (name, count) = (&self.name, self.joints.len());
        ensure!(joint < count, InvalidArgument, "there is no joint {joint}: skeleton \"{name}\" has {count}");
        Ok(())
    }

    /// Refuses something, described by `what`, that was made for a skeleton of another layout.
    pub(crate) fn check_layout(&self, made_for: &Self, what: impl std::fmt::Display) -> Result<()> {
        if self.has_layout_of(made_for) {
            return Ok(());
        }
        let differs = |(theirs, ours): &(&Joint, &Joint)| theirs.name != ours.name || theirs.parent != ours.parent;
        let detail = match made_for.joints.iter().zip(&self.joints).find(differs) {
            Some((theirs, ours)) if theirs.name == ours.name => format!("\"{}\" has another parent", ours.name),
            Some((theirs, ours)) => format!("it has \"{}\" in the place of \"{}\"", theirs.name, ours.name),
            None => format!("it has {} joints, not {}", made_for.joints.len(), self.joints.len()),
        };
        Err(error!(Mismatch, "{what} was made for skeleton \"{}\", unlike \"{}\": {detail}", made_for.name, self.name))
    }

    pub(crate) fn layout_hash(&self) -> u64 {
        self.layout_hash
    }

    pub(crate) fn links(&self) -> &[Link] {
        &self.links
    }

    pub(crate) fn rest_pose(&self) -> &Pose {
        &self.rest_pose
    }
}

impl AssetType for Skeleton {
    const KIND: &'static str = "skeleton";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}

fn check_joints(joints: &mut [Joint], root: Option<usize>) -> Result<()> {
    let count = joints.len();
    ensure!(count > 0, InvalidArgument, "it has no joints");
    ensure!(count <= MAX_JOINTS, LimitExceeded, "it has {count} joints, over the limit of {MAX_JOINTS}");
    if let Some(root) = root {
        ensure!(root < count, InvalidArgument, "its root is joint {root}, but it has {count} joints");
    }
    for (index, joint) in joints.iter_mut().enumerate() {
        let name = &joint.name;
        ensure!(!name.is_empty(), InvalidArgument, "joint {index} has no name");
        let fits = name.len() <= MAX_NAME_BYTES;
        ensure!(fits, LimitExceeded, "the name of joint {index} is longer than the limit of {MAX_NAME_BYTES} bytes");
        if let Some(parent) = joint.parent {
            ensure!((parent as usize) < count, InvalidArgument, "\"{name}\" has parent {parent}, of {count} joints");
        }
        let sound = all_in_range(&joint.tip.unwrap_or_default().to_array()) && in_range(joint.skin_radius);
        ensure!(sound && joint.skin_radius >= 0.0, InvalidArgument, "\"{name}\" has an invalid tip or skin radius");
        joint.rest = joint.rest.checked().map_err(|error| error.within(format_args!("joint \"{name}\"")))?;
    }
    Ok(())
}

fn branches(links: &[Link]) -> Vec<[u16; 2]> {
    // The last entry stands for the parent of the top joints.
    let parent = |link: &Link| usize::from(link.parent).min(links.len());
    let (mut branches, mut next) = (vec![[0, 1]; links.len() + 1], vec![0; links.len() + 1]);
    links.iter().rev().for_each(|link| branches[parent(link)][1] += branches[usize::from(link.joint)][1]);
    for link in links {
        let (joint, first) = (usize::from(link.joint), next[parent(link)]);
        (branches[joint][0], next[joint]) = (first, first + 1);
        next[parent(link)] += branches[joint][1];
    }
    branches.pop();
    branches
}

fn links_by_depth(joints: &[Joint]) -> Result<Vec<Link>> {
    let mut children = vec![Vec::new(); joints.len()];
    let mut links = Vec::with_capacity(joints.len());
    for (index, joint) in joints.iter().enumerate() {
        let link = Link { joint: index as u16, parent: joint.parent.unwrap_or(Link::NO_PARENT) };
        joint.parent.map_or(&mut links, |parent| &mut children[parent as usize]).push(link);
    }
    let mut next = 0;
    while let Some(link) = links.get(next).copied() {
        links.append(&mut children[link.joint as usize]);
        next += 1;
    }
    // Whatever was never reached hangs from a cycle, so climbing far enough ends inside it.
    let Some(stray) = children.iter().position(|left| !left.is_empty()) else { return Ok(links) };
    let inside = (0..joints.len()).fold(stray, |joint, _| joints[joint].parent.map_or(joint, usize::from));
    Err(error!(InvalidArgument, "its parents form a cycle through \"{}\"", joints[inside].name))
}

fn sort_names(joints: &[Joint]) -> Result<Vec<u16>> {
    let name = |joint: u16| &joints[joint as usize].name;
    let mut by_name: Vec<u16> = (0..joints.len() as u16).collect();
    by_name.order_by_key(|&joint| name(joint));
    match by_name.windows(2).find(|pair| name(pair[0]) == name(pair[1])) {
        Some(pair) => Err(error!(InvalidArgument, "joints {} and {} are both \"{}\"", pair[0], pair[1], name(pair[0]))),
        None => Ok(by_name),
    }
}

pub(crate) fn is_named_like_hips(name: &str) -> bool {
    let name = name.to_lowercase();
    name.contains("hip") || name.contains("pelvis")
}

/// Follows the heaviest branch from the top, to the first joint named like hips, or else to where the body forks.
fn guess_root(joints: &[Joint], links: &[Link]) -> usize {
    let mut size = vec![1_usize; joints.len()];
    for link in links.iter().rev().filter(|link| link.parent != Link::NO_PARENT) {
        size[link.parent as usize] += size[link.joint as usize];
    }
    let mut heaviest: Vec<Option<usize>> = vec![None; joints.len() + 1];
    let mut limbs = vec![0; joints.len() + 1];
    for link in links {
        let (joint, parent) = (link.joint as usize, (link.parent as usize).min(joints.len()));
        limbs[parent] += usize::from(size[joint] >= 3);
        if heaviest[parent].is_none_or(|best| size[joint] > size[best]) {
            heaviest[parent] = Some(joint);
        }
    }
    let trunk = || std::iter::successors(heaviest[joints.len()], |&joint| heaviest[joint]);
    let named_hips = |&joint: &usize| {
        2 * size[joint] > size[trunk().next().unwrap_or(joint)] && is_named_like_hips(&joints[joint].name)
    };
    (trunk().find(named_hips).or_else(|| trunk().find(|&joint| limbs[joint] >= 2)).or_else(|| trunk().next()))
        .unwrap_or(0)
}

#[cfg(test)]
mod branch_tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn branches_agree_with_a_climb_from_each_joint() {
        let (mut random, count) = (Random::new(3), 60);
        // Children come before their parents, and there are several top joints.
        let joint = |index: usize| {
            let parent = Some(index + 1 + random.below(8)).filter(|&parent| parent < count);
            Joint::new(format!("j{index}"), parent.map(|parent| parent as u16), Transform::IDENTITY)
        };
        let skeleton = Skeleton::new("forest", (0..count).map(joint).collect(), None).unwrap();
        for top in 0..count {
            let climbed = Vec::from_iter((0..count).filter(|&it| skeleton.chain_to_top(it).any(|above| above == top)));
            assert_eq!(Vec::from_iter((0..count).filter(|&it| skeleton.is_within(it, top))), climbed);
            assert_eq!(skeleton.branch_size(top), climbed.len());
        }
    }
}
