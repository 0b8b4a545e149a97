//! Finds contacts for a world that lives for one step, and carries their forces over from the last.

use glam::Vec3;
use parking_lot::Mutex;
use rapier3d::geometry::{ContactData, ContactManifold, ContactManifoldData, SharedShape};
use rapier3d::math::Pose;
use rapier3d::parry::query::details::{ContactManifoldsWorkspace, NormalConstraints};
use rapier3d::parry::query::{
    ClosestPoints, Contact, DefaultQueryDispatcher, NonlinearRigidMotion, PersistentQueryDispatcher, QueryDispatcher,
    ShapeCastHit, ShapeCastOptions, ShapeDistance, ShapeIntersection, TrackedContact, Unsupported,
};
use rapier3d::parry::shape::Shape;
use rapier3d::pipeline::PhysicsWorld;

use crate::ragdoll::Doll;
use crate::ragdoll::body::{Body, Motion};
use crate::ragdoll::doll::Touch;

/// A ragdoll's body in the step's world.
#[derive(Clone, Copy)]
pub(super) struct Member {
    /// Tells its shape from the others. It orders nothing.
    address: usize,
    pub owner: usize,
    pub body: usize,
    ignores: u64,
    reach: f32,
    /// What it covers in the step, by moving and by all else.
    travel: Vec3,
    sweep: f32,
}

impl Member {
    pub fn new(shape: &SharedShape, owner: usize, index: usize, body: &Body, motion: &Motion, seconds: f32) -> Self {
        let reach = body.reach();
        Self {
            address: address(&**shape),
            owner,
            body: index,
            ignores: body.ignores,
            reach,
            travel: (motion.velocity * seconds).clamp_length_max(10.0 * reach),
            sweep: super::margin(body, motion.spin.length() * reach, seconds),
        }
    }

    pub fn margin(&self) -> f32 {
        self.sweep + self.travel.length()
    }
}

fn address(shape: &dyn Shape) -> usize {
    std::ptr::from_ref(shape).addr()
}

/// The point on one side of a contact, and the normal there.
fn side(manifold: &ContactManifold, point: &TrackedContact<ContactData>, first: bool) -> (Vec3, Vec3) {
    if first { (point.local_p1, manifold.local_n1) } else { (point.local_p2, manifold.local_n2) }
}

/// Of two members, either of which may be the level, the one that remembers their contact, and whether it is first.
fn keeper(pair: [Option<usize>; 2]) -> Option<(usize, bool)> {
    pair.into_iter().flatten().min().map(|keeper| (keeper, pair[0] == Some(keeper)))
}

pub(super) struct Matchmaker {
    members: Vec<Member>,
    /// Each member's address and place, sorted.
    places: Vec<(usize, usize)>,
    /// The last step's contacts that no new one has taken over, each with its member.
    memory: Mutex<Vec<(usize, Touch)>>,
    substep: f32,
}

impl Matchmaker {
    pub fn new(members: Vec<Member>, memory: Vec<(usize, Touch)>, substep: f32) -> Self {
        let mut places: Vec<_> = members.iter().map(|member| member.address).zip(0..).collect();
        places.sort_unstable();
        Self { members, places, memory: Mutex::new(memory), substep }
    }

    fn warm(&self, manifolds: &mut [ContactManifold], keeper: usize, first: bool) {
        let (mut memory, near) = (self.memory.lock(), 0.25 * self.members[keeper].reach);
        for manifold in manifolds {
            for index in 0..manifold.points.len() {
                let (point, normal) = side(manifold, &manifold.points[index], first);
                let is_it = |(member, touch): &(usize, Touch)| {
                    *member == keeper && touch.point.distance(point) < near && touch.normal.dot(normal) > 0.9
                };
                let close = manifold.points[index].dist < 0.1 * near;
                if close && let Some(found) = memory.iter().position(is_it) {
                    let (touch, data) = (memory.swap_remove(found).1, &mut manifold.points[index].data);
                    data.warmstart_impulse = touch.pressure * self.substep;
                    data.warmstart_twist_impulse = touch.twist * self.substep;
                    data.warmstart_tangent_world = touch.friction * if first { self.substep } else { -self.substep };
                }
            }
        }
    }
}

