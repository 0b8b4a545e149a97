//! Finds the parts of a human body in any skeleton, by names and by structure.

use glam::Vec3;

use super::names::Name;
use crate::base::error::{Result, ensure, error};
use crate::base::simd::FloatMode;
use crate::base::sort::Sort;
use crate::rig::Skeleton;

const FINGERS: [&[&str]; 5] = [&["thumb"], &["index"], &["mid"], &["ring"], &["pinky", "little"]];

/// An arm or a leg, as joint indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limb {
    /// The shoulder or hip joint, which turns the upper arm or the thigh.
    pub upper: usize,
    /// The elbow or knee.
    pub lower: usize,
    /// The wrist or ankle.
    pub end: usize,
}

/// Which joints of a skeleton are which parts of a human body. Pairs are left, then right.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Humanoid {
    /// The joint that carries both legs and the spine.
    pub hips: usize,
    /// From above the hips to the joint that carries both arms.
    pub spine: Vec<usize>,
    /// From above the spine to the head, which is last. Empty if no head was found.
    pub neck: Vec<usize>,
    /// The first joint between the spine and each arm.
    pub clavicles: [Option<usize>; 2],
    /// The arms.
    pub arms: [Limb; 2],
    /// The legs.
    pub legs: [Limb; 2],
    /// The ball of each foot.
    pub toes: [Option<usize>; 2],
    /// For each hand, up to three joints of each finger, from the thumb to the little finger.
    pub fingers: [[Vec<usize>; 5]; 2],
}

/// Joints that are known already: the three of each limb (left arm, right arm, left leg, right leg), and the head.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hints {
    pub limbs: [[Option<usize>; 3]; 4],
    pub head: Option<usize>,
}

impl Humanoid {
    /// Finds the parts, or says which one is missing. Where names say nothing, the rest pose must be standing.
    pub fn detect(skeleton: &Skeleton) -> Result<Self> {
        Self::detect_with(skeleton, &Hints::default())
    }

    pub(super) fn detect_with(skeleton: &Skeleton, hints: &Hints) -> Result<Self> {
        let _mode = FloatMode::standard();
        let search = Search::new(skeleton);
        search.humanoid(hints).map_err(|error| error.within(format_args!("skeleton \"{}\"", skeleton.name())))
    }

    /// The head.
    pub fn head(&self) -> Option<usize> {
        self.neck.last().copied()
    }

    pub(super) fn chest(&self) -> usize {
        self.spine.last().copied().unwrap_or(self.hips)
    }

    pub(super) fn limbs(&self) -> [[usize; 3]; 4] {
        [self.arms[0], self.arms[1], self.legs[0], self.legs[1]].map(|limb| [limb.upper, limb.lower, limb.end])
    }
}

/// What arms and legs are called.
struct Vocabulary {
    what: &'static str,
    upper: &'static [&'static str],
    lower: &'static [&'static str],
    end: &'static [&'static str],
}

const ARM: Vocabulary = Vocabulary {
    what: "arm",
    upper: &["upperarm", "uparm", "humerus", "shldr"],
    lower: &["forearm", "lowerarm", "lowarm", "elbow", "radius"],
    end: &["hand", "wrist"],
};
const LEG: Vocabulary = Vocabulary {
    what: "leg",
    upper: &["upperleg", "upleg", "thigh", "femur"],
    lower: &["lowerleg", "lowleg", "shin", "calf", "knee", "tibia"],
    end: &["foot", "ankle"],
};
/// No limb has more joints than this between its end and the trunk.
const LONGEST_LIMB: usize = 16;

struct Search<'a> {
    skeleton: &'a Skeleton,
    names: Vec<Name>,
    positions: Vec<Vec3>,
    children: Vec<Vec<usize>>,
    /// Joints in each joint's subtree.
    sizes: Vec<usize>,
}

impl<'a> Search<'a> {
    fn new(skeleton: &'a Skeleton) -> Self {
        let (mut children, mut sizes) = (vec![Vec::new(); skeleton.joint_count()], vec![1; skeleton.joint_count()]);
        for joint in skeleton.parents_first().rev() {
            if let Some(parent) = skeleton.parent(joint) {
                children[parent].push(joint);
                sizes[parent] += sizes[joint];
            }
        }
        children.iter_mut().for_each(|list| list.order_by_key(|&child| (std::cmp::Reverse(sizes[child]), child)));
        let names = skeleton.joints().iter().map(|joint| Name::read(&joint.name)).collect();
        let positions = skeleton.rest_matrices().iter().map(|matrix| matrix.w_axis.truncate()).collect();
        Self { skeleton, names, positions, children, sizes }
    }

