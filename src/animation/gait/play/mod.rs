//! Playing a space's walkers on a rig. A [`Stepper`] alone gives root motion, contacts and footsteps.

mod body;
mod feet;
mod pose;
mod stepper;

pub(crate) use self::body::Body;
pub(crate) use self::stepper::Stepper;
