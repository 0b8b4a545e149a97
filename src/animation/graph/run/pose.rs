//! The pose tasks of the live nodes.

use super::Animator;
use super::guest::Guest;
use super::tree::{Live, Moment, State, Tree};
use crate::animation::graph::Move;
use crate::animation::tasks::{PoseStack, PoseTask};
use crate::base::simd::Simd;
use crate::rig::Skeleton;
use crate::rig::inertia::Inertia;

impl Animator {
    /// With no graph and nothing playing, the pose stays as it was.
    #[inline]
    pub fn has_pose(&self) -> bool {
        self.graph.is_some() || self.lives.iter().any(|live| live.player().is_some())
    }

    /// Pushes the pose of some seconds from now, if there is one.
    #[inline]
    pub fn run<S: Simd>(&self, simd: S, skeleton: &Skeleton, ahead: f32, stack: &mut PoseStack) {
        if self.has_pose() {
            self.tree().push_whole(simd, skeleton, stack, ahead, Some(&self.inertia));
        }
    }

    /// The same, with a guest's pose in the place of the first live `interaction` node, which takes it.
    #[inline]
    pub fn run_with_guest<S: Simd>(&self, simd: S, skeleton: &Skeleton, stack: &mut PoseStack, guest: &mut Guest) {
        let tree = self.tree();
        let hosts = |&at: &usize| tree.node(at).is_some_and(|node| node.interaction) && tree.weight(at) >= 0.999;
        let Some(host) = (0..self.lives.len()).filter(|_| guest.is_some()).find(hosts) else {
            return self.run(simd, skeleton, 0.0, stack);
        };
        let mut emitter = Emitter { simd, tree, skeleton, stack, ahead: 0.0, guest: *guest, host };
        let cover = emitter.emit(0).1;
        let taken = emitter.guest.is_none();
        guest.take_if(|_| taken);
        if cover == 0.0 {
            stack.run(simd, PoseTask::Push(skeleton.rest_pose()));
        }
        if self.inertia.is_active() {
            stack.run(simd, PoseTask::Inertia(&self.inertia, 0.0));
        }
    }
}

struct Emitter<'a, S: Simd> {
    simd: S,
    tree: Tree<'a>,
    skeleton: &'a Skeleton,
    stack: &'a mut PoseStack,
    /// Seconds from now.
    ahead: f32,
    /// A pose from outside, and the live node that it enters at.
    guest: Guest<'a>,
    host: usize,
}

impl Tree<'_> {
    /// Pushes exactly one pose: the graph's, or the rest pose where it has none.
    #[inline]
    pub fn push_whole<S: Simd>(
        self,
        simd: S,
        skeleton: &Skeleton,
        stack: &mut PoseStack,
        ahead: f32,
        inertia: Option<&Inertia>,
    ) {
        // Nodes with one child each lead down to where there is something to do.
        let passes_on = |(at, live): &(usize, &Live)| {
            let alone = self.lives[at + 1..].iter().filter(|below| below.depth == live.depth + 1).count() == 1;
            alone && !live.mirrored && matches!(live.state, State::Fader | State::Blend)
        };
        let top = self.lives.iter().enumerate().take_while(passes_on).count();
        if self.lives.is_empty()
            || (Emitter { simd, tree: self, skeleton, stack, ahead, guest: None, host: usize::MAX }).emit(top).1 == 0.0
        {
            stack.run(simd, PoseTask::Push(skeleton.rest_pose()));
        }
        if let Some(inertia) = inertia.filter(|inertia| inertia.is_active()) {
            stack.run(simd, PoseTask::Inertia(inertia, ahead));
        }
    }
}

