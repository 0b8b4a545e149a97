//! Pops, as the acceleration of joints.

use glam::DVec3;
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::Result;

use super::{Meter, Metric, joint_positions, percentile};
use crate::scene::Stage;

/// Poses a second that are compared, whatever the run's own rate.
const RATE: f64 = 30.0;

/// `joint_accel_p99`, in m/s²: the 99th percentile, over frames at 30 Hz, of the largest acceleration of any joint
/// relative to the hips.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct JointAccel {}

/// Resamples one character's poses to 30 Hz, and keeps each frame's largest acceleration relative to the hips.
#[derive(Clone, Debug, Default)]
pub struct Accelerations {
    /// In m/s².
    pub peaks: Vec<f64>,
    latest: Option<(f64, Vec<DVec3>)>,
    /// When the next pose at 30 Hz is due.
    due: f64,
    /// The last two of those.
    window: Vec<Vec<DVec3>>,
}

impl Accelerations {
    /// Adds the joints' world positions at a time, which is later than the last.
    pub fn add(&mut self, time: f64, joints: &[DVec3], hips: usize) {
        let now: Vec<_> = joints.iter().map(|joint| joint - joints[hips]).collect();
        let (then, before) = self.latest.replace((time, now.clone())).unwrap_or_else(|| {
            self.due = time;
            (time - 1.0, now.clone())
        });
        while self.due <= time + 1e-6 {
            let share = (self.due - then) / (time - then);
            self.window.push(before.iter().zip(&now).map(|(from, &to)| from.lerp(to, share)).collect());
            if let [a, b, c] = &self.window[..] {
                let bends = a.iter().zip(b).zip(c).map(|((a, b), c)| (a + c - 2.0 * b).length());
                self.peaks.push(bends.fold(0.0, f64::max) * RATE * RATE);
                self.window.remove(0);
            }
            self.due += 1.0 / RATE;
        }
    }

    /// Starts anew, as after a teleport or with another take. The peaks stay.
    pub fn cut(&mut self) {
        self.latest = None;
        self.window.clear();
    }
}

struct AccelMeter(Vec<(usize, Accelerations)>);

impl Metric for JointAccel {
    fn figures(&self) -> &'static [&'static str] {
        &["joint_accel_p99"]
    }

    fn start(&self, _: &Stage, actors: Vec<usize>) -> Result<Box<dyn Meter>> {
        Ok(Box::new(AccelMeter(actors.into_iter().map(|actor| (actor, Accelerations::default())).collect())))
    }
}

impl Meter for AccelMeter {
    fn sample(&mut self, stage: &Stage) -> Result<()> {
        for (actor, accelerations) in self.0.iter_mut().filter(|it| stage.is_present(it.0)) {
            if stage.actors[*actor].jumped_in == stage.frame {
                accelerations.cut();
            }
            let (world, object) = (&stage.world, stage.object(*actor));
            accelerations.add(stage.time(), &joint_positions(world, object)?, world.skeleton(object)?.root());
        }
        Ok(())
    }

    fn finish(&mut self, _: &Stage) -> Result<Vec<f64>> {
        let mut peaks: Vec<f64> = self.0.iter().flat_map(|(_, it)| &it.peaks).copied().collect();
        Ok(vec![percentile(&mut peaks, 0.99)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_falling_joint_reads_gravity_at_any_rate() {
        for fps in [30.0, 60.0, 144.0] {
            let mut accelerations = Accelerations::default();
            for time in (0..=fps as u32).map(|frame| f64::from(frame) / fps) {
                let hips = DVec3::X * 50.0 * time * time;
                accelerations.add(time, &[hips, hips - DVec3::Y * 4.9 * time * time], 0);
            }
            assert_eq!(accelerations.peaks.len(), 29);
            assert!(accelerations.peaks.iter().all(|peak| (peak - 9.8).abs() < 0.11), "{:?}", accelerations.peaks);
        }
    }
}
