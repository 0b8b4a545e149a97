//! Scene queries
//!
//! Phases ask about your scene, and you answer with your own physics. The built-in scene answers what you leave open.

use sinew::glam::Vec3;
use sinew::{QueryKind, QueryPurpose, SceneAnswer, SceneHit, SceneQuery, ShapeSource, Solid, SolidShape};

use crate::support::*;

/// The first surface along a line.
pub const SINEW_QUERY_RAY: u32 = 0;
/// The first surface that a moving sphere or capsule meets.
pub const SINEW_QUERY_SWEEP: u32 = 1;
/// What a sphere or capsule is deepest in.
pub const SINEW_QUERY_OVERLAP: u32 = 2;

/// It is your own.
pub const SINEW_QUERY_PURPOSE_HOST: u32 = 0;
/// The ground under a placed foot.
pub const SINEW_QUERY_PURPOSE_FEET: u32 = 1;
/// The ground under a flock's agent.
pub const SINEW_QUERY_PURPOSE_FLOCK_GROUND: u32 = 2;
/// A wall ahead of a flock's agent.
pub const SINEW_QUERY_PURPOSE_FLOCK_WALL: u32 = 3;
/// The ground on which a mind walks.
pub const SINEW_QUERY_PURPOSE_MIND_GROUND: u32 = 4;
/// The space that a mind's action needs.
pub const SINEW_QUERY_PURPOSE_MIND_SPACE: u32 = 5;
/// Footholds, and the ground under a creature's body and tail.
pub const SINEW_QUERY_PURPOSE_CREATURE_BODY: u32 = 6;
/// Ceilings, and walls near a creature's head.
pub const SINEW_QUERY_PURPOSE_CREATURE_HEAD: u32 = 7;

/// A filled box around the origin.
pub const SINEW_SHAPE_BOX: u32 = 0;
/// Triangles, which are met from both sides.
pub const SINEW_SHAPE_TRIANGLES: u32 = 1;
/// A grid of heights, whose middle is over the origin.
pub const SINEW_SHAPE_HEIGHT_FIELD: u32 = 2;

// The constants are the library's own numbers.
const _: () = {
    assert!(SINEW_QUERY_OVERLAP == QueryKind::Overlap as u32);
    assert!(SINEW_QUERY_PURPOSE_HOST == QueryPurpose::Host as u32);
    assert!(SINEW_QUERY_PURPOSE_FEET == QueryPurpose::Feet as u32);
    assert!(SINEW_QUERY_PURPOSE_FLOCK_GROUND == QueryPurpose::FlockGround as u32);
    assert!(SINEW_QUERY_PURPOSE_FLOCK_WALL == QueryPurpose::FlockWall as u32);
    assert!(SINEW_QUERY_PURPOSE_MIND_GROUND == QueryPurpose::MindGround as u32);
    assert!(SINEW_QUERY_PURPOSE_MIND_SPACE == QueryPurpose::MindSpace as u32);
    assert!(SINEW_QUERY_PURPOSE_CREATURE_BODY == QueryPurpose::CreatureBody as u32);
    assert!(SINEW_QUERY_PURPOSE_CREATURE_HEAD == QueryPurpose::CreatureHead as u32);
};

/// A ray, sweep or overlap in the world.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewSceneQuery {
    /// Who asks.
    pub object: SinewObject,
    /// The index of the frame that asked.
    pub frame: u64,
    /// Tells it from the object's other queries of that frame. It means nothing else to you.
    pub tag: u32,
    /// A SINEW_QUERY_* kind.
    pub kind: u32,
    /// Where the ray or the shape's centre starts.
    pub origin: SinewPosition,
    /// A unit vector, or zero for an overlap.
    pub direction: SinewVec3,
    /// How far to look.
    pub distance: f32,
    /// From a capsule's centre to the centre of one cap, or zero for a sphere or a ray.
    pub half_axis: SinewVec3,
    /// The shape's radius, or 0 for a ray.
    pub radius: f32,
    /// Your id of a body that does not count, or 0.
    pub ignore: u64,
    /// Only what is on one of these layers counts.
    pub layers: u32,
    /// A SINEW_QUERY_PURPOSE_*, by which you may choose what it can hit. `sinew_world_cast` ignores it.
    pub purpose: u32,
    /// Must be 0.
    pub reserved: [u32; 2],
}

