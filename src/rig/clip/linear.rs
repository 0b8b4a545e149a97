//! Turns any keys into plain linear ones, for steps that edit a clip key by key.

use glam::Vec4;

use super::channel::{Channel, Channels, Join, KeyBudget};
use super::keys::{Keys, RotationKeys};
use super::source::ClipSource;
use crate::base::error::Result;
use crate::rig::Skeleton;

/// How far a line may stray from a curve: in metres, half radians, or a curve's own unit.
const TOLERANCE: f32 = 2e-5;

impl ClipSource {
    /// Makes every track linear, with keys from the first second of the span to the last and none outside it.
    /// Rotations become quaternions, and a step becomes two keys at one time.
    pub(crate) fn make_linear(&mut self, skeleton: &Skeleton) -> Result<()> {
        let (channels, (start, end)) = (Channels::new(self.sampler(skeleton)?), self.span());
        let budget = self.budget();
        let (mut linear, mut budget) = (self.clone(), KeyBudget::new(&budget));
        let mut keys = |channel: &Channel| -> Result<Keys<Vec4>> {
            let points = channel.polyline(TOLERANCE, Join::Arc, &mut budget)?;
            let on_clock = |time: f32| if time < channels.end { (start + time).min(end) } else { end };
            let (times, values) = points.iter().map(|point| (on_clock(point.moment.time), point.value)).unzip();
            Ok(Keys::linear(times, values))
        };
        for track in &mut linear.joints {
            let [rotation, translation, scale] = &channels.joints[track.joint];
            if let Some(own) = &mut track.rotation {
                *own = RotationKeys::Quaternion(keys(rotation)?);
            }
            for (own, channel) in [(&mut track.translation, translation), (&mut track.scale, scale)] {
                if let Some(own) = own {
                    *own = keys(channel)?.map(Vec4::truncate);
                }
            }
        }
        for (curve, channel) in linear.curves.iter_mut().zip(&channels.curves) {
            curve.keys = keys(channel)?.map(|value| value.x);
        }
        *self = linear;
        Ok(())
    }
}
