//! The match phase: looking after what is running, scoring each master's options, and settling claims.

pub mod reasons;
mod scene;
mod search;
mod start;
mod supervise;

pub(crate) use self::scene::Scene;
pub(crate) use self::search::{Proposal, SearchScratch};
use self::start::Layout;
use super::locators::Locators;
use super::participant::{Choice, Participant};
use super::set::RoleKind;
use crate::base::handle::Object;

/// The world's participants, for the steps that run on one thread.
pub(crate) trait Members {
    /// `None` for an object that is gone, or takes no part.
    fn get(&mut self, object: Object) -> Option<&mut Participant>;
}

/// What the world keeps for the match phase. Only the locators are state.
#[derive(Debug, Default)]
pub(crate) struct Matcher {
    pub locators: Locators,
    pub scene: Scene,
    /// Those that are playing as a frame begins, each with whether it has been teleported.
    pub running: Vec<(Object, bool)>,
    /// The best last.
    queue: Vec<Proposal>,
    choices: Vec<(Object, Choice)>,
    scratch: SearchScratch,
}

impl Participant {
    /// Finds its best option as a master. Any threads may do so for different participants at once.
    pub fn propose(&mut self, object: Object, scene: &Scene, scratch: &mut SearchScratch) {
        self.body = scene.find(object.into()).start as u32;
        self.proposal = scene.propose(self, scratch);
    }
}

impl Matcher {
    /// Grants proposals from the best down. A master that has lost a member looks again among those that are left.
    pub fn settle(&mut self, members: &mut impl Members) {
        let Self { scene, queue, choices, scratch, .. } = self;
        queue.reserve(scene.characters);
        choices.reserve(scene.characters);
        queue.extend(
            scene.bodies[..scene.characters].iter().filter_map(|body| members.get(body.object())?.proposal.take()),
        );
        queue.sort_unstable_by(|a, b| b.precedence(a));
        while let Some(proposal) = queue.pop() {
            let master = scene.bodies[proposal.master as usize].object();
            let Some(participant) = members.get(master) else { continue };
            let set = participant.set.clone();
            let interaction = &set.interactions[proposal.interaction as usize];
            let claimed = interaction.roles.iter().zip(proposal.bodies).filter(|(role, _)| role.is_claimed());
            if claimed
                .clone()
                .any(|(_, body)| ![Object::NULL, master].contains(&scene.bodies[body as usize].claimed_by))
            {
                if let Some(next) = scene.propose(participant, scratch) {
                    queue.insert(queue.partition_point(|it| next.precedence(it).is_lt()), next);
                }
                continue;
            }
            claimed.for_each(|(_, body)| scene.claim(scene.bodies[body as usize].member, master));
            let frame = interaction.frames[proposal.frame as usize];
            let layout = Layout::new(scene, interaction, frame, proposal.bodies, proposal.ahead);
            if proposal.starts() {
                layout.start(&set, proposal.interaction as usize, members);
            } else {
                choices.extend(interaction.active().map(|role| layout.choice(interaction, role, proposal.ahead)));
            }
        }
        for body in &scene.bodies[..scene.characters] {
            members.get(body.object()).into_iter().for_each(|participant| participant.choice = None);
        }
        for (object, choice) in choices.drain(..) {
            members.get(object).into_iter().for_each(|participant| participant.choice = Some(choice));
        }
    }
}

impl super::set::Role {
    /// Whether what fills it is kept from others.
    fn is_claimed(&self) -> bool {
        self.kind == RoleKind::Character || (self.kind == RoleKind::Locator && self.share == 0.0)
    }
}