impl<S: Simd> Emitter<'_, S> {
    /// Gives the index after a subtree, and its cover. It pushes a pose if that is above 0.
    #[inline]
    fn emit(&mut self, at: usize) -> (usize, f32) {
        let live = &self.tree.lives[at];
        let (end, cover) = match &live.state {
            State::Player(player) if player.head.placed => {
                let played = player.source.get(self.tree.program);
                self.sample(played, player.head.ahead(played, self.ahead));
                (at + 1, 1.0)
            }
            State::Matcher(cursor) if cursor.placed => {
                let rule = self.tree.program.match_rule(live.node);
                rule.inspect(|rule| cursor.push_pose(self.simd, &rule.settings.database, self.ahead, self.stack));
                (at + 1, rule.is_some().into())
            }
            State::Stepper(stepper) if stepper.placed => {
                let rule = self.tree.program.gait_rule(live.node);
                if let Some(rule) = rule {
                    self.stack.run(self.simd, PoseTask::Push(rule.body.still_pose()));
                    stepper.pose(self.simd, &rule.space, &rule.body, self.ahead, self.stack.top());
                }
                (at + 1, rule.is_some().into())
            }
            State::Empty | State::Player(_) | State::Matcher(_) | State::Stepper(_) => (at + 1, 0.0),
            State::Blend | State::Fader => self.blend(at),
            State::Layers => self.layers(at),
        };
        if live.mirrored && cover > 0.0 {
            self.mirror();
        }
        if let Some((pose, weight, mask)) = self.guest.take_if(|_| at == self.host && cover > 0.0) {
            self.stack.run(self.simd, PoseTask::Push(pose));
            self.stack.run(self.simd, PoseTask::Blend(weight, mask));
        }
        (end, cover)
    }

    #[inline]
    fn sample(&mut self, played: &Move, time: f32) {
        self.stack.run(self.simd, PoseTask::Sample(&played.clip, played.start + time));
        if let Some(root) = &played.analysis.root {
            root.remove_from(time, self.stack.top());
        }
    }

    fn mirror(&mut self) {
        if let Some(table) = &self.tree.program.mirror {
            self.stack.run(self.simd, PoseTask::Mirror(table));
        }
    }

    fn blend(&mut self, at: usize) -> (usize, f32) {
        let lives = self.tree.lives;
        let (depth, fades) = (lives[at].depth + 1, matches!(lives[at].state, State::Fader));
        let (mut next, mut cover) = (at + 1, 0.0);
        while let Some(child) = lives.get(next).filter(|child| child.depth == depth) {
            let weight = match fades {
                true if next == at + 1 => 1.0,
                true => child.faded(Moment::Ahead(self.ahead)),
                false => child.weight,
            };
            if weight == 0.0 {
                next = self.tree.end(next);
                continue;
            }
            let (end, own) = self.emit(next);
            let (below, added) = (if fades { cover * (1.0 - weight) } else { cover }, own * weight);
            if own > 0.0 && cover > 0.0 {
                self.stack.run(self.simd, PoseTask::Blend(added / (below + added).max(f32::MIN_POSITIVE), None));
            }
            // A pose that was pushed must stay accounted for, however faint.
            let pushed = own > 0.0 || cover > 0.0;
            (next, cover) = (end, if pushed { (below + added).max(f32::MIN_POSITIVE) } else { 0.0 });
        }
        (next, cover)
    }

    fn layers(&mut self, at: usize) -> (usize, f32) {
        let (tree, moment) = (self.tree, Moment::Ahead(self.ahead));
        let hides = |&layer: &usize| {
            let rule = tree.rule(layer);
            rule.mask.is_none()
                && rule.reference.is_none()
                && tree.lives[layer].weight * tree.cover(layer, moment) >= 1.0
        };
        let lowest = tree.children(at).skip(1).filter(hides).last().unwrap_or(at + 1);
        let (depth, mut next, mut cover) = (tree.lives[at].depth + 1, lowest, 0.0);
        while let Some(layer) = tree.lives.get(next).filter(|layer| layer.depth == depth) {
            let rule = tree.rule(next);
            let partial = rule.mask.is_some() || rule.reference.is_some();
            if cover == 0.0 && partial && tree.cover(next, moment) > 0.0 {
                self.stack.run(self.simd, PoseTask::Push(self.skeleton.rest_pose()));
                cover = 1.0;
            }
            let (end, own) = self.emit(next);
            let (weight, mask) = (layer.weight * own, rule.mask.as_deref());
            match rule.reference {
                _ if own == 0.0 || cover == 0.0 => {}
                None => {
                    let (weight, [below, top]) = (weight.min(1.0), self.stack.last_two());
                    let aimed = rule.seam.as_ref().map(|seam| (seam, seam.blend(below, top, weight)));
                    self.stack.run(self.simd, PoseTask::Blend(weight, mask));
                    aimed.iter().for_each(|(seam, turns)| seam.apply(turns, self.stack.top()));
                }
                Some(reference) => {
                    self.sample(&tree.program.moves[reference as usize].1, 0.0);
                    if layer.mirrored {
                        self.mirror();
                    }
                    self.stack.run(self.simd, PoseTask::Subtract);
                    self.stack.run(self.simd, PoseTask::Add(weight, mask));
                }
            }
            if own > 0.0 {
                cover = (cover + (1.0 - cover) * weight.min(1.0)).max(f32::MIN_POSITIVE);
            }
            next = end;
        }
        (next, cover)
    }
}
