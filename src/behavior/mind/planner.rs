//! Turns a path's corners into curves that a long body can walk.
//!
//! It is an A* search over short arcs and lines, which the corners lead. An arc of the body's own turning radius costs
//! little more than its length, a tighter one much more, and so does any stretch on which the nose or the rump is
//! cramped. So a corner that is too sharp is swung wide where there is room, and the body turns on the spot only
//! where nothing else fits.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::{FRAC_PI_8, TAU};

use glam::Vec2;

use super::curve::{Curve, Heading};
use super::guide::Corner;
use super::room::{CHECK_SPACING, Room};
use crate::space::trajectory::wrapped;

/// The most that one step turns.
const STEP_TURN: f32 = FRAC_PI_8;
/// Each radius as a share of the body's, and what a radian of it costs in the body's radii.
const TURNS: [(f32, f32); 3] = [(1.0, 0.1), (0.45, 2.2), (0.08, 4.5)];
/// What it costs, in the body's radii, to slow down for a tighter turn.
const SLOWING: f32 = 0.6;
/// A plan ends once it has gained so many steps, and the next takes over on the way.
const HORIZON: f32 = 28.0;
/// For each attempt: how much the way that is left counts, and how much cramp does.
const ATTEMPTS: [(f32, f32); 3] = [(1.25, 1.0), (2.5, 1.0), (8.0, 0.3)];
/// Steps that one attempt may try.
const BUDGET: usize = 1500;
const BRANCHES: usize = 9;
/// The size of the table of visited places.
const SLOTS: usize = 4096;
/// The cosine of the widest angle at which it faces its target.
const FACING: f32 = 0.92;

/// Where a plan ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct Destination {
    pub at: Vec2,
    /// How near the base must come.
    pub reach: f32,
    pub faces: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub start: Heading,
    pub height: f32,
    /// Whether it is too fast to begin with a tight turn.
    pub moving: bool,
    pub corners: &'a [Corner],
    pub goal: Destination,
    pub room: Room<'a>,
}

/// An arc and then a line.
#[derive(Clone, Copy, Debug, Default)]
struct Step {
    radius: f32,
    turn: f32,
    straight: f32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    end: Heading,
    height: f32,
    step: Step,
    parent: usize,
    depth: usize,
    /// The first corner that it has not passed.
    corner: usize,
    cost: f32,
    estimate: f32,
    /// Whether the step has been tried against the room. Most never are.
    checked: bool,
}

/// Working memory.
#[derive(Debug, Default)]
pub(super) struct Planner {
    nodes: Vec<Node>,
    open: BinaryHeap<Reverse<(u32, u32)>>,
    visited: Vec<u64>,
}

impl Planner {
    /// Replaces `curve`, if there is a way, and returns how far its end is from the goal.
    pub fn plan(&mut self, problem: &Problem, curve: &mut Curve) -> Option<f32> {
        let last = ATTEMPTS.into_iter().find_map(|attempt| self.search(problem, attempt))?;
        let (mut steps, depth) = ([0; Curve::MOST / 2], self.nodes[last].depth);
        (0..depth).rfold(last, |node, step| {
            steps[step] = node;
            self.nodes[node].parent
        });
        curve.clear();
        for node in steps[..depth].iter().map(|&node| &self.nodes[node]) {
            let (from, Step { radius, turn, straight }) = (self.nodes[node.parent].end, node.step);
            let between = from.turned(radius, turn);
            curve.push(from, between, radius * turn.abs(), node.height);
            curve.push(between, node.end, straight, node.height);
        }
        let end = &self.nodes[last];
        Some(if problem.has_arrived(end) { 0.0 } else { (problem.left(end) - problem.goal.reach).max(1e-3) })
    }

