//! Scene queries, the host's answers, and the built-in scene.

use super::World;
use crate::base::error::{Result, ensure};
use crate::base::handle::{HandleKind, HandleParts, Object};
use crate::base::simd::FloatMode;
use crate::base::sort::Sort;
use crate::base::transform::WorldTransform;
use crate::object::{Posture, Store};
use crate::space::queries::Queries;
use crate::space::query::{SceneAnswer, SceneHit, SceneQuery};
use crate::space::solid::Solid;

impl Store for Queries {
    fn relink(&mut self, _posture: &Posture) -> Result<()> {
        Ok(())
    }
}

impl World {
    /// Appends the queries that this frame has asked so far and the host has not answered, by object and tag.
    pub fn scene_queries(&self, queries: &mut Vec<SceneQuery>) -> Result<()> {
        self.check_between_phases()?;
        let (first, frame, outward, _mode) = (queries.len(), self.frame().index, self.outward(), FloatMode::standard());
        for chunk in &self.storage.chunks {
            let chunk = chunk.read();
            queries.extend(chunk.queries.iter().flat_map(|it| it.open(frame)).map(|query| query.converted(&outward)));
        }
        queries[first..].order_in_place(|query| (query.object.index(), query.tag));
        Ok(())
    }

    /// Hands in answers, in the frame that asked or up to four frames later. If one item is refused, none is applied.
    ///
    /// Answers that events have overtaken are dropped: those for a destroyed or teleported object, and those older
    /// than one that is in already.
    pub fn answer_scene_queries(&self, answers: impl IntoIterator<Item = SceneAnswer, IntoIter: Clone>) -> Result<()> {
        let (answers, now, inward, _mode) =
            (answers.into_iter(), self.frame().index, self.inward(), FloatMode::standard());
        for (index, answer) in answers.clone().enumerate() {
            let check = || {
                let tag = HandleParts::unpack(answer.object.to_bits(), HandleKind::Object)?.tag;
                ensure!(tag == self.storage.table.tag(), InvalidHandle, "the object belongs to another world");
                ensure!(answer.frame <= now, InvalidArgument, "it answers frame {}, but this is {now}", answer.frame);
                answer.hit.map_or(Ok(()), |hit| hit.checked().map(drop))
            };
            check().map_err(|error| error.within(format_args!("item {index}")))?;
        }
        self.write_batch(
            answers.filter(|answer| self.contains(answer.object)),
            |answer| answer.object,
            |_, _, _| Ok(()),
            |chunk, row, answer| {
                let hit = answer.hit.and_then(|hit| hit.checked().ok()).map(|hit| hit.converted(&inward));
                chunk.queries[row].submit(&SceneAnswer { hit, ..*answer });
            },
        )
    }

    /// Limits an object's queries to some layers, and names the host's body that they ignore (0 for none).
    pub fn set_query_filter(&self, object: Object, layers: u32, ignore: u64) -> Result<()> {
        self.write(object, |chunk, row| {
            chunk.queries[row].set_filter(layers, ignore);
            Ok(())
        })
    }

    /// Adds a solid to the built-in scene, or replaces the one with its id.
    pub fn set_solid(&mut self, solid: Solid) -> Result<()> {
        self.check_between_phases()?;
        let _mode = FloatMode::standard();
        self.scenery.set(Solid { transform: self.inward().world_transform(solid.transform.checked()?), ..solid })
    }

    /// Moves a solid. Feet that stand on it go along.
    pub fn move_solid(&mut self, id: u64, transform: WorldTransform) -> Result<()> {
        self.check_between_phases()?;
        let _mode = FloatMode::standard();
        self.scenery.move_to(id, self.inward().world_transform(transform.checked()?))
    }

    /// Takes a solid out of the built-in scene.
    pub fn remove_solid(&mut self, id: u64) -> Result<()> {
        self.check_between_phases()?;
        let _mode = FloatMode::standard();
        self.scenery.remove(id)
    }

    /// Asks the built-in scene at once. Any thread may, also while a phase is open.
    pub fn cast(&self, query: &SceneQuery) -> Result<Option<SceneHit>> {
        let _mode = FloatMode::standard();
        let hit = self.scenery.cast(&query.checked()?.converted(&self.inward()));
        Ok(hit.map(|hit| hit.converted(&self.outward())))
    }
}
