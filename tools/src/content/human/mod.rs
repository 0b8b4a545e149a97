//! The mannequin: its body, how it is posed, its clips and its equipment.

mod actions;
mod body;
mod cycles;
mod equipment;
mod figure;
mod gait;
mod joints;
mod manners;
mod outfit;
mod rig;
mod rising;
mod robot;
mod stance;
mod takes;

pub use body::Body;
pub use cycles::gait_speed;
pub(super) use equipment::{helmet, shield, sword, vest};
pub use gait::Gait;
pub(super) use outfit::{bulky_trousers, cloak, hair, skirt, slim_trousers, tabard};
pub use rig::Rig;
pub(super) use robot::robot;
pub use stance::{Arm, Foot, Place, Side, Stance};