    fn search(&mut self, problem: &Problem, (greed, care): (f32, f32)) -> Option<usize> {
        self.nodes.clear();
        self.open.clear();
        self.visited.clear();
        self.visited.resize(SLOTS, 0);
        self.nodes.reserve(BUDGET * BRANCHES);
        self.open.reserve(BUDGET * BRANCHES);
        let first = problem.settled(Node { end: problem.start, height: problem.height, ..Node::default() });
        let (far_enough, mut tried) = (problem.left(&first) - HORIZON * problem.stride(), 0);
        self.nodes.push(Node { checked: true, ..first });
        self.open.push(Reverse((0, 0)));
        let entry = |node: &Node, index| Reverse(((node.cost + greed * node.estimate).to_bits(), index as u32));
        while let Some(Reverse((_, index))) = self.open.pop().filter(|_| tried < BUDGET) {
            let (index, mut node) = (index as usize, self.nodes[index as usize]);
            let arrived = problem.has_arrived(&node);
            let (slot, key) = self.slot(problem, &node);
            if !arrived && self.visited[slot] == key {
                continue;
            }
            if !node.checked {
                tried += 1;
                let Some((height, cramp)) = problem.try_step(&self.nodes[node.parent], node.step) else { continue };
                node = Node { height, cost: node.cost + care * cramp, checked: true, ..node };
                self.nodes[index] = node;
                if cramp > 0.0 {
                    self.open.push(entry(&node, index));
                    continue;
                }
            }
            // A plan does not end just short of the goal, where the next would have no room to line up.
            let left = problem.left(&node);
            let breaks_off = left <= far_enough && left > problem.goal.reach + 0.3 * HORIZON * problem.stride();
            if arrived || breaks_off || node.depth == Curve::MOST / 2 {
                return Some(index);
            }
            self.visited[slot] = key;
            problem.branch(&node, |step, cost| {
                let end = node.end.turned(step.radius, step.turn).advanced(step.straight);
                let (cost, depth) = (node.cost + cost, node.depth + 1);
                let next = problem.settled(Node { end, step, parent: index, depth, cost, checked: false, ..node });
                self.open.push(entry(&next, self.nodes.len()));
                self.nodes.push(next);
            });
        }
        None
    }

    /// Where a node's cell is, or would go, in the table of visited places.
    fn slot(&self, problem: &Problem, node: &Node) -> (usize, u64) {
        let cell = ((node.end.at - problem.start.at) * (2.5 / problem.stride())).round().as_ivec2();
        let facing = libm::roundf(wrapped(node.end.angle - problem.start.angle) * (1.5 / STEP_TURN)) as i32;
        let key = [cell.x, cell.y, facing].iter().fold(1, |key, &part| key << 16 | u64::from(part as u16));
        let mut slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize % SLOTS;
        while ![0, key].contains(&self.visited[slot]) {
            slot = (slot + 1) % SLOTS;
        }
        (slot, key)
    }
}