/// The reply to one query. With `hit` at 0, the fields after it are not read.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewSceneAnswer {
    /// As in the query.
    pub object: SinewObject,
    /// As in the query.
    pub frame: u64,
    /// As in the query.
    pub tag: u32,
    /// 1 for a hit. 0 says that nothing is there, which is not the same as giving no answer.
    pub hit: u32,
    /// The point on the surface.
    pub position: SinewPosition,
    /// The surface's normal, on the query's side.
    pub normal: SinewVec3,
    /// How far the ray or the shape went, or how deep an overlap is.
    pub distance: f32,
    /// Your id of the body. With 0 it is taken to stand still, and `transform` is not read.
    pub id: u64,
    /// Where that body is. What stands on it follows the changes.
    pub transform: SinewWorldTransform,
}

/// A shape for the built-in scene.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewShapeDesc {
    /// Set by `sinew_shape_desc_init`.
    pub struct_size: u32,
    /// The SINEW_AXES_* of the numbers. The default is SINEW_AXES_GLTF.
    pub axes: u32,
    /// The name by which it is found.
    pub name: *const c_char,
    /// A SINEW_SHAPE_* kind. Only that kind's fields are read.
    pub kind: u32,
    /// Box: half its extent along each axis.
    pub half_size: SinewVec3,
    /// Triangles, SinewVec3: the corners.
    pub positions: SinewArray,
    /// Triangles, uint32_t: three to a triangle.
    pub indices: SinewArray,
    /// Height field, float: row after row. A row runs along X, and rows follow each other along the other level axis.
    pub heights: SinewArray,
    /// Height field: heights in a row.
    pub columns: u32,
    /// Height field: the distance between neighbours in a row.
    pub column_spacing: f32,
    /// Height field: the distance between rows.
    pub row_spacing: f32,
    /// Must be 0.
    pub reserved: u32,
}

impl Growing for SinewShapeDesc {}

/// Gives the queries that this frame has asked so far and you have not answered, by object and tag. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_get_scene_queries(
    world: SinewWorld,
    queries: *mut SinewSceneQuery,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        world.scratch(|open: &mut Vec<SceneQuery>| {
            world.scene_queries(open)?;
            Output::new("queries", queries, capacity, stride, out_count)?.write_all(open.iter().map(query_to_c))
        })
    })
}

/// Hands in answers, in the frame that asked or up to four frames later. Those that events have overtaken, such as
/// answers for a destroyed object, are dropped. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_answer_scene_queries(
    world: SinewWorld,
    answers: *const SinewSceneAnswer,
    count: u32,
    stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let answers = Input::new("answers", answers, count, stride)?;
        answers.try_each(|answer| flag("hit", answer.hit).map(drop))?;
        Ok(world.answer_scene_queries(answers.iter().map(|answer| {
            let hit = SceneHit::new(answer.position.into(), answer.normal.into(), answer.distance);
            let hit = if answer.id == 0 { hit } else { hit.on_body(answer.id, answer.transform.into()) };
            SceneAnswer::new(answer.object.into(), answer.tag, answer.frame, (answer.hit == 1).then_some(hit))
        }))?)
    })
}

/// Limits an object's queries to some layers, and names your body that they ignore (0 for none). Shared.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_object_set_query_filter(
    world: SinewWorld,
    object: SinewObject,
    layers: u32,
    ignore: u64,
) -> SinewStatus {
    with_world(world, |world| Ok(world.set_query_filter(object.into(), layers, ignore)?))
}

/// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewShapeDesc)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_shape_desc_init(desc: *mut SinewShapeDesc, struct_size: u32) -> SinewStatus {
    guard(|| init_descriptor(desc, struct_size))
}

