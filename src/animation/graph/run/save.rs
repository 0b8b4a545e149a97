//! Saving and loading an animator. Nodes, parameters, clips and windows are saved by name, so the same code restores a
//! snapshot exactly and carries a running character over to a new version of its graph.

use std::sync::Arc;

use super::host::Request;
use super::player::{Player, Playhead, Source};
use super::tree::{Live, State};
use super::{Animator, Animators, program_of};
use crate::animation::gait::Stepper;
use crate::animation::graph::format::PlayMode;
use crate::animation::graph::play::MAX_SPEED;
use crate::animation::graph::program::{Kind, MAX_TRACKS, NONE, ParameterKind, Program};
use crate::animation::graph::{Move, Play, Transition};
use crate::animation::matching::Cursor;
use crate::base::asset::AssetType;
use crate::base::error::{Result, ensure, error};
use crate::base::limits::all_in_range;
use crate::base::name::NameId;
use crate::base::persist::{Persist, Reader, Writer, persist_enum, persist_struct};
use crate::base::value::Value;
use crate::object::{Posture, Store};

persist_enum!(PlayMode { 0 => Loop, 1 => Hold, 2 => PingPong });
persist_struct!(Playhead {
    time,
    span,
    rate,
    drive,
    voice,
    open,
    mode,
    placed,
    fresh,
    returning,
    ended,
    mirrored,
    leaves
});

impl Persist for Animator {
    fn save(&self, writer: &mut Writer) {
        let program = program_of(&self.graph);
        writer.put(&self.graph);
        writer.put(&self.graph.as_ref().map(|graph| graph.content_hash()));
        writer.put(&(self.calm, (self.armed, self.host_moves)));
        writer.put(&(self.wanted, self.granted));
        writer.put(&self.inertia);
        writer.put(&self.root_lead);
        writer.put(&self.owed);
        writer.put(&self.pilot);
        writer.put(&(program.parameters.len() as u32));
        for (index, parameter) in program.parameters.iter().enumerate() {
            writer.put(&(parameter.id, parameter.decode(self.values[index])));
            writer.put(&self.values[program.parameters.len() + index]);
        }
        writer.put(&(self.requests.len() as u32));
        self.requests.iter().for_each(|request| save_request(request, program, writer));
        writer.put(&(self.lives.len() as u32));
        for live in &self.lives {
            writer.put(&(program.nodes.get(live.node as usize).map(|node| node.id), live.depth));
            writer.put(&[live.weight, live.speed, live.wanted_speed]);
            writer.put(&((live.fade, live.cause), (live.age, live.mirrored)));
            writer.put(&self.tree().left_open(live));
            let database = program.match_rule(live.node).map(|rule| rule.settings.database.content_hash());
            writer.put(&live.cursor().copied().zip(database));
            let space = program.gait_rule(live.node).map(|rule| rule.space.content_hash());
            writer.put(&live.stepper().copied().zip(space));
            writer.put(&live.player().map(|player| player.head));
            live.player().iter().for_each(|player| save_source(&player.source, program, writer));
        }
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        let mut animator = Self { graph: reader.get()?, ..Self::default() };
        let graph = animator.graph.clone();
        let program = program_of(&graph);
        let mut changed = reader.get::<Option<u64>>()? != graph.as_ref().map(|graph| graph.content_hash());
        (animator.calm, (animator.armed, animator.host_moves)) = reader.get()?;
        (animator.wanted, animator.granted) = reader.get()?;
        (animator.inertia, animator.root_lead, animator.owed) = (reader.get()?, reader.get()?, reader.get()?);
        animator.pilot = reader.get()?;
        ensure!(animator.pilot.iter().all(|pilot| pilot.is_sound()), InvalidData, "a goal is not finite");
        animator.values.extend(program.default_values());
        for _ in 0..reader.count()? {
            let ((name, value), target): ((NameId, Value), f32) = reader.get()?;
            ensure!(all_in_range(&[target]), InvalidData, "a parameter is out of range");
            let Ok((index, value)) = animator.check_parameter(name, value) else { continue };
            let parameter = &program.parameters[index];
            let follows = parameter.kind == ParameterKind::Trigger || parameter.seconds > 0.0;
            let value = if parameter.kind == ParameterKind::Float && !follows { target } else { value };
            (animator.values[index], animator.values[program.parameters.len() + index]) =
                (value, if follows { target } else { value });
            animator.armed |= changed;
        }
        for _ in 0..reader.count()? {
            animator
                .requests
                .extend(load_request(program, reader)?.filter(|it| program.slot(it.slot()) == Ok(it.slot())));
        }
        let mut dropped_below = u16::MAX;
        for _ in 0..reader.count()? {
            let saved = Saved::load(program, reader)?;
            let (depth, mut open) = (saved.depth, saved.open.clone());
            let live = (depth <= dropped_below)
                .then(|| saved.revive(program, &animator.lives, &mut open, &mut changed))
                .flatten();
            if depth <= dropped_below {
                dropped_below = if live.is_some() { u16::MAX } else { depth };
            }
            changed |= live.is_none();
            animator.lives.extend(live);
            animator.owed.append(&mut open);
        }
        let motions = [animator.wanted, animator.granted.unwrap_or_default()];
        let sound = motions.iter().all(|it| it.0.is_finite() && it.1.is_finite())
            && animator.root_lead.offset.extend(animator.root_lead.yaw).length_squared().is_finite();
        ensure!(sound && !animator.calm.is_nan(), InvalidData, "a graph's root motion or clock is not finite");
        if changed {
            animator.calm = 0.0;
        }
        Ok(animator)
    }
}