impl Problem<'_> {
    fn stride(&self) -> f32 {
        self.room.body.turn_radius * STEP_TURN
    }

    /// The length of the path from a node to the goal.
    fn left(&self, node: &Node) -> f32 {
        let (corner, end) = (&self.corners[node.corner], self.corners[self.corners.len() - 1].at);
        if self.is_within_reach(node) && node.corner + 1 == self.corners.len() {
            return node.end.at.distance(self.goal.at);
        }
        node.end.at.distance(corner.at) + corner.rest + end.distance(self.goal.at)
    }

    fn is_within_reach(&self, node: &Node) -> bool {
        node.end.at.distance(self.goal.at) <= self.goal.reach + 0.02 * self.room.body.width
    }

    /// Whether it is near, and not on the other side of a wall.
    fn is_there(&self, node: &Node) -> bool {
        self.is_within_reach(node)
            && (node.corner + 1 == self.corners.len() || self.left(node) <= 1.2 * self.goal.reach)
    }

    fn has_arrived(&self, node: &Node) -> bool {
        let way = self.goal.at - node.end.at;
        self.is_there(node) && (!self.goal.faces || way.dot(node.end.direction()) >= FACING * way.length())
    }

    fn aim(&self, node: &Node) -> Vec2 {
        if self.is_there(node) { self.goal.at } else { self.corners[node.corner].at }
    }

    /// The node with the corners that it has passed, and a guess at what the rest costs.
    fn settled(&self, mut node: Node) -> Node {
        let ahead = &self.corners[node.corner..self.corners.len() - 1];
        node.corner += ahead.iter().take_while(|corner| corner.is_passed(node.end.at, self.room.body)).count();
        let (way, radius) = (self.aim(&node) - node.end.at, self.room.body.turn_radius);
        let off = wrapped(libm::atan2f(way.y, way.x) - node.end.angle).abs();
        let turning = (off - libm::sinf(off)).max(0.0) * radius.min(way.length());
        Node { estimate: (self.left(&node) - self.goal.reach).max(0.0) + turning, ..node }
    }

    /// Gives each step that may follow a node, with its cost in the open.
    fn branch(&self, node: &Node, mut visit: impl FnMut(Step, f32)) {
        let (aim, own, stride) = (self.aim(node), self.room.body.turn_radius, self.stride());
        let mut finish = |radius: f32, turn: f32, price: f32, goes_on: bool| {
            let arc = radius * turn.abs();
            let straight = if goes_on { self.short_of_goal(node.end.turned(radius, turn), stride - arc) } else { 0.0 };
            let is_slow = node.step.radius < own && node.step.straight == 0.0;
            let slowing = if radius < own && !is_slow { SLOWING } else { 0.0 };
            visit(Step { radius, turn, straight }, arc + straight + (price * turn.abs() + slowing) * own);
        };
        finish(own, 0.0, 0.0, true);
        let kinds = if self.moving && node.depth == 0 { 1 } else { TURNS.len() };
        for (kind, &(share, price)) in TURNS[..kinds].iter().enumerate() {
            for side in [-1.0, 1.0] {
                let exact = turn_to_face(node.end, side * share * own, aim).filter(|&turn| turn < STEP_TURN);
                exact.into_iter().for_each(|turn| finish(share * own, side * turn, price, true));
                if exact.is_none() || kind == 0 {
                    finish(share * own, side * STEP_TURN, price, false);
                }
            }
        }
    }

    /// How much of a line can be walked before it comes within reach of the goal.
    fn short_of_goal(&self, from: Heading, length: f32) -> f32 {
        let (way, direction) = (self.goal.at - from.at, from.direction());
        let (along, aside) = (way.dot(direction), way.perp_dot(direction));
        let inside = self.goal.reach * self.goal.reach - aside * aside;
        let entry = along - inside.max(0.0).sqrt();
        let passes_through = entry < 0.0 && !self.goal.faces;
        if inside > 0.0 && along > 0.0 && !passes_through { entry.max(0.0).min(length) } else { length }
    }

    /// The height at the end of a step and how cramped it is, or `None` if it leaves the mesh.
    fn try_step(&self, from: &Node, Step { radius, turn, straight }: Step) -> Option<(f32, f32)> {
        let (body, arc, mut height, mut cramp) = (self.room.body, radius * turn.abs(), from.height, 0.0);
        let (length, between) = (arc + straight, from.end.turned(radius, turn));
        let checks = (length / (CHECK_SPACING * body.width)).ceil().clamp(1.0, 16.0);
        // One that has been pushed off the mesh may walk back onto it.
        let mut astray = from.depth < 8 && self.room.ground(from.end.at, height).is_none();
        for check in 1..=checks as u32 {
            let along = length * check as f32 / checks;
            let (heading, bend) = match along <= arc && arc > 0.0 {
                true => (from.end.turned(radius, turn * along / arc), turn.signum() / radius),
                false => (between.advanced(along - arc), 0.0),
            };
            match self.room.ground(heading.at, height) {
                Some(ground) => (height, astray) = (ground, false),
                None if astray => cramp += 20.0,
                None => return None,
            }
            cramp += self.room.cramp(heading, bend, height);
        }
        Some((height, cramp * (length + 0.5 * turn.abs() * body.front) / checks))
    }
}

/// The angle after which an arc faces a point, unless that is inside it. The radius has the sign of the turn.
fn turn_to_face(from: Heading, radius: f32, point: Vec2) -> Option<f32> {
    let way = point - (from.at + from.direction().perp() * radius);
    let tangent = way.length_squared() - radius * radius;
    let direction = (tangent > 0.0).then(|| way * tangent.sqrt() + way.perp() * radius)?;
    let turn = wrapped(libm::atan2f(direction.y, direction.x) - from.angle) * radius.signum();
    Some(if turn < 0.0 { turn + TAU } else { turn })
}