/// Makes a shape, which you release. A library that was built without `scenery` refuses. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_shape_create(desc: *const SinewShapeDesc, out_shape: *mut SinewAsset) -> SinewStatus {
    guard(|| {
        let (desc, out) = (read_descriptor(desc)?, Out::new("out_shape", out_shape)?);
        require!(desc.reserved == 0, "desc.reserved is {}, but must be 0", desc.reserved);
        let mut source = match desc.kind {
            SINEW_SHAPE_BOX => ShapeSource::Box { half_size: desc.half_size.into() },
            SINEW_SHAPE_TRIANGLES => ShapeSource::Triangles {
                positions: Input::<Vec3>::of("desc.positions", desc.positions)?.to_vec(),
                indices: Input::<u32>::of("desc.indices", desc.indices)?.to_vec(),
            },
            SINEW_SHAPE_HEIGHT_FIELD => ShapeSource::HeightField {
                heights: Input::<f32>::of("desc.heights", desc.heights)?.to_vec(),
                columns: desc.columns as usize,
                spacing: [desc.column_spacing, desc.row_spacing],
            },
            other => return Err(invalid!("desc.kind is {other}, which is no SINEW_SHAPE_*")),
        };
        source.convert(&axes("desc.axes", desc.axes)?.inward());
        out.set(register(SolidShape::new(text("desc.name", desc.name)?, source)?)?)
    })
}

/// Puts a shape in the built-in scene under an id of yours, other than 0, or replaces the solid with that id. The
/// world keeps the shape alive. Exclusive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_set_solid(
    world: SinewWorld,
    id: u64,
    shape: SinewAsset,
    transform: *const SinewWorldTransform,
    layers: u32,
) -> SinewStatus {
    with_world_mut(world, |world| {
        let mut solid = Solid::new(id, &asset_of("shape", shape)?, read("transform", transform)?.into());
        solid.layers = layers;
        Ok(world.set_solid(solid)?)
    })
}

/// Moves a solid. Feet that stand on it go along. Exclusive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_move_solid(
    world: SinewWorld,
    id: u64,
    transform: *const SinewWorldTransform,
) -> SinewStatus {
    with_world_mut(world, |world| Ok(world.move_solid(id, read("transform", transform)?.into())?))
}

/// Takes a solid out of the built-in scene. Exclusive.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_remove_solid(world: SinewWorld, id: u64) -> SinewStatus {
    with_world_mut(world, |world| Ok(world.remove_solid(id)?))
}

/// Asks the built-in scene at once, and writes one answer for each query. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_cast(
    world: SinewWorld,
    queries: *const SinewSceneQuery,
    count: u32,
    queries_stride: u32,
    answers: *mut SinewSceneAnswer,
    answers_stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        world.scratch(|found: &mut Vec<SinewSceneAnswer>| {
            Input::new("queries", queries, count, queries_stride)?.try_each(|given| {
                given.reserved.into_iter().try_for_each(check_reserved)?;
                let (origin, direction) = (given.origin.into(), given.direction.into());
                let mut query =
                    SceneQuery::sweep(origin, given.radius, given.half_axis.into(), direction, given.distance);
                query.kind = choose("kind", given.kind, &[QueryKind::Ray, QueryKind::Sweep, QueryKind::Overlap])?;
                (query.layers, query.ignore) = (given.layers, given.ignore);
                found.push(answer_to_c(&given, world.cast(&query)?));
                Ok(())
            })?;
            Output::exact("answers", answers, count, answers_stride)?.write_all(found.iter().copied())
        })
    })
}

fn query_to_c(query: &SceneQuery) -> SinewSceneQuery {
    SinewSceneQuery {
        object: query.object.into(),
        frame: query.frame,
        tag: query.tag,
        kind: query.kind as u32,
        origin: query.origin.into(),
        direction: query.direction.into(),
        distance: query.distance,
        half_axis: query.half_axis.into(),
        radius: query.radius,
        ignore: query.ignore,
        layers: query.layers,
        purpose: query.purpose() as u32,
        reserved: [0; 2],
    }
}

fn answer_to_c(query: &SinewSceneQuery, hit: Option<SceneHit>) -> SinewSceneAnswer {
    let miss = SinewSceneAnswer { object: query.object, frame: query.frame, tag: query.tag, ..Default::default() };
    hit.map_or(miss, |hit| SinewSceneAnswer {
        hit: 1,
        position: hit.position.into(),
        normal: hit.normal.into(),
        distance: hit.distance,
        id: hit.id,
        transform: hit.transform.into(),
        ..miss
    })
}
