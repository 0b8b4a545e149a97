//! How much each module counts.

use std::ops::Index;

use crate::base::name::NameId;
use crate::base::persist::persist_struct;
use crate::ik::turn::smoothstep;
use crate::object::Posture;

/// The shortest time in which a weight goes from 0 to 1.
const FADE: f32 = 0.3;

/// In the order in which they change the pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Module {
    Bend,
    Ceiling,
    Posture,
    Legs,
    Look,
    Catch,
}

impl Module {
    pub const COUNT: usize = 6;
    /// The curve that multiplies each one's authored weight. A clip or the host may set it.
    const CURVES: [NameId; Self::COUNT] = [
        NameId::of("creature_bend"),
        NameId::of("creature_ceiling"),
        NameId::of("creature_posture"),
        NameId::of("creature_legs"),
        NameId::of("creature_look"),
        NameId::of("creature_catch"),
    ];
}

/// Multiplies them all.
const WHOLE_CURVE: NameId = NameId::of("creature");

/// Each module's weight now. One that is 0 must do nothing, and start afresh when it is back.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Weights {
    now: [f32; Module::COUNT],
    /// How far each has faded, before easing.
    faded: [f32; Module::COUNT],
}

persist_struct!(Weights { now, faded });

impl Index<Module> for Weights {
    type Output = f32;

    #[inline]
    fn index(&self, module: Module) -> &f32 {
        &self.now[module as usize]
    }
}

impl Weights {
    /// Moves toward the authored weights times their curves. `detail` is eased already. Without a `dt` it goes all the way.
    pub fn fade(&mut self, authored: [f32; Module::COUNT], detail: f32, posture: &Posture, dt: Option<f32>) {
        let (whole, most) = (posture.curve(WHOLE_CURVE, 1.0), dt.map_or(1.0, |dt| dt / FADE));
        for (index, authored) in authored.into_iter().enumerate() {
            let share = if whole > 0.0 { whole * posture.curve(Module::CURVES[index], 1.0) } else { 0.0 };
            let (wanted, faded) = (share.clamp(0.0, 1.0), &mut self.faded[index]);
            *faded = wanted.max(*faded - most).min(*faded + most).clamp(0.0, 1.0);
            // Catching sends events, which a level of detail must not change.
            let detail = if index == Module::Catch as usize { 1.0 } else { detail };
            self.now[index] = authored * detail * smoothstep(0.0, 1.0, *faded);
        }
    }

    /// Whether any module has work. Catching has only while something is `thrown`.
    pub fn any(&self, thrown: bool) -> bool {
        self.now.iter().enumerate().any(|(index, &weight)| weight > 0.0 && (thrown || index != Module::Catch as usize))
    }
}