/// A live node as it was saved.
struct Saved {
    id: Option<u64>,
    depth: u16,
    numbers: [f32; 3],
    fade: (Transition, u32),
    age: (f64, bool),
    open: Vec<(NameId, bool)>,
    /// A matching node's place, and the content hash of its database.
    cursor: Option<(Cursor, u64)>,
    /// A gait node's walk, and the content hash of its space.
    stepper: Option<(Stepper, u64)>,
    /// Its playhead, its clip if that still exists, and whether that has been replaced.
    player: Option<(Playhead, Option<Source>, bool)>,
}

impl Saved {
    fn load(program: &Program, reader: &mut Reader) -> Result<Self> {
        let ((id, depth), numbers, (fade, age), open) = (reader.get()?, reader.get()?, reader.get()?, reader.get()?);
        let ((cursor, stepper), head): (_, Option<Playhead>) = reader.get()?;
        let player = head.map(|head| load_source(program, reader).map(|(source, replaced)| (head, source, replaced)));
        let saved = Self { id, depth, numbers, fade, age, open, cursor, stepper, player: player.transpose()? };
        let head_is_sound = head.is_none_or(|head| {
            head.time.is_finite()
                && head.rate.abs() <= MAX_SPEED.into()
                && [head.drive, head.voice].iter().all(|it| (0.0..=2.0).contains(it))
        });
        let sound = head_is_sound
            && stepper.is_none_or(|it| it.0.is_sound())
            && all_in_range(&numbers)
            && numbers[0] > 0.0
            && age.0 >= 0.0;
        ensure!(sound, InvalidData, "a graph's weights or times are out of range");
        fade.0.check().map(|()| saved)
    }

    /// The node, if it still has a place after `lives`. What it still holds open is taken out of `open`.
    fn revive(
        self,
        program: &Program,
        lives: &[Live],
        open: &mut Vec<(NameId, bool)>,
        changed: &mut bool,
    ) -> Option<Live> {
        let parent = lives.iter().rposition(|live| live.depth < self.depth);
        if parent.map_or(!lives.is_empty() || self.depth != 0, |parent| lives[parent].depth + 1 != self.depth) {
            return None;
        }
        let parent_node = parent.map_or(NONE, |parent| lives[parent].node);
        let parent_kind = program.nodes.get(parent_node as usize).map(|node| &node.kind);
        let mut siblings = lives[parent.unwrap_or(0)..].iter().filter(|live| live.depth == self.depth);
        let mut live = match self.id {
            Some(id) => {
                let node = program.find_node(id).filter(|&node| program.nodes[node as usize].parent == parent_node)?;
                Live::of_node(program, node, self.depth, 0.0)
            }
            None if parent.is_none() => program.nodes.is_empty().then(|| Animator::fresh_root(program))?,
            None if matches!(parent_kind, Some(Kind::Slot(_))) || (self.depth == 1 && parent_node == NONE) => {
                let player =
                    self.player.as_ref().map(|it| it.1.clone().map(|source| Player::new(source, program, 0.0)));
                Live::new(NONE, self.depth, player.flatten().map_or(State::Empty, State::Player))
            }
            None => return None,
        };
        let has_room = match parent.map(|parent| &lives[parent].state) {
            Some(State::Fader) => siblings.count() < MAX_TRACKS,
            _ => siblings.all(|earlier| earlier.node < live.node),
        };
        if !has_room {
            return None;
        }
        [live.weight, live.speed, live.wanted_speed] = self.numbers;
        ((live.fade, live.cause), (live.age, live.mirrored)) = (self.fade, self.age);
        if let (Some(rule), Some((cursor, hash))) = (program.match_rule(live.node), self.cursor) {
            // In another database it finds its place again, as on entering.
            let fits = hash == rule.settings.database.content_hash() && cursor.fits(&rule.settings.database);
            live.state = State::Matcher(if fits { cursor } else { Cursor::NEW });
        }
        if let (Some(rule), Some((mut stepper, hash))) = (program.gait_rule(live.node), self.stepper) {
            // In another space it keeps its phase, and finds its walker again.
            stepper.styled &= hash == rule.space.content_hash();
            live.state = State::Stepper(stepper);
        }
        let mut claim =
            |wanted: (NameId, bool)| open.iter().position(|&it| it == wanted).map(|at| open.remove(at)).is_some();
        live.entered = live.node != NONE && claim((program.nodes[live.node as usize].state, false));
        if let (State::Player(player), Some((saved, _, replaced))) = (&mut live.state, self.player) {
            let (played, head) = (player.source.get(program), &mut player.head);
            let (stops, windows, own_mode) = (&played.timeline.stops, &played.timeline.windows, head.mode);
            let span = stops.get(saved.span as usize..saved.span as usize + 2);
            let fits = span.is_some_and(|span| (span[0].time..=span[1].time).contains(&saved.time));
            *changed |= replaced || (saved.placed && !fits);
            *head =
                Playhead { open: 0, mode: if live.node == NONE || !*changed { saved.mode } else { own_mode }, ..saved };
            if !saved.placed {
                head.span = 0;
            } else if *changed || played.timeline.length() < crate::animation::graph::moves::SHORTEST_LOOP {
                head.jump(played, saved.time, saved.rate < 0.0);
                head.ended =
                    saved.ended && head.time == saved.time && head.horizon(played) == 0.0 || saved.ended && !*changed;
                head.returning &= head.mode == PlayMode::PingPong;
            }
            for (index, window) in windows.iter().enumerate() {
                if (*changed || saved.open >> index & 1 == 1)
                    && head.windows(played) >> index & 1 == 1
                    && claim((window.name, true))
                {
                    head.open |= 1 << index;
                }
            }
        }
        Some(live)
    }
}

