//! Debug lines and decisions. They are made when asked for, so a frame pays nothing for them.

use super::World;
use crate::base::debug::{DebugDraw, DebugLine, Decision};
use crate::base::error::Result;
use crate::base::handle::Object;
use crate::object;

impl World {
    /// Appends an object's debug lines. `overlays` is a mask of [`Overlay::bit`](crate::Overlay::bit)s.
    pub fn debug_lines(&self, object: Object, overlays: u32, lines: &mut Vec<DebugLine>) -> Result<()> {
        self.write(object, |chunk, row| {
            chunk.collect_colliders(row);
            let first = lines.len();
            let draw = &mut DebugDraw { overlays, lines };
            object::debug::draw(chunk.families(), row, || chunk.bounds(row), draw);
            chunk.animators[row].iter().for_each(|animator| animator.draw(chunk.families(), row, draw));
            chunk.details[row].iter().for_each(|detail| detail.draw(&chunk.families().base(row), draw));
            chunk.herds[row].iter().for_each(|herd| herd.draw(chunk.families().base(row).position, draw));
            chunk.drapes(row).iter().for_each(|drape| drape.draw(&chunk.families().base(row), draw));
            chunk.minds[row].brain.iter().for_each(|brain| brain.draw(draw));
            chunk.dolls[row].iter().for_each(|doll| doll.draw(draw));
            chunk.queries[row].draw(self.frame().index, draw);
            chunk.adjustments[row].draw(&chunk.families().base(row), &chunk.postures[row], draw);
            chunk.participants[row]
                .iter()
                .for_each(|it| it.draw(&chunk.families().base(row), &self.matcher.locators, draw));
            chunk.coats(row).inspect(|coats| coats.draw(self.level, chunk.families(), row, draw));
            if chunk.placements[row].carrier.is_none() {
                self.wind.draw(chunk.families().base(row).position, self.frame().time, draw);
            }
            if crate::base::features::SECONDARY.is_built {
                chunk.secondaries[row].draw(object, chunk.families(), row, draw);
            }
            let outward = self.outward();
            for line in &mut lines[first..] {
                (line.from, line.to) = (outward.position(line.from), outward.position(line.to));
            }
            Ok(())
        })
    }

    /// What an object is doing, and why.
    pub fn explain(&self, object: Object) -> Result<Vec<Decision>> {
        let rejections = self.interaction_rejections(object)?;
        self.write(object, |chunk, row| {
            chunk.collect_colliders(row);
            let mut decisions = Vec::new();
            chunk.minds[row].brain.iter().for_each(|brain| brain.explain(&mut decisions));
            chunk.retargetings[row].explain(&mut decisions);
            chunk.animators[row].iter().for_each(|animator| animator.explain(&mut decisions));
            chunk.details[row].iter().for_each(|detail| detail.explain(&mut decisions));
            chunk.herds[row].iter().for_each(|herd| herd.explain(&mut decisions));
            chunk.layers[row].explain(&mut decisions);
            chunk.adjustments[row].explain(&chunk.families().base(row), &chunk.postures[row], &mut decisions);
            chunk.dolls[row].iter().for_each(|doll| doll.explain(&mut decisions));
            chunk.participants[row].iter().for_each(|participant| participant.explain(&rejections, &mut decisions));
            decisions.extend(chunk.explain_colliders(row));
            chunk.secondaries[row].explain(chunk.families(), row, &mut decisions);
            chunk.drapes(row).iter().for_each(|drape| drape.explain(&mut decisions));
            chunk.coats(row).inspect(|coats| coats.explain(chunk.families(), row, &mut decisions));
            Ok(decisions)
        })
    }
}
