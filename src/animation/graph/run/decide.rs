//! The first half of settling: which nodes are live, and with what weights.

use glam::Vec2;
use smallvec::SmallVec;

use super::host::Request;
use super::player::Player;
use super::step::Settling;
use super::tree::{Live, Moment, State};
use crate::animation::graph::format::{Gate, PlayMode};
use crate::animation::graph::program::{Kind, MAX_TRACKS, Machine, NONE, Node, Way};
use crate::animation::graph::{Transition, TransitionMode};
use crate::base::event::EventKind;
use crate::base::name::NameId;

/// Seconds that a state lasts unless a trigger or an event ends it, so that states cannot hand over for ever.
const SHORTEST_STATE: f64 = 1.0 / 240.0;
const MAX_ADDITIVE_WEIGHT: f32 = 4.0;

impl Settling<'_, '_> {
    /// Settles a subtree, and gives the index after it. Clips that are new start `start` seconds in. A subtree that
    /// is not `current` is fading out: it still follows its parameters, but makes no new choices.
    pub fn decide(&mut self, at: usize, start: f32, current: bool) -> usize {
        let (program, values) = (self.program, self.values);
        let Some(node) = program.nodes.get(self.lives[at].node as usize) else {
            return if at == 0 { self.slot(at, NameId::NONE, true) } else { at + 1 };
        };
        self.modify(at, node);
        match &node.kind {
            Kind::Empty | Kind::Clip(_) | Kind::Matching(_) | Kind::Gait(_) => at + 1,
            Kind::Space(space, by) => {
                let weights = space.weights(Vec2::new(by[0].value(values), by[1].value(values)));
                let weight =
                    |place| weights.iter().fold(0.0, |sum, point| if point.0 == place { sum + point.1 } else { sum });
                self.weigh(at, node, start, current, weight)
            }
            Kind::Mix(parts) => {
                let weight = |place: usize| parts[place].value(values).max(0.0);
                let sum = (0..parts.len()).fold(0.0, |sum, place| sum + weight(place));
                self.weigh(at, node, start, current, |place| if sum > 0.0 { weight(place) / sum } else { 0.0 })
            }
            Kind::Layers(rules) => self.weigh(at, node, start, current, |place| {
                let most = if rules[place].reference.is_some() { MAX_ADDITIVE_WEIGHT } else { 1.0 };
                rules[place].weight.value(values).min(most)
            }),
            Kind::Select(conditions) => {
                let chosen = node.children[conditions.iter().position(|when| when.holds(values)).unwrap_or(0)];
                let track = self.current_track(at);
                if track.is_none_or(|track| current && self.lives[track].node != chosen) {
                    let transition = program.nodes[chosen as usize].transition;
                    self.begin(at, Live::of_node(program, chosen, 0, start), transition);
                }
                self.decide_tracks(at, start, current)
            }
            Kind::Machine(machine) => self.machine(at, machine, start, current),
            Kind::Slot(name) => self.slot(at, *name, current),
        }
    }

    #[inline]
    fn modify(&mut self, at: usize, node: &Node) {
        let (live, values) = (&mut self.lives[at], self.values);
        live.speed = node.speed.as_ref().map_or(1.0, |speed| speed.value(values));
        live.wanted_speed = node.match_speed.as_ref().map_or(0.0, |speed| speed.value(values).abs());
        let mirrored = node.mirror.as_ref().is_some_and(|mirror| mirror.holds(values));
        if mirrored != live.mirrored {
            if live.age > 0.0 {
                self.inertialize(node.transition.seconds);
            }
            self.lives[at].mirrored = mirrored;
        }
    }

    /// Makes live just those children whose weight is above 0.
    #[inline]
    fn weigh(&mut self, at: usize, node: &Node, start: f32, current: bool, weight: impl Fn(usize) -> f32) -> usize {
        let (depth, mut next) = (self.lives[at].depth + 1, at + 1);
        for (place, &child) in node.children.iter().enumerate() {
            let (weight, is_live) = (weight(place), self.lives.get(next).is_some_and(|live| live.node == child));
            if weight > 0.0 {
                if !is_live {
                    self.lives.insert(next, Live::of_node(self.program, child, depth, start));
                }
                self.lives[next].weight = weight;
                next = self.decide(next, start, current);
            } else if is_live {
                self.remove(next);
            }
        }
        next
    }

    /// Drops a subtree, and ends what it had open.
    pub fn remove(&mut self, at: usize) {
        let end = self.tree().end(at);
        for index in (at..end).rev() {
            self.remember_phase(index);
            let live = &mut self.lives[index];
            if let State::Player(player) = &mut live.state {
                player.head.close_windows(player.source.get(self.program), 0, true, self.tick);
            }
            if live.entered {
                self.tick.report(EventKind::StateExited, self.program.nodes[live.node as usize].state, 0, 0.0);
            }
        }
        self.lives.drain(at..end);
    }

    /// Drops the tracks that a finished fade hides, and gives the newest.
    #[inline]
    fn current_track(&mut self, at: usize) -> Option<usize> {
        loop {
            let (last, hidden) =
                self.tree().children(at).fold((None, false), |(last, hidden): (Option<usize>, bool), track| {
                    (Some(track), hidden || (last.is_some() && !self.lives[track].is_fading()))
                });
            if !hidden {
                return last;
            }
            self.remove(at + 1);
        }
    }

