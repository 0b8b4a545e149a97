//! The live nodes, and the weights that flow down through them.

use super::player::{Player, Source};
use crate::animation::gait::Stepper;
use crate::animation::graph::program::{Kind, LayerRule, NONE, Node, Program};
use crate::animation::graph::{Ease, Transition};
use crate::animation::matching::Cursor;
use crate::base::name::NameId;

/// A node that counts now. Its subtree follows it.
#[derive(Debug)]
pub(super) struct Live {
    /// [`NONE`] for what a slot holds, and for the slot of an object with no graph.
    pub node: u32,
    pub depth: u16,
    pub mirrored: bool,
    /// Whether the host has been told that this state was entered.
    pub entered: bool,
    /// Under a blend or layers, its weight.
    pub weight: f32,
    /// Its `speed` and `match_speed`, as of the last settling.
    pub speed: f32,
    pub wanted_speed: f32,
    /// Under a fader: the fade that brings it in, the machine's way that did, and seconds since.
    pub fade: Transition,
    pub cause: u32,
    pub age: f64,
    pub state: State,
}

#[derive(Debug)]
pub(super) enum State {
    Empty,
    Player(Player),
    Matcher(Cursor),
    Stepper(Stepper),
    /// Its children are mixed by their weights.
    Blend,
    /// Each child fades in over those before it. The last is the current one.
    Fader,
    Layers,
}

impl Live {
    pub fn new(node: u32, depth: u16, state: State) -> Self {
        let (weight, speed, fade) = (1.0, 1.0, Transition::CUT);
        Self {
            node,
            depth,
            mirrored: false,
            entered: false,
            weight,
            speed,
            wanted_speed: 0.0,
            fade,
            cause: NONE,
            age: 0.0,
            state,
        }
    }

    /// A node with no children yet. A clip starts `start` seconds in.
    pub fn of_node(program: &Program, node: u32, depth: u16, start: f32) -> Self {
        let state = match program.nodes[node as usize].kind {
            Kind::Empty => State::Empty,
            Kind::Clip(index) => State::Player(Player::new(Source::Graph(index), program, start)),
            Kind::Space(..) | Kind::Mix(_) => State::Blend,
            Kind::Layers(_) => State::Layers,
            Kind::Matching(_) => State::Matcher(Cursor::NEW),
            Kind::Gait(_) => State::Stepper(Stepper::default()),
            Kind::Select(_) | Kind::Machine(_) | Kind::Slot(_) => State::Fader,
        };
        Self::new(node, depth, state)
    }

    #[inline]
    pub fn player(&self) -> Option<&Player> {
        if let State::Player(player) = &self.state { Some(player) } else { None }
    }

    #[inline]
    pub fn is_fading(&self) -> bool {
        self.age < f64::from(self.fade.seconds)
    }

    /// The number of cells in its fade, and the one that it is in. Pace and root motion are blended cell by cell, so
    /// that they come out the same at any frame rate.
    #[inline]
    pub fn cell(&self) -> (f64, f64) {
        let cells = f64::from((self.fade.seconds * 50.0) as u32 + 1).min(32.0);
        (cells, f64::from((self.age / f64::from(self.fade.seconds) * cells) as u32))
    }

    /// How far it has faded in.
    #[inline]
    pub fn faded(&self, moment: Moment) -> f32 {
        let (seconds, ease): (f32, Ease) = (self.fade.seconds, self.fade.ease);
        match moment {
            _ if !self.is_fading() => 1.0,
            Moment::Ahead(ahead) => ease.at(((self.age as f32 + ahead) / seconds).min(1.0)),
            Moment::Cell => ease.at(((self.cell().1 + 0.5) / self.cell().0).min(1.0) as f32),
            Moment::Settled => 1.0,
        }
    }
}

/// When fades are looked at.
#[derive(Clone, Copy)]
pub(super) enum Moment {
    /// This many seconds from now.
    Ahead(f32),
    /// In the middle of the cell that each is in.
    Cell,
    /// Once all have ended.
    Settled,
}

/// What reaches a live node from above.
#[derive(Clone, Copy, Debug)]
pub(super) struct Flow {
    /// Its share of its layer.
    pub weight: f32,
    /// Its share of the hips, and so of the root motion.
    pub drive: f32,
    /// Its weight once fades have ended, or 0 if its events are not to be heard.
    pub voice: f32,
    pub speed: f32,
    /// The nearest live node above with a `match_speed`, or [`NONE`].
    pub matcher: u32,
    pub mirrored: bool,
    /// Whether nothing above is fading it out.
    pub current: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Tree<'a> {
    pub program: &'a Program,
    pub lives: &'a [Live],
}

