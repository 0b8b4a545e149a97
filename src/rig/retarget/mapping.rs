//! Decides which source joints turn each target joint, and how.

use std::collections::BTreeMap;

use glam::Quat;

use super::RetargetSettings;
use super::calibration::Calibration;
use super::humanoid::{Hints, Humanoid};
use super::names::Name;
use super::travel::Travel;
use crate::base::error::{Result, error};
use crate::rig::Skeleton;

/// A target joint's rotation in base space is a mix of two source joints' rotations, each times an offset.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rule {
    pub sources: [(usize, Quat); 2],
    /// How much of the second.
    pub share: f32,
}

impl Rule {
    fn from_one(source: usize, offset: Quat) -> Self {
        Self { sources: [(source, offset); 2], share: 0.0 }
    }
}

#[derive(Debug)]
pub(super) struct Mapping {
    /// For each target joint. One without a rule keeps its rest pose under its parent.
    pub rules: Vec<Option<Rule>>,
    pub travel: Travel,
    /// The source's and the target's body parts, if both are humanoid.
    pub bodies: Option<[Humanoid; 2]>,
}

/// A target joint, and the source joint that it follows, if any.
type Override = (usize, Option<usize>);

impl Mapping {
    pub fn new(source: &Skeleton, target: &Skeleton, settings: &RetargetSettings) -> Result<Self> {
        let resolve = |(to, from): &(String, Option<String>)| -> Result<Override> {
            Ok((target.joint_index(to)?, from.as_ref().map(|from| source.joint_index(from)).transpose()?))
        };
        let overrides: Vec<Override> = settings.joints.iter().map(resolve).collect::<Result<_>>()?;
        let rests = [source, target].map(Skeleton::rest_frames);
        let like_rest =
            |from: usize, to: usize| Rule::from_one(from, rests[0][from].rotation.conjugate() * rests[1][to].rotation);
        let mut rules = vec![None; target.joint_count()];
        let (travel, bodies, calibrations) = match bodies(source, target, &overrides) {
            Ok(bodies) => {
                // A target with the source's very joints, as another actor of one shoot has, can learn from it too.
                let shared_poses = if target.has_layout_of(source) { &settings.poses[..] } else { &[] };
                let calibrations = [
                    Calibration::new(source, &bodies[0], &settings.poses, &settings.meshes)?,
                    Calibration::new(target, &bodies[1], shared_poses, &settings.meshes)?,
                ];
                Parts { calibrations: &calibrations, rules: &mut rules }.map(&bodies);
                (Travel::of_humanoids(&bodies, &calibrations), Some(bodies), Some(calibrations))
            }
            Err(reason) => {
                let shared = shared_names(source, target);
                let most = 2 * (shared.len() + overrides.len()) >= source.joint_count().min(target.joint_count());
                if !most {
                    return Err(error!(Mismatch, "{reason}; and too few joint names match to map them by name"));
                }
                shared.iter().for_each(|&(from, to)| rules[to] = Some(like_rest(from, to)));
                (Travel::of_any([source, target], &rests, &shared), None, None)
            }
        };
        for (to, from) in overrides {
            let offset = |from: usize| calibrations.as_ref().and_then(|both| anatomical_offset(both, from, to));
            rules[to] =
                from.map(|from| offset(from).map_or_else(|| like_rest(from, to), |it| Rule::from_one(from, it)));
        }
        Ok(Self { rules, travel, bodies })
    }
}

/// Both bodies. Where an override pairs a known part of one with a joint of the other, that joint is the same part.
fn bodies(source: &Skeleton, target: &Skeleton, overrides: &[Override]) -> Result<[Humanoid; 2]> {
    let hints = |known: &Humanoid, partner: &dyn Fn(usize) -> Option<usize>| Hints {
        limbs: known.limbs().map(|limb| limb.map(partner)),
        head: known.head().and_then(partner),
    };
    if let Ok(to) = Humanoid::detect(target) {
        let partner = |joint| overrides.iter().find(|pair| pair.0 == joint)?.1;
        let from = Humanoid::detect(source).or_else(|_| Humanoid::detect_with(source, &hints(&to, &partner)))?;
        return Ok([from, to]);
    }
    let from = Humanoid::detect(source)?;
    let partner = |joint| overrides.iter().find(|pair| pair.1 == Some(joint)).map(|pair| pair.0);
    let to = Humanoid::detect_with(target, &hints(&from, &partner))?;
    Ok([from, to])
}

/// Pairs of a source and a target joint whose names are equal, or else equal apart from spelling conventions.
fn shared_names(source: &Skeleton, target: &Skeleton) -> Vec<(usize, usize)> {
    let by_stem: BTreeMap<Name, usize> = source.joints().iter().map(|joint| Name::read(&joint.name)).zip(0..).collect();
    let partner = |name: &str| source.find_joint(name).or_else(|| by_stem.get(&Name::read(name)).copied());
    target.joints().iter().enumerate().filter_map(|(to, joint)| Some((partner(&joint.name)?, to))).collect()
}

fn anatomical_offset([source, target]: &[Calibration; 2], from: usize, to: usize) -> Option<Quat> {
    Some(source.frames[from]? * target.frames[to]?.conjugate())
}

struct Parts<'a> {
    calibrations: &'a [Calibration; 2],
    rules: &'a mut [Option<Rule>],
}

impl Parts<'_> {
    fn map(&mut self, [from, to]: &[Humanoid; 2]) {
        self.pair(Some(from.hips), Some(to.hips));
        self.chain(from.hips, &from.spine, &to.spine);
        self.chain(from.chest(), &from.neck, &to.neck);
        for (theirs, ours) in from.limbs().into_iter().flatten().zip(to.limbs().into_iter().flatten()) {
            self.pair(Some(theirs), Some(ours));
        }
        for side in 0..2 {
            self.pair(from.clavicles[side], to.clavicles[side]);
            self.pair(from.toes[side], to.toes[side]);
            // A lone thumb or finger in mocap is a placeholder that was never captured.
            if from.fingers[side].iter().filter(|finger| finger.len() >= 2).count() >= 3 {
                let fingers = from.fingers[side].iter().zip(&to.fingers[side]);
                fingers
                    .flat_map(|(theirs, ours)| theirs.iter().zip(ours))
                    .for_each(|(&a, &b)| self.pair(Some(a), Some(b)));
            }
        }
    }

    fn pair(&mut self, from: Option<usize>, to: Option<usize>) {
        if let Some((from, to)) = from.zip(to) {
            self.rules[to] = anatomical_offset(self.calibrations, from, to).map(|offset| Rule::from_one(from, offset));
        }
    }

    /// Spreads the bend of a chain that grows from `base` over a chain of another count. Their last joints agree.
    fn chain(&mut self, base: usize, from: &[usize], to: &[usize]) {
        for (index, &joint) in to.iter().enumerate() {
            let (whole, part) = ((index + 1) * from.len() / to.len(), (index + 1) * from.len() % to.len());
            let source = |place: usize| {
                let source = place.min(from.len()).checked_sub(1).map_or(base, |place| from[place]);
                Some((source, anatomical_offset(self.calibrations, source, joint)?))
            };
            let sources = source(whole).zip(source(whole + 1));
            self.rules[joint] = sources.map(|(a, b)| Rule { sources: [a, b], share: part as f32 / to.len() as f32 });
        }
    }
}
