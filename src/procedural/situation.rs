//! Where an object is in a frame, and how it got there.

use glam::Vec3;

use crate::base::handle::Object;
use crate::base::transform::{Transform, WorldTransform};
use crate::object::fades::Fades;

/// Where and when an object is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Situation {
    pub object: Object,
    pub frame: u64,
    pub base: WorldTransform,
    /// On its own clock.
    pub dt: f32,
    pub teleported: bool,
    pub fades: Fades,
}

impl Situation {
    /// From the base space that was at `last` to this frame's, unless that is a jump for a body of this size.
    pub(super) fn motion_since(&self, last: &WorldTransform, size: f32) -> Option<Transform> {
        let (now, translation) = (&self.base, self.base.inverse_transform_point(last.position));
        let jumped = self.teleported || translation.length() > size * (2.0 + 100.0 * self.dt);
        let rotation = (now.rotation.conjugate() * last.rotation).normalize();
        (!jumped).then(|| Transform { translation, rotation, scale: Vec3::splat(last.scale / now.scale) })
    }
}