fn save_source(source: &Source, program: &Program, writer: &mut Writer) {
    match source {
        Source::Graph(index) => writer.put(&(0_u8, (program.moves[*index as usize].0, *index))),
        Source::Own(played) if played.recipe.is_some() => writer.put(&(1_u8, (played.content_hash(), played.clone()))),
        Source::Own(played) => writer.put(&(2_u8, (played.clip.content_hash(), played.clip.clone()))),
    }
}

/// The source if it still exists, and whether it has been replaced.
fn load_source(program: &Program, reader: &mut Reader) -> Result<(Option<Source>, bool)> {
    match reader.get::<u8>()? {
        0 => {
            let (name, index): (NameId, u32) = reader.get()?;
            let same = program.moves.get(index as usize).is_some_and(|entry| entry.0 == name).then_some(index);
            Ok((same.or_else(|| program.find_move(name)).map(Source::Graph), false))
        }
        1 => reader
            .get()
            .map(|(hash, played): (u64, Arc<Move>)| (Some(Source::Own(played.clone())), hash != played.content_hash())),
        2 => {
            let (hash, clip): (u64, _) = reader.get()?;
            Ok((Some(Source::Own(Arc::new(Move::of_clip(&clip)?))), hash != clip.content_hash()))
        }
        other => Err(error!(InvalidData, "{other} is no kind of clip")),
    }
}

fn save_request(request: &Request, program: &Program, writer: &mut Writer) {
    match request {
        Request::Play { source, play } => {
            writer.put(&(0_u8, *play));
            save_source(source, program, writer);
        }
        Request::Stop { slot, transition } => writer.put(&(1_u8, (*slot, *transition))),
        Request::Seek { slot, time, sweep } => writer.put(&(2_u8, (*slot, (*time, *sweep)))),
    }
}

fn load_request(program: &Program, reader: &mut Reader) -> Result<Option<Request>> {
    match reader.get::<u8>()? {
        0 => {
            let play: Play = reader.get()?;
            play.check()?;
            Ok(load_source(program, reader)?.0.map(|source| Request::Play { source, play }))
        }
        1 => {
            let (slot, transition): (NameId, Option<Transition>) = reader.get()?;
            transition.iter().try_for_each(Transition::check).map(|()| Some(Request::Stop { slot, transition }))
        }
        2 => reader
            .get()
            .map(|(slot, (time, sweep)): (_, (f32, _))| (time >= 0.0).then_some(Request::Seek { slot, time, sweep })),
        other => Err(error!(InvalidData, "{other} is no request")),
    }
}

impl Store for Animators {
    fn relink(&mut self, posture: &Posture) -> Result<()> {
        let Some(animator) = self else { return Ok(()) };
        if let Some(graph) = &animator.graph {
            posture.skeleton.check_layout(&graph.skeleton, format_args!("graph \"{}\"", graph.name))?;
        }
        let requested = animator
            .requests
            .iter()
            .filter_map(|it| if let Request::Play { source, .. } = it { Some(source) } else { None });
        let mut sources = animator.lives.iter().filter_map(Live::player).map(|player| &player.source).chain(requested);
        sources.try_for_each(|source| source.check(program_of(&animator.graph), &posture.skeleton))?;
        animator.reserve(posture);
        animator.inertia.fit(&posture.pose)
    }
}