    /// The joints below `top`, nearest first.
    fn below(&self, top: usize) -> Vec<usize> {
        let (mut found, mut next) = (self.children[top].clone(), 0);
        while let Some(&joint) = found.get(next) {
            found.extend(&self.children[joint]);
            next += 1;
        }
        found
    }

    /// `top`, then its heaviest child, and so on.
    fn trunk(&self, top: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(top), |&joint| self.children[joint].first().copied())
    }

    /// From below `top` down to `bottom`.
    fn path(&self, top: usize, bottom: usize) -> Vec<usize> {
        let mut path: Vec<usize> = self.skeleton.chain_to_top(bottom).take_while(|&joint| joint != top).collect();
        path.reverse();
        path
    }

    fn fork(&self, a: usize, b: usize) -> Result<usize> {
        let above: std::collections::BTreeSet<usize> = self.skeleton.chain_to_top(a).collect();
        let name = |joint: usize| &self.skeleton.joints()[joint].name;
        (self.skeleton.chain_to_top(b).find(|joint| above.contains(joint)))
            .ok_or_else(|| error!(Mismatch, "\"{}\" and \"{}\" are not connected", name(a), name(b)))
    }

    fn humanoid(&self, hints: &Hints) -> Result<Humanoid> {
        let body = self.below(self.skeleton.root());
        let by_shape = self.ends_by_shape();
        let mut ends = [0; 4];
        for (index, end) in ends.iter_mut().enumerate() {
            let (words, side) = (if index < 2 { &ARM } else { &LEG }, index % 2);
            let named = |&joint: &usize| self.names[joint].side == Some(side) && self.names[joint].has(words.end);
            let found =
                hints.limbs[index][2].or_else(|| body.iter().copied().find(named)).or(by_shape.map(|it| it[index]));
            *end =
                found.ok_or_else(|| error!(Mismatch, "no {} {} was found", ["left", "right"][side], words.end[0]))?;
        }
        let (chest, pelvis) = (self.fork(ends[0], ends[1])?, self.fork(ends[2], ends[3])?);
        let hips = self.fork(chest, pelvis)?;
        let limb = |index: usize| {
            let (words, top) = if index < 2 { (&ARM, chest) } else { (&LEG, pelvis) };
            self.limb(&self.path(top, ends[index]), words, hints.limbs[index])
        };
        let (arms, legs) = ([limb(0)?, limb(1)?], [limb(2)?, limb(3)?]);
        let beside_arms =
            |&joint: &usize| ends.iter().all(|&end| self.skeleton.chain_to_top(end).all(|it| it != joint));
        let head = (hints.head.or_else(|| body.iter().copied().find(|&joint| self.names[joint].has(&["head"]))))
            .or_else(|| self.trunk(self.children[chest].iter().copied().find(beside_arms)?).take(2).last());
        let neck = head.map(|head| self.fork(head, chest).map(|fork| self.path(fork, head))).transpose()?;
        Ok(Humanoid {
            hips,
            spine: self.path(hips, chest),
            neck: neck.unwrap_or_default(),
            clavicles: arms.map(|arm| self.path(chest, arm.upper).first().copied().filter(|&it| it != arm.upper)),
            toes: legs.map(|leg| self.toe(leg.end)),
            fingers: arms.map(|arm| FINGERS.map(|words| self.finger(arm.end, words))),
            arms,
            legs,
        })
    }

    /// Picks a limb's joints from the path to its end: by name, and otherwise as the two longest, most equal bones.
    fn limb(&self, path: &[usize], words: &Vocabulary, hints: [Option<usize>; 3]) -> Result<Limb> {
        let what = words.what;
        ensure!((3..=LONGEST_LIMB).contains(&path.len()), Mismatch, "one {what} has {} joints", path.len());
        let end = path[path.len() - 1];
        let named = |parts| path.iter().copied().find(|&joint| self.names[joint].has(parts));
        let upper = hints[0]
            .or_else(|| named(words.upper))
            .or_else(|| path.iter().copied().find(|&it| self.names[it].is("arm")));
        let lower = hints[1].or_else(|| named(words.lower));
        // Some rigs name bones after the joints that turn them.
        let upper =
            upper.or_else(|| self.skeleton.parent(lower?).filter(|&it| self.names[it].has(&["shoulder", "hip"])));
        let pairs = (1..path.len() - 1).flat_map(|lower| (0..lower).map(move |upper| (path[upper], path[lower])));
        let limbs = pairs.filter(|pair| upper.is_none_or(|it| it == pair.0) && lower.is_none_or(|it| it == pair.1));
        let best = limbs
            .map(|(upper, lower)| Limb { upper, lower, end })
            .max_by(|a, b| self.score(a).total_cmp(&self.score(b)));
        best.filter(|limb| self.lengths(limb).iter().all(|&length| length > 1e-6)).ok_or_else(|| {
            error!(Mismatch, "the {what} that ends in \"{}\" has no two bones", self.skeleton.joints()[end].name)
        })
    }

    fn lengths(&self, limb: &Limb) -> [f32; 2] {
        [limb.upper, limb.end].map(|joint| self.positions[joint].distance(self.positions[limb.lower]))
    }

    fn score(&self, limb: &Limb) -> f32 {
        let [a, b] = self.lengths(limb);
        a.min(b) - 0.5 * (a - b).abs()
    }

    fn toe(&self, foot: usize) -> Option<usize> {
        let below = self.below(foot);
        let named = below.iter().copied().find(|&joint| self.names[joint].has(&["toe", "ball"]));
        named.or_else(|| below.first().copied().filter(|_| !self.names[foot].has(LEG.end)))
    }

    fn finger(&self, hand: usize, words: &[&str]) -> Vec<usize> {
        let is_part = |&joint: &usize| self.names[joint].has(words) && !self.names[joint].has(&["end", "tip", "nub"]);
        let mut joints: Vec<usize> = self.below(hand).into_iter().filter(is_part).collect();
        // A fourth joint is a metacarpal if it is named unlike the rest, and otherwise a tip.
        if joints.len() > 3 && !self.names[joints[0]].stem.ends_with('1') {
            joints.remove(0);
        }
        joints.truncate(3);
        joints
    }

    /// Hands and feet where names say nothing: the ends of the lowest and the highest pair of twin branches.
    fn ends_by_shape(&self) -> Option<[usize; 4]> {
        let body = std::iter::once(self.skeleton.root()).chain(self.below(self.skeleton.root()));
        let reach =
            |top: usize| self.trunk(top).last().map_or(0.0, |tip| self.positions[tip].distance(self.positions[top]));
        let mut twins = body.filter_map(|joint| {
            let branches = || self.children[joint].iter().copied().take(8).filter(|&child| self.sizes[child] >= 3);
            let pairs = branches().flat_map(|a| branches().filter(move |&b| a < b).map(move |b| [a, b]));
            let alike =
                |&[a, b]: &[usize; 2]| self.sizes[a] == self.sizes[b] && (reach(a) - reach(b)).abs() < 0.1 * reach(a);
            pairs.filter(alike).max_by(|a, b| reach(a[0]).total_cmp(&reach(b[0])))
        });
        let (legs, arms) = (twins.next()?, twins.next()?);
        let end = |top: usize| {
            let path: Vec<usize> = self.trunk(top).take(LONGEST_LIMB).collect();
            let limbs = (3..=path.len()).filter_map(|count| self.limb(&path[..count], &LEG, [None; 3]).ok());
            limbs.max_by(|a, b| self.score(a).total_cmp(&self.score(b))).map(|limb| limb.end)
        };
        let mut ends = [end(arms[0])?, end(arms[1])?, end(legs[0])?, end(legs[1])?];
        let [hand, _, foot, _] = ends.map(|joint| self.positions[joint]);
        let (hips, chest) = (self.positions[legs[0]], self.positions[arms[0]]);
        let upright = (chest - hips).normalize_or_zero().y > 0.7 && hand.y > foot.y;
        let toe = self.children[ends[2]].first().map(|&toe| (self.positions[toe] - foot).with_y(0.0));
        let left = Vec3::Y.cross(toe.and_then(Vec3::try_normalize).unwrap_or(Vec3::Z));
        for pair in ends.as_chunks_mut::<2>().0 {
            pair.order_by(|&a, &b| self.positions[b].dot(left).total_cmp(&self.positions[a].dot(left)));
        }
        upright.then_some(ends)
    }
}
