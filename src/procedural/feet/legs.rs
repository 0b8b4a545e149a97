//! Finds a skeleton's legs, and reads its feet from a pose.

use glam::{Quat, Vec3};

use super::FootPlacement;
use super::lock::Floor;
use super::settings::LegFormat;
use crate::base::checks::Checks;
use crate::base::error::{Result, error};
use crate::base::name::NameId;
use crate::base::persist::persist_struct;
use crate::base::transform::Transform;
use crate::ik::limb::{Limb, joint_below};
use crate::object::Posture;
use crate::rig::Skeleton;
use crate::rig::retarget::humanoid::Humanoid;

/// The length of leg that the settings' lengths and speeds are for.
const USUAL_LEG: f32 = 0.85;
const CONTACT_CURVES: [&str; 2] = ["foot_contact_l", "foot_contact_r"];

/// An animated foot in base space.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sole {
    pub ankle: Vec3,
    pub toe: Vec3,
    /// The ankle's.
    pub rotation: Quat,
    /// The unit axis that the foot pitches about. It points to the character's left.
    pub across: Vec3,
}

persist_struct!(Sole { ankle, toe, rotation, across });

impl Sole {
    pub fn moved(&self, by: &Transform) -> Self {
        let (ankle, toe) = (by.transform_point(self.ankle), by.transform_point(self.toe));
        Self { ankle, toe, rotation: by.rotation * self.rotation, across: by.rotation * self.across }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Leg {
    pub limb: Limb,
    pub toe: Option<usize>,
    pub contact_curve: NameId,
    /// Where the ball of the foot is if it is no joint, in the ankle's frame.
    ball: Vec3,
    /// [`Sole::across`] in the ankle's frame, if the rest pose shows it.
    across: Option<Vec3>,
}

impl Leg {
    /// Hip, knee and ankle in base space, and the foot.
    pub fn read(&self, posture: &Posture) -> ([Transform; 3], Sole) {
        let Posture { skeleton, pose, .. } = posture;
        let frames @ [_, knee, Transform { translation: ankle, rotation, .. }] = self.limb.read(skeleton, pose);
        let toe = self.toe.map_or(ankle + rotation * self.ball, |toe| {
            frames[2].transform_point(joint_below(skeleton, pose, Some(self.limb.0[2]), toe).translation)
        });
        let across = match self.across {
            Some(across) => rotation * across,
            None => (toe - ankle).cross(ankle - knee.translation).normalize_or(Vec3::X),
        };
        (frames, Sole { ankle, toe, rotation, across })
    }
}

#[derive(Debug, Default)]
pub(super) struct Legs {
    /// Left, then right.
    pub each: [Leg; 2],
    pub pelvis: usize,
    /// The length of a leg over the usual one's.
    pub size: f32,
    /// The first guess.
    pub floor: Floor,
}

impl Legs {
    pub fn find(settings: &FootPlacement, skeleton: &Skeleton) -> Result<Self> {
        let (format, checks) = (&settings.format, Checks(&settings.document));
        let mut each = match &format.legs {
            Some([left, right]) => [named(left, 0, skeleton, checks)?, named(right, 1, skeleton, checks)?],
            None => detect(skeleton)?,
        };
        let [left, right] = each.map(|leg| leg.limb.0[0]);
        checks.that(
            "legs",
            !skeleton.is_within(left, right) && !skeleton.is_within(right, left),
            "one leg hangs from the other",
        )?;
        let carries_legs = |&joint: &usize| skeleton.is_within(left, joint) && skeleton.is_within(right, joint);
        let pelvis = match &format.pelvis {
            Some(name) => Some(checks.joint("pelvis", skeleton, name)?).filter(carries_legs),
            None => std::iter::once(skeleton.root()).chain(skeleton.chain_to_top(left)).find(carries_legs),
        };
        let pelvis = checks.at("pelvis", pelvis.ok_or_else(|| error!(InvalidData, "it must carry both legs")))?;

        let rest = skeleton.rest_frames();
        let bones = each
            .map(|leg| leg.limb.0.map(|joint| rest[joint].translation))
            .map(|[a, b, c]| [a.distance(b), b.distance(c)]);
        let sound = bones.as_flattened().iter().all(|length| (1e-5..1e5).contains(length));
        checks.that("legs", sound, "a thigh or a shin has no length")?;
        let size = 0.5 * bones.as_flattened().iter().sum::<f32>() / USUAL_LEG;
        let floors = each.each_mut().map(|leg| measure_foot(leg, skeleton, &rest, size));
        Ok(Self { each, pelvis, size, floor: floors[0].unwrap_or(Floor { toe: 0.0, ankle: 0.07 * size }) })
    }
}

fn leg(side: usize, limb: Limb, toe: Option<usize>) -> Leg {
    Leg { limb, toe, contact_curve: CONTACT_CURVES[side].into(), ..Leg::default() }
}

fn named(format: &LegFormat, side: usize, skeleton: &Skeleton, checks: Checks) -> Result<Leg> {
    let joint = |key: &str, name: &str| checks.joint(format_args!("legs[{side}].{key}"), skeleton, name);
    let joints = [joint("hip", &format.hip)?, joint("knee", &format.knee)?, joint("ankle", &format.ankle)?];
    let limb = checks.at(format_args!("legs[{side}]"), Limb::new(skeleton, joints))?;
    let toe = format.toe.as_ref().map(|name| joint("toe", name)).transpose()?;
    if let Some(toe) = toe {
        checks.at(format_args!("legs[{side}].toe"), Limb::new(skeleton, [joints[1], joints[2], toe]))?;
    }
    let contact_curve = format.contact_curve.as_deref().unwrap_or(CONTACT_CURVES[side]).into();
    Ok(Leg { contact_curve, ..leg(side, limb, toe) })
}

fn detect(skeleton: &Skeleton) -> Result<[Leg; 2]> {
    let body = Humanoid::detect(skeleton)
        .map_err(|cause| error!(NotFound, "the legs were not found, so name them in \"legs\": {cause}"))?;
    let of = |side: usize| [body.legs[side].upper, body.legs[side].lower, body.legs[side].end];
    Ok([leg(0, Limb::new(skeleton, of(0))?, body.toes[0]), leg(1, Limb::new(skeleton, of(1))?, body.toes[1])])
}

/// Learns a foot's shape from the rest pose. Returns its heights if that pose stands on the ground.
fn measure_foot(leg: &mut Leg, skeleton: &Skeleton, rest: &[Transform], size: f32) -> Option<Floor> {
    let ([hip, _, ankle], inward) = (leg.limb.0.map(|joint| rest[joint]), rest[leg.limb.0[2]].rotation.conjugate());
    let upright = hip.translation.y - ankle.translation.y > 0.8 * USUAL_LEG * size;
    let stands = upright && (0.0..0.3 * size).contains(&ankle.translation.y);
    leg.toe.take_if(|toe| rest[*toe].translation.distance(ankle.translation) < 0.01 * size);
    let guess = Vec3::new(0.0, if stands { -ankle.translation.y } else { -0.07 * size }, 0.12 * size);
    let tip = skeleton.joints()[leg.limb.0[2]].tip.map(|tip| ankle.transform_point(tip) - ankle.translation);
    let foot = leg.toe.map(|toe| rest[toe].translation - ankle.translation).or(tip).unwrap_or(guess);
    leg.ball = inward * foot;
    let ahead = if foot.with_y(0.0).length() > 0.02 * size { foot } else { Vec3::Z };
    leg.across = upright.then(|| inward * Vec3::Y.cross(ahead).normalize());
    stands.then_some(Floor { toe: ankle.translation.y + foot.y, ankle: ankle.translation.y })
}
