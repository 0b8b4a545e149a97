//! The clean-up steps in the order that makes sense.

use super::clean;
use crate::base::error::{Result, ensure};
use crate::base::transform::Transform;
use crate::rig::Skeleton;
use crate::rig::clip::source::ClipSource;

/// Which [`clean`] steps to take, in the order of the fields. The default takes none.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Recipe {
    /// Drops a first frame that the motion jumps away from.
    pub drop_t_pose: bool,
    /// Mends one-frame spikes.
    pub mend_spikes: bool,
    /// The height in metres that a toe on the ground should have. It is measured on the whole take, before `range`.
    pub floor: Option<f32>,
    /// The first and last second to keep, on the author's clock. The result's clock then starts at 0.
    pub range: Option<(f32, f32)>,
    /// Swaps left and right, given the skeleton's [`clean::symmetric_pose`].
    pub mirror: Option<Vec<Transform>>,
    /// How many times as fast it plays.
    pub speed: Option<f32>,
    /// Closes the seam over this many seconds, and makes it a loop.
    pub close_loop: Option<f32>,
    /// Re-keys it to this many frames a second.
    pub fps: Option<f32>,
}

impl Recipe {
    /// The cleaned clip, and a few words on each step that changed it.
    pub fn apply(&self, source: &ClipSource, skeleton: &Skeleton) -> Result<(ClipSource, Vec<String>)> {
        crate::base::features::COOKING.require()?;
        let (mut clip, mut notes) = (source.clone(), Vec::new());
        source.sampler(skeleton)?;
        self.run(&mut clip, skeleton, &mut notes).map_err(|it| it.within(format_args!("clip \"{}\"", source.name)))?;
        Ok((clip, notes))
    }

    fn run(&self, clip: &mut ClipSource, skeleton: &Skeleton, notes: &mut Vec<String>) -> Result<()> {
        let (start, end) = self.range.unwrap_or(clip.span());
        let first = clip.span().0;
        let dropped = self.drop_t_pose && clean::drop_t_pose(clip, skeleton)?;
        let start = if dropped && (first..clip.span().0).contains(&start) {
            ensure!(end >= clip.span().0, InvalidArgument, "nothing is left of it without the T-pose frame");
            notes.push("dropped the T-pose frame".into());
            clip.span().0
        } else {
            start
        };
        if self.mend_spikes {
            let mut spikes = clean::mend_spikes(clip, skeleton)?;
            spikes.retain(|spike| (start..=end).contains(&spike.time));
            if let Some(spike) = spikes.first() {
                let (joint, time) = (&skeleton.joints()[spike.joint].name, spike.time);
                notes.push(match spikes.len() {
                    1 => format!("mended a spike in {joint} at {time:.3} s"),
                    count => format!("mended {count} spikes, the first in {joint} at {time:.3} s"),
                });
            }
        }
        if let Some(height) = self.floor {
            let rise = 1e3 * clean::set_floor(clip, skeleton, height)?;
            notes.push(format!("{} by {:.1} mm", if rise < 0.0 { "lowered" } else { "raised" }, rise.abs()));
        }
        if self.range.is_some() {
            clean::trim(clip, start, end)?;
            clean::start_at_zero(clip);
        }
        if let Some(symmetric) = &self.mirror {
            notes.push(format!("mirrored, swapping {} pairs of joints", clean::mirror(clip, skeleton, symmetric)?));
        }
        if let Some(speed) = self.speed.filter(|&speed| speed != 1.0) {
            clean::set_speed(clip, speed)?;
            let shown = (speed * 1e3).round() / 1e3;
            notes.extend((shown != 1.0).then(|| format!("plays {shown} times as fast")));
        }
        if let Some(blend) = self.close_loop {
            notes.push(format!("closed a seam of {:.1} mm", 1e3 * clean::close_loop(clip, skeleton, blend)?));
        }
        if let Some(fps) = self.fps {
            notes.push(match clean::rekey(clip, skeleton, fps)? {
                0 => format!("re-keyed to {fps} fps"),
                pops => format!("re-keyed to {fps} fps, keeping {pops} pops"),
            });
        }
        Ok(())
    }
}
