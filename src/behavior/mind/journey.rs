//! Getting to one goal: finding a path, planning it anew when need be, and knowing when to give up.

use glam::{Vec3, Vec3Swizzles};

use super::Tick;
use super::format::Movement;
use super::guide::{self, Corner};
use super::lure::Sight;
use super::planner::{Destination, Planner, Problem};
use super::report::MindReason;
use super::room::{Obstacle, Room};
use super::travel::Travel;
use crate::base::asset::AssetType;
use crate::base::handle::Object;
use crate::base::limits::all_in_range;
use crate::base::persist::persist_struct;
use crate::object::intent::Build;
use crate::space::navmesh::{Navmesh, Search};

/// Seconds between plans, at least.
const REPLANNING: f32 = 0.6;
/// Corners and obstacles that one plan looks at.
const MAX_CORNERS: usize = 64;
const MAX_OBSTACLES: usize = 24;
/// In turning radii: how near its end a partial plan is renewed, and how far obstacles count.
const RENEWAL: f32 = 5.0;
const OBSTACLE_RANGE: f32 = 14.0;

/// Working memory.
#[derive(Debug, Default)]
pub(super) struct Workspace {
    search: Search,
    path: Vec<Vec3>,
    corners: Vec<Corner>,
    obstacles: Vec<Obstacle>,
    planner: Planner,
}

/// Where to go, in the level's frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Errand {
    pub point: Vec3,
    /// The target, or null for a mere place.
    pub object: Object,
    /// How near the base must come along the ground, and how far above or below the point it may be.
    pub reach: f32,
    pub rise: f32,
}

pub(super) enum Progress {
    /// It cannot go on just now.
    Waiting,
    Going,
    Arrived,
    Failed(MindReason),
}

#[derive(Debug, Default)]
pub(super) struct Journey {
    /// The host's path in the level's frame, after the last point that was passed. It is empty or has two or more.
    pub path: Vec<Vec3>,
    /// The point that the curve was planned for, if it is for this goal.
    pub planned: Option<Vec3>,
    /// The hash of the navmesh that it was planned on, which a reload changes.
    planned_on: Option<u64>,
    /// The way that is left after the curve.
    pub beyond: f32,
    since_plan: f32,
    stalled: f32,
}

persist_struct!(Journey { path, planned, planned_on, beyond, since_plan, stalled });

impl Journey {
    pub fn is_sound(&self) -> bool {
        let finite = self.path.iter().chain(&self.planned).all(|point| all_in_range(&point.to_array()));
        finite && self.path.len() != 1 && all_in_range(&[self.beyond, self.since_plan, self.stalled])
    }

    /// Starts afresh. The host's path stays.
    pub fn begin(&mut self) {
        (self.planned, self.beyond, self.since_plan, self.stalled) = (None, 0.0, REPLANNING, 0.0);
    }

    /// `allowed` is the share of its last move that the host let it make.
    pub fn pursue(
        &mut self,
        errand: &Errand,
        travel: &mut Travel,
        (movement, body): (&Movement, &Build),
        allowed: f32,
        tick: &mut Tick,
    ) -> Progress {
        self.since_plan = (self.since_plan + tick.dt).min(REPLANNING);
        while let [before, at, after, ..] = self.path[..]
            && Corner::new([before, at, after], body, None).is_passed(travel.place.xz(), body)
        {
            self.path.remove(0);
        }
        if movement.host_paths && self.path.is_empty() {
            return self.stall(MindReason::NoPath, movement, tick.dt);
        }
        let (distance, left) = ((errand.point - travel.place).xz().length(), travel.curve.length() - travel.along);
        let slack = (0.15 * (distance - errand.reach)).max(0.4 * body.width);
        let has_moved = self.planned.is_some_and(|planned| planned.xz().distance(errand.point.xz()) > slack);
        let is_lost = self.planned.is_none() || travel.curve.is_empty();
        if !is_lost && left <= 0.0 && self.beyond == 0.0 && !has_moved {
            return Progress::Arrived;
        }
        let navmesh = travel.navmesh.as_ref().map(|navmesh| navmesh.content_hash());
        let is_stale = navmesh != self.planned_on || (self.beyond > 0.0 && left < RENEWAL * body.turn_radius);
        let mut blocked = !is_lost && is_blocked(errand, travel, (movement, body), tick);
        if self.since_plan >= REPLANNING && (is_lost || has_moved || is_stale || blocked) {
            (self.since_plan, self.planned_on) = (0.0, navmesh);
            match self.plan(errand, travel, body, tick) {
                Ok(beyond) => (self.planned, self.beyond, travel.along) = (Some(errand.point), beyond, 0.0),
                // It may manage from a stand.
                Err(MindReason::NoRoom) if travel.speed > 0.0 => self.planned = None,
                Err(reason) => return Progress::Failed(reason),
            }
            if self.planned.is_some() && travel.curve.is_empty() {
                return Progress::Arrived;
            }
            blocked = is_blocked(errand, travel, (movement, body), tick);
        }
        if blocked || self.planned.is_none() || travel.curve.is_empty() {
            return self.stall(MindReason::Blocked, movement, tick.dt);
        }
        if allowed < 0.2 {
            // It keeps pushing, so that it gets through as soon as the host lets it.
            let failed = matches!(self.stall(MindReason::Blocked, movement, tick.dt), Progress::Failed(_));
            return if failed { Progress::Failed(MindReason::Blocked) } else { Progress::Going };
        }
        self.stalled = (self.stalled - tick.dt).max(0.0);
        Progress::Going
    }