    /// Starts a new track in a fader.
    pub fn begin(&mut self, at: usize, track: Live, transition: Transition) {
        let tracks: SmallVec<[usize; MAX_TRACKS]> = self.tree().children(at).collect();
        // A fader that has only just come alive has shown nothing to leave.
        let shown = !tracks.is_empty() && (self.lives[at].age > 0.0 || self.lives[at + 1].node == NONE);
        let fades = shown && transition.mode == TransitionMode::Fade && transition.seconds > 0.0;
        if !fades {
            if shown && transition.mode == TransitionMode::Inertialize {
                self.inertialize(transition.seconds);
            }
            tracks.iter().for_each(|_| self.remove(at + 1));
        } else if tracks.len() >= MAX_TRACKS {
            let share = |track: usize| self.tree().share(at, track, Moment::Ahead(0.0));
            let faintest = tracks.iter().copied().min_by(|&a, &b| share(a).total_cmp(&share(b))).unwrap_or(at + 1);
            self.inertialize(transition.seconds);
            self.remove(faintest);
        }
        let (depth, end) = (self.lives[at].depth + 1, self.tree().end(at));
        self.lives.insert(end, Live { depth, fade: if fades { transition } else { Transition::CUT }, ..track });
    }

    #[inline]
    fn decide_tracks(&mut self, at: usize, start: f32, current: bool) -> usize {
        let (depth, mut next) = (self.lives[at].depth + 1, at + 1);
        let is_track = |lives: &[Live], index: usize| lives.get(index).is_some_and(|live| live.depth == depth);
        while is_track(self.lives, next) {
            let last = !is_track(self.lives, self.tree().end(next));
            next = self.decide(next, if last { start } else { 0.0 }, current && last);
        }
        next
    }

    fn machine(&mut self, at: usize, machine: &Machine, mut start: f32, current: bool) -> usize {
        let program = self.program;
        let state = self.current_track(at).unwrap_or_else(|| {
            self.begin(at, Live::of_node(program, machine.start, 0, start), Transition::CUT);
            at + 1
        });
        let exits = &machine.exits[program.nodes[self.lives[state].node as usize].place as usize];
        if current && let Some(&cause) = exits.iter().find(|&&way| self.is_open(&machine.ways[way as usize], state)) {
            let way = &machine.ways[cause as usize];
            self.begin(at, Live { cause, ..Live::of_node(program, way.to, 0, way.start) }, way.transition);
            self.tick.scratch.used.extend(&way.triggers);
            self.due_in(SHORTEST_STATE);
            start = way.start;
        }
        self.decide_tracks(at, start, current)
    }

    #[inline]
    fn is_open(&mut self, way: &Way, state: usize) -> bool {
        if way.when.as_ref().is_some_and(|when| !when.holds(self.values)) {
            return false;
        }
        let prompted = way.on.is_some() || way.triggers.iter().any(|&trigger| self.values[trigger] != 0.0);
        let least = if prompted || self.lives[state].cause == NONE { 0.0 } else { SHORTEST_STATE };
        let wait = f64::from(way.after).max(least) - self.lives[state].age;
        if wait > 0.0 {
            self.due_in(wait);
            return false;
        }
        let (tree, program) = (self.tree(), self.program);
        let has_open =
            |name, player: &Player| player.head.open_names(player.source.get(program)).any(|open| open == name);
        // A state with no clip has nothing to wait for, once it has been shown.
        let reached =
            |gate| tree.lead_player(state).map_or(self.lives[state].age > 0.0, |it| it.has_reached(program, gate));
        way.gate.is_none_or(reached)
            && way.on.is_none_or(|name| self.tick.scratch.heard.contains(&name))
            && way.during.is_none_or(|name| self.lives.iter().filter_map(Live::player).any(|it| has_open(name, it)))
    }

    fn slot(&mut self, at: usize, name: NameId, current: bool) -> usize {
        let (program, empty) = (self.program, || Live::new(NONE, 0, State::Empty));
        if self.current_track(at).is_none() && name != NameId::NONE {
            self.begin(at, empty(), Transition::CUT);
        }
        let ours = |request: &Request| current && request.slot() == name && !matches!(request, Request::Seek { .. });
        let request = self.requests.iter().position(ours).map(|index| self.requests.remove(index));
        let playing = self.tree().children(at).last().and_then(|track| self.lives[track].player());
        match request {
            Some(Request::Play { source, play }) => {
                let transition = play.transition.unwrap_or(source.get(program).transition);
                let mut player = Player::new(source, program, play.start);
                let head = &mut player.head;
                head.mode =
                    play.looping.map_or(head.mode, |looping| if looping { PlayMode::Loop } else { PlayMode::Hold });
                head.leaves = !play.hold && name != NameId::NONE;
                // With no graph and nothing playing, there is nothing to fade from.
                let alone = name == NameId::NONE && self.tree().cover(at, Moment::Ahead(0.0)) == 0.0;
                let track = Live { speed: play.speed, ..Live::new(NONE, 0, State::Player(player)) };
                self.begin(at, track, if alone { Transition::CUT } else { transition });
            }
            Some(Request::Stop { transition, .. }) => {
                if let Some(player) = playing {
                    self.begin(at, empty(), transition.unwrap_or(player.source.get(program).transition));
                }
            }
            _ => {
                let done = |it: &&Player| {
                    it.head.leaves && it.head.mode == PlayMode::Hold && it.has_reached(program, Gate::Cut)
                };
                if let Some((head, source)) = playing.filter(done).map(|player| (player.head, player.source.clone())) {
                    if !head.ended {
                        head.report_finished(source.get(program), self.tick);
                    }
                    self.begin(at, empty(), source.get(program).transition);
                }
            }
        }
        self.tree().end(at)
    }
}
