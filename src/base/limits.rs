//! The largest inputs that are accepted. Past one, a call fails with
//! [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded).

/// Bytes in a model, in each file that it names, in a package or in a recording.
pub const MAX_FILE_BYTES: usize = 1 << 30;
/// Bytes that an input may expand to for each of its own.
pub const MAX_EXPANSION: usize = 64;
/// Bytes that any input may expand to besides, however small it is.
pub const MAX_FREE_EXPANSION: usize = 1 << 27;
/// Bytes in the name of a joint, or of anything in a model.
pub const MAX_NAME_BYTES: usize = 1024;
/// Values in the JSON of a glTF.
pub const MAX_GLTF_VALUES: usize = 1 << 22;
/// Objects among the values of a glTF.
pub const MAX_GLTF_OBJECTS: usize = 1 << 20;
/// Clips in a model.
pub const MAX_MODEL_CLIPS: usize = 1 << 14;
/// Springs in a VRM, and collider groups in it.
pub const MAX_SPRINGS: usize = 4096;
/// Entries in a package.
pub const MAX_PACKAGE_ENTRIES: usize = 1 << 16;
/// JSON documents among the entries of a package.
pub const MAX_PACKAGE_DOCUMENTS: usize = 4096;
/// Joints in a skeleton or a skin, and nodes in a model.
pub const MAX_JOINTS: usize = 32_768;
/// Keys in one track.
pub const MAX_KEYS: usize = 1 << 22;
/// Keys that the error bound needs in one clip.
pub const MAX_CLIP_KEYS: usize = 1 << 24;
/// Bytes of encoded keys in one clip.
pub const MAX_CLIP_BYTES: usize = 1 << 29;
/// Float curves in a clip, and morph targets in a mesh.
pub const MAX_CURVES: usize = 4096;
/// Vertices in a mesh.
pub const MAX_VERTICES: usize = 1 << 24;
/// Skin weights on one vertex.
pub const MAX_INFLUENCES: usize = 256;
/// Layers on one object.
pub const MAX_LAYERS: usize = 64;
/// Nodes in a graph, with its subgraphs written out.
pub const MAX_GRAPH_NODES: usize = 16_384;
/// Nodes inside one another in a graph.
pub const MAX_GRAPH_DEPTH: usize = 48;
/// Parameters of a graph.
pub const MAX_PARAMETERS: usize = 1024;
/// Names, numbers and operators in one of a graph's formulas.
pub const MAX_EXPRESSION_TOKENS: usize = 256;
/// Feet in a graph.
pub const MAX_GRAPH_FEET: usize = 16;
/// Event windows in one of a graph's clips.
pub const MAX_WINDOWS: usize = 64;
/// Obstacles in the world that one object's IK steers around.
pub const MAX_IK_OBSTACLES: usize = 32;
/// Chains in an IK rig.
pub const MAX_IK_CHAINS: usize = 256;
/// Obstacles in an IK rig.
pub const MAX_IK_RIG_OBSTACLES: usize = 256;
/// Shapes in a collider asset.
pub const MAX_COLLIDER_SHAPES: usize = 1024;
/// Tags in a tag table or one of its groups, and groups that a chain or a cloth collides with.
pub const MAX_COLLIDER_TAGS: usize = 1024;
/// Sets in a chains asset.
pub const MAX_CHAIN_SETS: usize = 1024;
/// Particles of a cloth or a set of chains, which are indexed by 16 bits.
pub const MAX_PARTICLES: usize = 65_000;
/// Vertices in a cloth's mesh once it is refined.
pub const MAX_CLOTH_VERTICES: usize = 260_000;
/// Triangles in a cloth's mesh once it is refined.
pub const MAX_CLOTH_TRIANGLES: usize = 520_000;
/// Vertices times morph targets and frames in a cloth's mesh once it is refined.
pub const MAX_CLOTH_SHAPE_VERTICES: usize = 1 << 23;
/// Columns of voxels in baking a navmesh, each of which takes about 100 bytes.
pub const MAX_NAVMESH_COLUMNS: usize = 12_000_000;
/// Voxels along any axis in baking a navmesh, which are counted in 16 bits.
pub const MAX_NAVMESH_SIDE: usize = 30_000;
/// Levels of detail in one asset.
pub const MAX_DETAIL_LEVELS: usize = 16;
/// Agents in a flock.
pub const MAX_AGENTS: usize = 1 << 22;
/// Obstacles of a flock, and things that it flees.
pub const MAX_FLOCK_OBSTACLES: usize = 4096;
/// Things that one mind keeps a level of interest in. Of more, it keeps the nearest.
pub const MAX_INTERESTS: usize = 32;
/// Actions in a mind.
pub const MAX_ACTIONS: usize = 64;
/// Objects in a world.
pub const MAX_OBJECTS: usize = 1 << 22;
/// Attachments between an object and the top of its hierarchy.
pub const MAX_ATTACHMENT_DEPTH: usize = 64;
/// Features in a frame of a motion database.
pub const MAX_MOTION_FEATURES: usize = 256;
/// Frames times features in a motion database, as if every clip were mirrored and had at least 16 features.
pub const MAX_MOTION_VALUES: usize = 1 << 26;
/// Tags in a motion database.
pub const MAX_MOTION_TAGS: usize = 64;
/// Waypoints in a goal.
pub const MAX_WAYPOINTS: usize = 4096;
/// Roles in an interaction.
pub const MAX_ROLES: usize = 6;
/// Contacts in an interaction.
pub const MAX_CONTACTS: usize = 64;
/// Frames at which one interaction can start.
pub const MAX_ENTRY_FRAMES: usize = 1 << 14;
/// Requests to interact that one object makes, the host's first and then its graph's.
pub const MAX_REQUESTS: usize = 8;
/// Interaction tags on one object.
pub const MAX_TAGS: usize = 16;
/// Interaction values on one object.
pub const MAX_VALUES: usize = 16;
/// Tags on one locator.
pub const MAX_LOCATOR_TAGS: usize = 4;
/// Locators in a world.
pub const MAX_LOCATORS: usize = 1 << 20;
/// Feathers in a fur.
pub const MAX_FEATHERS: usize = 1 << 18;
/// Wind sources in a world.
pub const MAX_WIND_SOURCES: usize = 64;
/// Walkers that a gait space is built from.
pub const MAX_WALKERS: usize = 1024;
/// Principal components that a gait space keeps.
pub const MAX_GAIT_COMPONENTS: usize = 16;
/// Axes in a gait space.
pub const MAX_GAIT_AXES: usize = 256;
/// Bodies in a ragdoll.
pub const MAX_RAGDOLL_BODIES: usize = 64;
/// Get-up clips of a ragdoll.
pub const MAX_GET_UP_CLIPS: usize = 64;
/// Pushes that wait for one ragdoll's next frame.
pub const MAX_RAGDOLL_PUSHES: usize = 32;
/// Bytes in an authored JSON file.
pub const MAX_JSON_BYTES: usize = 1 << 24;
/// Values in an authored JSON file.
pub const MAX_JSON_VALUES: usize = 1 << 21;
/// Objects and lists inside one another in an authored JSON file or a glTF.
pub const MAX_JSON_DEPTH: usize = 100;
/// Size of a length (metres), scale, time (seconds), speed or weight. Products of such numbers stay finite.
pub const MAX_MAGNITUDE: f32 = 1e9;
/// Seconds in one step.
pub const MAX_STEP: f32 = 3600.0;

/// Whether a number is finite and within [`MAX_MAGNITUDE`].
pub(crate) fn in_range(value: f32) -> bool {
    value.abs() <= MAX_MAGNITUDE
}

/// Whether every number is finite and within [`MAX_MAGNITUDE`].
pub(crate) fn all_in_range(values: &[f32]) -> bool {
    values.iter().copied().all(in_range)
}