    fn stall(&mut self, reason: MindReason, movement: &Movement, dt: f32) -> Progress {
        self.stalled += dt;
        if self.stalled > movement.patience { Progress::Failed(reason) } else { Progress::Waiting }
    }

    fn plan(&self, errand: &Errand, travel: &mut Travel, body: &Build, tick: &mut Tick) -> Result<f32, MindReason> {
        let Workspace { search, path, corners, obstacles, planner } = &mut tick.scratch.journey;
        obstacles.clear();
        path.clear();
        obstacles.reserve(MAX_OBSTACLES);
        path.reserve(MAX_CORNERS + 3);
        corners.reserve((MAX_CORNERS + 3).saturating_sub(corners.len()));
        for (sight, _) in
            tick.sights.around(tick.object, tick.base.position, OBSTACLE_RANGE * body.turn_radius + tick.sights.widest)
        {
            let Some(new) = in_the_way(sight, travel, body) else { continue };
            let distance = |it: &Obstacle| it.at.distance(travel.place.xz());
            if obstacles.len() < MAX_OBSTACLES {
                obstacles.push(new);
            } else if let Some(farthest) = obstacles.iter_mut().max_by(|a, b| distance(a).total_cmp(&distance(b))) {
                *farthest = if distance(&new) < distance(farthest) { new } else { *farthest };
            }
        }
        let navmesh = travel.navmesh.as_deref();
        let walls = navmesh.filter(|_| self.path.is_empty());
        if let Some(navmesh) = walls {
            find_path(navmesh, travel.place, errand, body, search, path)?;
        } else {
            path.push(travel.place);
            path.extend(self.path.iter().skip(1).take(MAX_CORNERS));
            if path.len() < 2 || path.last().is_some_and(|end| (*end - errand.point).xz().length() > errand.reach) {
                path.push(errand.point);
            }
        }
        guide::lay(path, body, walls, corners);
        let faces = errand.object != Object::NULL;
        // A place that is just off the mesh stands for the nearest that is on it.
        let goal = match path.last().filter(|_| !faces) {
            Some(end) => Destination { at: end.xz(), reach: 0.1 * body.width, faces },
            None => Destination { at: errand.point.xz(), reach: errand.reach, faces },
        };
        let room = Room { navmesh, obstacles, body };
        let moving = travel.speed > 0.3 * body.turn_radius;
        let problem = Problem { start: travel.heading(), height: travel.place.y, moving, corners, goal, room };
        // The host's path may lead where the navmesh does not.
        let unwalled = Problem { room: Room { navmesh: walls, ..room }, ..problem };
        let follows_mesh = |mesh: &Navmesh| path.iter().all(|it| mesh.ground(it.xz(), it.y).is_some());
        let tries_mesh = walls.is_none() && navmesh.is_some_and(follows_mesh);
        let planned = tries_mesh.then(|| planner.plan(&problem, &mut travel.curve)).flatten();
        planned.or_else(|| planner.plan(&unwalled, &mut travel.curve)).ok_or(MindReason::NoRoom)
    }
}

fn find_path(
    navmesh: &Navmesh,
    from: Vec3,
    errand: &Errand,
    body: &Build,
    search: &mut Search,
    path: &mut Vec<Vec3>,
) -> Result<(), MindReason> {
    let baked = navmesh.settings();
    if body.width > 1.01 * baked.width || body.crouching_height > 1.01 * baked.height {
        return Err(MindReason::TooLarge);
    }
    let start = navmesh.nearest(from, baked.width, baked.height, None).ok_or(MindReason::OffMesh)?;
    let end = navmesh.nearest(errand.point, errand.reach, errand.rise, Some(start)).ok_or(MindReason::NoPath)?;
    if search.run(navmesh, start, end, MAX_CORNERS, path) { Ok(()) } else { Err(MindReason::NoPath) }
}

/// Something as an obstacle, unless it flies or is on another storey.
fn in_the_way(sight: &Sight, travel: &Travel, body: &Build) -> Option<Obstacle> {
    let offset = travel.local(sight.focus) - travel.place;
    let slope = 0.5 * offset.xz().length();
    let level = offset.y - sight.below < body.standing_height + slope && offset.y + sight.radius > -slope;
    let at = (travel.place + offset).xz();
    (sight.radius > 0.0 && !sight.flying && level).then_some(Obstacle { at, radius: sight.radius })
}

/// Whether its nose would run into something other than its target before it could stop.
fn is_blocked(errand: &Errand, travel: &Travel, (movement, body): (&Movement, &Build), tick: &Tick) -> bool {
    let braking = 0.5 * travel.speed * travel.speed / (movement.acceleration * tick.base.scale) + 0.3 * body.width;
    let ahead = body.front + braking.min(travel.curve.length() - travel.along);
    let near = tick.sights.around(tick.object, tick.base.position, ahead + body.standing_height + tick.sights.widest);
    let mut obstacles = near.filter(|it| it.0.object != errand.object).filter_map(|it| in_the_way(it.0, travel, body));
    obstacles.any(|obstacle| {
        let mut points = [0.5, 0.75, 1.0].into_iter().filter_map(|share| travel.curve.at(travel.along + share * ahead));
        points.any(|on| on.at.distance(obstacle.at) < obstacle.radius + 0.15 * body.width)
    })
}
