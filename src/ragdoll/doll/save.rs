//! A ragdoll in a snapshot, and across a hot reload.

use super::{Doll, Dolls, Link, Push, Stage};
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_MAGNITUDE, MAX_RAGDOLL_PUSHES, MAX_STEP, all_in_range};
use crate::base::persist::{Persist, Reader, Writer, persist_enum, persist_struct};
use crate::base::transform::WorldTransform;
use crate::object::{Posture, Store};
use crate::ragdoll::RagdollPhysics;
use crate::ragdoll::body::Motion;

persist_enum!(Stage { 0 => Off, 1 => Watching, 2 => Simulating, 3 => Rising });
persist_struct!(Push { body, impulse, point });

/// Saves these fields, between the assets and what is derived.
macro_rules! persist_doll {
    ($($field:ident),*) => {
        impl Persist for Doll {
            fn save(&self, writer: &mut Writer) {
                writer.put(&self.ragdoll);
                self.controllers.iter().for_each(|controller| writer.put(controller));
                $(writer.put(&self.$field);)*
            }

            fn load(reader: &mut Reader) -> Result<Self> {
                let (ragdoll, controllers) = (reader.get()?, [reader.get()?, reader.get()?]);
                Ok(Self { ragdoll, controllers, $($field: reader.get()?,)* bodies: Vec::new() })
            }
        }
    };
}

persist_doll! {
    stage, busy, physics, behavior, acting, wished, pushes, hit, origin, scale, base, links, prepared, dt, left, stepper,
    rise, still, resting, slow, held, contacts, solids, edits
}

impl Store for Dolls {
    fn relink(&mut self, posture: &Posture) -> Result<()> {
        self.as_mut().map_or(Ok(()), |doll| doll.relink(posture))
    }
}

impl Doll {
    fn relink(&mut self, posture: &Posture) -> Result<()> {
        let ragdoll = &*self.ragdoll;
        posture.skeleton.check_layout(&ragdoll.skeleton, format_args!("ragdoll \"{}\"", ragdoll.name))?;
        for (task, controller) in
            self.controllers.iter().enumerate().filter_map(|(task, it)| Some((task, it.as_ref()?)))
        {
            ensure!(controller.task() as usize == task, Mismatch, "a controller is for another task than it was");
            controller.check_fits(ragdoll)?;
        }
        ragdoll.check_behavior(self.behavior)?;
        let exists = cfg!(feature = "physics") || self.physics == RagdollPhysics::Host;
        ensure!(exists, Unsupported, "a ragdoll uses the built-in physics, which this build lacks");
        ensure!(self.is_sound(), InvalidData, "a ragdoll's state is out of range");
        // A reloaded ragdoll with other bodies starts again from the animation.
        let (count, clips) = (ragdoll.bodies.len(), ragdoll.get_ups.len());
        if self.links.len() != count
            || self.held.len() != ragdoll.carriers.len()
            || self.stage == Stage::Rising && self.rise.clip as usize >= clips
        {
            self.links.resize(count, Link::default());
            self.stop();
        }
        self.pushes.retain(|push| usize::from(push.body) < count);
        self.contacts.retain(|touch| usize::from(touch.body) < count);
        self.derive();
        Ok(())
    }

    fn is_sound(&self) -> bool {
        let is_place = |position| WorldTransform { position, ..WorldTransform::IDENTITY }.checked().is_ok();
        let is_push = |push: &Push| all_in_range(&push.impulse.to_array()) && push.point.is_none_or(is_place);
        self.pushes.len() <= MAX_RAGDOLL_PUSHES
            && self.pushes.iter().all(is_push)
            && is_place(self.origin)
            && self.solids.iter().map(|solid| solid.1).chain([self.base]).all(|place| place.checked().is_ok())
            && (1.0 / MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(&self.scale)
            && [self.dt, self.left].iter().all(|seconds| (0.0..=MAX_STEP).contains(seconds))
            && all_in_range(&[self.hit.0, self.still, self.resting, self.slow, self.rise.seconds])
            && self.contacts.iter().all(|touch| (touch.friction + touch.pressure + touch.twist).is_finite())
            && self.stepper.is_sound()
            && self.rise.bases.iter().all(Motion::is_sound)
    }
}
