//! Chains as debug lines and in words.

use super::ChainStore;
use crate::base::asset::AssetType;
use crate::base::debug::{DebugDraw, Decision, Overlay};
use crate::object::Families;

const BONE: u32 = 0xffb030;
const LINK: u32 = 0x50a0ff;
const ASLEEP: u32 = 0x808080;

impl ChainStore {
    /// Draws bones and links where the last output phase left them.
    pub fn draw(&self, families: Families, row: usize, draw: &mut DebugDraw) {
        if !draw.wants(Overlay::Chains) {
            return;
        }
        let (base, joints) = (families.base(row), families.postures[row].joint_matrices());
        for (rig, state) in self.chained.iter().flat_map(|chained| chained.rigs.iter().zip(&chained.states)) {
            let place = |particle: u16| {
                let node = &rig.tree.nodes[usize::from(particle)];
                base.transform_point(joints[usize::from(node.joint)].transform_point3(node.offset))
            };
            let moves = state.simulation.is_running() && !state.simulation.is_asleep();
            for ([from, to], color) in
                rig.tree.bones().map(|it| (it, BONE)).chain(rig.tree.links.iter().map(|&it| (it, LINK)))
            {
                draw.line(Overlay::Chains, place(from), place(to), if moves { color } else { ASLEEP });
            }
        }
    }

    /// `connected` is whether the object has a collider component.
    pub fn explain(&self, families: Families, row: usize, weight: f32, connected: bool, decisions: &mut Vec<Decision>) {
        let followed = families.placements[row].carrier.as_ref().map_or(&[][..], |carrier| &carrier.followed);
        for chained in &self.chained {
            let sets = chained.asset.format.sets.iter().zip(&chained.rigs).zip(&chained.states);
            let sets = sets.enumerate().map(|(index, ((format, rig), state))| {
                let name = if format.name.is_empty() { format!("set {index}") } else { format.name.clone() };
                let doing = match (state.simulation.is_running(), state.simulation.is_asleep()) {
                    (false, _) => "off",
                    (true, false) => "swinging",
                    (true, true) => "asleep",
                };
                let (bones, links, shapes) =
                    (rig.tree.bones().count(), rig.tree.links.len(), state.simulation.obstacles.shapes().len());
                let mut turned = rig.tree.turned_joints().map(usize::from);
                let held = turned.find(|&joint| followed.get(joint).is_some_and(Option::is_some)).map(|joint| {
                    format!(
                        ", but \"{}\" follows the parent's joint of that name",
                        families.postures[row].skeleton.joints()[joint].name
                    )
                });
                format!("{name}: {doing}, {bones} bones, {links} links, {shapes} shapes{}", held.unwrap_or_default())
            });
            let alone = (!connected).then(|| "the object has no colliders component, so it sees no shapes".to_owned());
            let (name, detail) = (chained.asset.name(), sets.chain(alone).collect::<Vec<_>>().join("; "));
            decisions.push(Decision { source: format!("chains {name}"), choice: name.into(), weight, detail });
        }
    }
}