/// Drops contacts with edges that lie flat in a surface which the body meets anyway. They would trip a sliding foot.
fn drop_inner_edges(manifolds: &mut [ContactManifold], level_first: bool) {
    let depth = |manifold: &ContactManifold| manifold.points.iter().map(|it| it.dist).fold(f32::MAX, f32::min);
    for edge in 0..manifolds.len() {
        let hides = |face: &ContactManifold| {
            let Some((on_face, normal)) = face.points.first().map(|it| side(face, it, level_first)) else {
                return false;
            };
            let edge = &manifolds[edge];
            let in_face = |it| {
                let (point, own) = side(edge, it, level_first);
                own.dot(normal) < 0.999 && (point - on_face).dot(normal).abs() < 1e-3
            };
            edge.points.iter().all(in_face) && depth(face) <= depth(edge) + 1e-4
        };
        if manifolds.iter().any(hides) {
            manifolds[edge].points.clear();
        }
    }
}

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for Matchmaker {
    fn contact_manifolds(
        &self,
        between: &Pose,
        first: &dyn Shape,
        second: &dyn Shape,
        _prediction: f32,
        manifolds: &mut Vec<ContactManifold>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        let find = |shape| self.places.binary_search_by_key(&address(shape), |it| it.0).ok();
        let pair = [first, second].map(|shape| find(shape).map(|found| self.places[found].1));
        let Some((keeper, keeper_first)) = keeper(pair) else { return Ok(()) };
        let margin = match pair.map(|member| member.map(|it| &self.members[it])) {
            [Some(a), Some(b)] if a.owner == b.owner && a.ignores >> b.body & 1 == 1 => return Ok(()),
            [Some(a), Some(b)] => a.sweep.max(b.sweep) + a.travel.distance(b.travel),
            _ => self.members[keeper].margin(),
        };
        DefaultQueryDispatcher.contact_manifolds(between, first, second, margin, manifolds, workspace)?;
        if manifolds.len() > 1 {
            drop_inner_edges(manifolds, !keeper_first);
        }
        self.warm(manifolds, keeper, keeper_first);
        Ok(())
    }

    fn contact_manifold_convex_convex(
        &self,
        _: &Pose,
        _: &dyn Shape,
        _: &dyn Shape,
        _: Option<&dyn NormalConstraints>,
        _: Option<&dyn NormalConstraints>,
        _: f32,
        _: &mut ContactManifold,
    ) -> Result<(), Unsupported> {
        Err(Unsupported)
    }
}

/// A step with no sensors and no continuous detection asks none of these.
macro_rules! never_asked {
    ($($name:ident($($argument:ty),*) -> $result:ty;)*) => {
        $(fn $name(&self, $(_: $argument),*) -> Result<$result, Unsupported> {
            Err(Unsupported)
        })*
    };
}

impl QueryDispatcher for Matchmaker {
    never_asked! {
        intersection_test(&Pose, &dyn Shape, &dyn Shape) -> ShapeIntersection;
        distance(&Pose, &dyn Shape, &dyn Shape) -> ShapeDistance;
        contact(&Pose, &dyn Shape, &dyn Shape, f32) -> Option<Contact>;
        closest_points(&Pose, &dyn Shape, &dyn Shape, f32) -> ClosestPoints;
        cast_shapes(&Pose, Vec3, &dyn Shape, &dyn Shape, ShapeCastOptions) -> Option<ShapeCastHit>;
        cast_shapes_nonlinear(&NonlinearRigidMotion, &dyn Shape, &NonlinearRigidMotion, &dyn Shape, f32, f32, bool) -> Option<ShapeCastHit>;
    }
}

/// Keeps the contacts that pressed, and marks the bodies that touch something foreign.
pub(super) fn remember(world: &PhysicsWorld, members: &[Member], dolls: &mut [&mut Doll], substep: f32) {
    for contacts in world.narrow_phase.contact_pairs() {
        let pair =
            [contacts.collider1, contacts.collider2].map(|it| (world.colliders[it].user_data as usize).checked_sub(1));
        let Some((keeper, first)) = keeper(pair) else { continue };
        let (Member { owner, body, .. }, mut pressed) = (members[keeper], false);
        for manifold in contacts.manifolds() {
            for contact in &manifold.points {
                let ((point, normal), data) = (side(manifold, contact, first), &contact.data);
                pressed |= data.impulse > 0.0;
                if data.impulse > 0.0 {
                    dolls[owner].contacts.push(Touch {
                        body: body as u8,
                        point,
                        normal,
                        pressure: data.warmstart_impulse / substep,
                        twist: data.warmstart_twist_impulse / substep,
                        friction: data.warmstart_tangent_world / if first { substep } else { -substep },
                    });
                }
            }
        }
        if pressed && pair.iter().any(|member| member.is_none_or(|it| members[it].owner != owner)) {
            pair.into_iter().flatten().for_each(|it| dolls[members[it].owner].links[members[it].body].touching = true);
        }
    }
}
