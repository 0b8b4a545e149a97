//! Equipment that strays from what carries it.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Attachment, Result};

use super::{Meter, Metric, joint_positions};
use crate::scene::Stage;

/// `attachment_error_m`: the farthest that what they carry ever is from where it belongs. A joint that follows belongs
/// on the carrier's joint of its name, and an item's base at its offset from what it rides on.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AttachmentError {}

struct AttachmentMeter {
    /// Ascending.
    carriers: Vec<usize>,
    worst: f64,
}

impl Metric for AttachmentError {
    fn figures(&self) -> &'static [&'static str] {
        &["attachment_error_m"]
    }

    fn start(&self, _: &Stage, actors: Vec<usize>) -> Result<Box<dyn Meter>> {
        Ok(Box::new(AttachmentMeter { carriers: actors, worst: f64::NAN }))
    }
}

impl Meter for AttachmentMeter {
    fn sample(&mut self, stage: &Stage) -> Result<()> {
        let world = &stage.world;
        for item in stage.actors.iter().filter(|item| world.contains(item.object)) {
            let Some(carrier) = item.carrier.filter(|it| self.carriers.binary_search(it).is_ok()) else { continue };
            let carrier = stage.object(carrier);
            let mount = match item.attachment {
                Some(Attachment::Joint { joint, offset }) => Some((world.joint_in_world(carrier, joint)?, offset)),
                Some(Attachment::Base { offset }) => Some((world.base(carrier)?, offset)),
                _ => None,
            };
            if let Some((mount, offset)) = mount {
                let wanted = mount.transform_point(offset.position.as_vec3());
                self.worst = self.worst.max(wanted.distance(world.base(item.object)?.position));
                continue;
            }
            let (skeleton, joints) = (world.skeleton(carrier)?, joint_positions(world, carrier)?);
            for (own, at) in world.skeleton(item.object)?.joints().iter().zip(joint_positions(world, item.object)?) {
                let error = skeleton.find_joint(&own.name).map(|joint| joints[joint].distance(at));
                self.worst = error.map_or(self.worst, |error| self.worst.max(error));
            }
        }
        Ok(())
    }

    fn finish(&mut self, _: &Stage) -> Result<Vec<f64>> {
        Ok(vec![self.worst])
    }
}