impl<'a> Tree<'a> {
    #[inline]
    pub fn node(self, at: usize) -> Option<&'a Node> {
        self.program.nodes.get(self.lives[at].node as usize)
    }

    /// The index after a subtree.
    #[inline]
    pub fn end(self, at: usize) -> usize {
        let depth = self.lives[at].depth;
        at + 1 + self.lives[at + 1..].iter().take_while(|live| live.depth > depth).count()
    }

    #[inline]
    pub fn children(self, at: usize) -> impl Iterator<Item = usize> + 'a {
        let depth = self.lives[at].depth;
        let below = self.lives.iter().enumerate().skip(at + 1).take_while(move |(_, live)| live.depth > depth);
        below.filter(move |(_, live)| live.depth == depth + 1).map(|(index, _)| index)
    }

    /// How a child of layers is laid on.
    #[inline]
    pub fn rule(self, child: usize) -> &'a LayerRule {
        let node = &self.program.nodes[self.lives[child].node as usize];
        let Kind::Layers(rules) = &self.program.nodes[node.parent as usize].kind else {
            unreachable!("only the children of layers have rules")
        };
        &rules[node.place as usize]
    }

    /// A child's share of a fader: its own fade, under those of the later ones.
    #[inline]
    pub fn share(self, fader: usize, child: usize, moment: Moment) -> f32 {
        let own = if child == fader + 1 { 1.0 } else { self.lives[child].faded(moment) };
        self.children(fader)
            .filter(|&later| later > child)
            .fold(own, |left, later| left * (1.0 - self.lives[later].faded(moment)))
    }

    /// How much of a node is a pose. The rest is empty, and lets the layers below show.
    pub fn cover(self, at: usize, moment: Moment) -> f32 {
        let children = self.children(at);
        match self.lives[at].state {
            State::Empty => 0.0,
            State::Player(_) | State::Stepper(_) => 1.0,
            State::Matcher(cursor) => (cursor.placed || !cursor.stranded).into(),
            State::Blend => children.fold(0.0, |sum, child| sum + self.lives[child].weight * self.cover(child, moment)),
            State::Fader => {
                children.fold(0.0, |sum, child| sum + self.share(at, child, moment) * self.cover(child, moment))
            }
            State::Layers => children.fold(0.0, |below, child| {
                below + (1.0 - below) * self.lives[child].weight.min(1.0) * self.cover(child, moment)
            }),
        }
    }

    /// The child that a node's events and timing come from.
    #[inline]
    pub fn lead_child(self, at: usize) -> Option<usize> {
        let mut children = self.children(at);
        match self.lives[at].state {
            State::Fader => children.last(),
            State::Layers => children.next(),
            _ => children
                .reduce(|best, child| if self.lives[child].weight > self.lives[best].weight { child } else { best }),
        }
    }

    pub fn lead_player(self, at: usize) -> Option<&'a Player> {
        self.lives[at].player().or_else(|| self.lead_player(self.lead_child(at)?))
    }

    /// Replaces `flows` with one for each live node.
    pub fn flows(self, moment: Moment, flows: &mut Vec<Flow>) {
        let all =
            Flow { weight: 1.0, drive: 1.0, voice: 1.0, speed: 1.0, matcher: NONE, mirrored: false, current: true };
        flows.clear();
        flows.resize(self.lives.len(), all);
        for (at, live) in self.lives.iter().enumerate() {
            let (flow, node) = (&mut flows[at], self.node(at));
            (flow.speed, flow.mirrored) = ((flow.speed * live.speed).clamp(-1e6, 1e6), flow.mirrored != live.mirrored);
            if node.is_some_and(|node| node.match_speed.is_some()) {
                flow.matcher = at as u32;
            }
            let flow = *flow;
            let scaled = |share: f32, voice: f32| Flow {
                weight: flow.weight * share,
                drive: flow.drive * share,
                voice: flow.voice * voice,
                ..flow
            };
            match live.state {
                State::Empty | State::Player(_) | State::Matcher(_) | State::Stepper(_) => {}
                State::Blend => {
                    let soloist =
                        node.filter(|node| matches!(node.kind, Kind::Space(..))).and_then(|_| self.lead_child(at));
                    for child in self.children(at) {
                        let weight = self.lives[child].weight;
                        flows[child] = scaled(weight, soloist.map_or(weight, |soloist| f32::from(soloist == child)));
                    }
                }
                State::Fader => match self.children(at).last() {
                    Some(only) if only == at + 1 => flows[only] = flow,
                    last => {
                        for child in self.children(at) {
                            let current = Some(child) == last;
                            flows[child] = Flow {
                                current: flow.current && current,
                                ..scaled(self.share(at, child, moment), current.into())
                            };
                        }
                    }
                },
                State::Layers => {
                    for child in self.children(at) {
                        let (rule, weight) = (self.rule(child), self.lives[child].weight.min(1.0));
                        flows[child] = Flow { drive: flow.drive * weight * rule.hips, ..scaled(weight, weight) };
                        if child == at + 1 || rule.hips == 0.0 {
                            continue;
                        }
                        // Shares that add up to 1 may round to more.
                        let left = (1.0 - weight * rule.hips * self.cover(child, moment)).max(0.0);
                        let drowns = rule.mask.is_none() && weight * self.cover(child, Moment::Settled) > 0.5;
                        for below in self.children(at).take_while(|&below| below < child) {
                            flows[below].drive *= left;
                            flows[below].voice *= f32::from(!drowns);
                        }
                    }
                }
            }
        }
    }
}

impl Tree<'_> {
    /// A live node's open windows, each with `true`, and its state if that was entered.
    pub fn left_open(self, live: &Live) -> Vec<(NameId, bool)> {
        let windows = live.player().into_iter().flat_map(|it| it.head.open_names(it.source.get(self.program)));
        let state = (live.entered && live.node != NONE).then(|| self.program.nodes[live.node as usize].state);
        windows.map(|name| (name, true)).chain(state.map(|name| (name, false))).collect()
    }

    /// One live node's share of its layer now.
    pub fn weight(self, at: usize) -> f32 {
        let Some(parent) = self.lives[..at].iter().rposition(|live| live.depth < self.lives[at].depth) else {
            return 1.0;
        };
        self.weight(parent)
            * match self.lives[parent].state {
                State::Fader => self.share(parent, at, Moment::Ahead(0.0)),
                _ => self.lives[at].weight.min(1.0),
            }
    }
}
