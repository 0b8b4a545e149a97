//! Attaching objects to each other.

use super::World;
use crate::base::error::{Result, ensure};
use crate::base::handle::Object;
use crate::base::limits::MAX_ATTACHMENT_DEPTH;
use crate::base::simd::FloatMode;
use crate::base::transform::WorldTransform;
use crate::object::placement::{Attachment, Carrier, Mount};

impl World {
    /// Makes `parent` carry `child`, in place of any earlier parent.
    pub fn attach(&mut self, child: Object, parent: Object, attachment: Attachment) -> Result<()> {
        let _mode = FloatMode::standard();
        let skeleton = self.skeleton(child).map_err(|error| error.within("child"))?;
        let parents = self.skeleton(parent).map_err(|error| error.within("parent"))?;
        let (mount, offset) = match attachment {
            Attachment::Skeleton => (Mount::Skeleton, WorldTransform::IDENTITY),
            Attachment::Base { offset } => (Mount::Base, offset),
            Attachment::Joint { joint, offset } => {
                parents.check_joint(joint)?;
                (Mount::Joint { name: parents.joints()[joint].name.clone() }, offset)
            }
        };
        let offset =
            self.settings.axes.inward().world_transform(offset.checked().map_err(|error| error.within("offset"))?);
        let mut carrier = Carrier::new(parent, mount, offset);
        carrier.link(&skeleton, &parents)?;
        let above = self.read(parent, |chunk, row| {
            let cycle = chunk.rows_to_top(row).any(|above| chunk.objects[above] == child);
            ensure!(!cycle, InvalidArgument, "that would form a cycle: the parent is the child, or is carried by it");
            Ok(chunk.rows_to_top(row).count())
        })?;
        let below = self.read(child, |chunk, top| {
            Ok(chunk.subtree(top).filter_map(|row| chunk.rows_to_top(row).position(|above| above == top)).max())
        })?;
        let depth = above + below.unwrap_or(0);
        ensure!(depth <= MAX_ATTACHMENT_DEPTH, LimitExceeded, "attachments nest at most {MAX_ATTACHMENT_DEPTH} deep");
        self.recarry(child, Some(Box::new(carrier)));
        Ok(())
    }

    /// Frees an object from its parent, if it has one. It stays where it is.
    pub fn detach(&mut self, child: Object) -> Result<()> {
        let _mode = FloatMode::standard();
        let attached = self.write(child, |chunk, row| {
            chunk.placements[row].base = chunk.families().base(row).checked().unwrap_or(chunk.placements[row].base);
            Ok(chunk.placements[row].carrier.is_some())
        })?;
        if attached {
            self.recarry(child, None);
        }
        Ok(())
    }

    /// The object that carries this one, if any.
    pub fn parent(&self, child: Object) -> Result<Option<Object>> {
        self.read(child, |chunk, row| Ok(chunk.placements[row].parent()))
    }

    pub(crate) fn follows_skeleton(&self, child: Object) -> Result<bool> {
        self.read(child, |chunk, row| {
            Ok(chunk.placements[row].carrier.as_ref().is_some_and(|it| it.follows_skeleton()))
        })
    }

    fn recarry(&mut self, child: Object, carrier: Option<Box<Carrier>>) {
        let jumps = carrier.is_some();
        let mut rows = self.storage.take_subtree(self.storage.location(child));
        rows[0].placement.carrier = carrier;
        for mut row in rows {
            row.placement.teleported |= jumps;
            let location = self.storage.insert(row);
            self.storage.chunk_mut(location.chunk).refresh(self.level, location.row);
        }
    }
}
