//! The node `SinewModifier`.

use std::sync::Arc;

use godot::classes::{ISkeletonModifier3D, SkeletonModifier3D};
use godot::prelude::*;
use sinew::glam::Mat4;
use sinew::{
    Asset, AssetType, Clip, Goal, Graph, IkTarget, InteractionRequest, NameId, Object, Order, Play, Playable, Result,
    Skeleton, Transition, Value, Waypoint,
};

use crate::bones::{self, Bones};
use crate::character::{Character, Settings};
use crate::convert::{self, mat4, position, transform3d, vec3};
use crate::stage::{SharedStage, Stage};
use crate::world::{GROUP, SinewWorld};
use crate::{invalid, reported};

struct Membership {
    stage: SharedStage,
    object: Object,
    _presence: Arc<()>,
}

/// Makes its parent, a `Skeleton3D`, a character of a `SinewWorld`.
#[derive(GodotClass)]
#[class(init, base = SkeletonModifier3D)]
pub struct SinewModifier {
    /// Its `SinewWorld`. If empty, the first in the tree.
    #[export]
    world: NodePath,
    /// The name of Sinew's skeleton.
    #[export]
    skeleton_name: GString,
    /// What it starts with, each as `kind:name`.
    #[export]
    components: PackedStringArray,
    /// The node that root motion moves. If empty, the game moves the character.
    #[export]
    body: NodePath,
    /// Whether the pose is Godot's, on which Sinew runs only IK, foot placement and chains.
    #[export]
    animated_by_godot: bool,
    /// The physics layers that its scene queries see.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: u32,

    membership: Option<Membership>,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ISkeletonModifier3D for SinewModifier {
    fn ready(&mut self) {
        self.join();
    }

    fn exit_tree(&mut self) {
        self.membership = None;
        self.base_mut().request_ready();
    }

    fn process_modification(&mut self) {
        let (Some(member), Some(mut skeleton)) = (&self.membership, self.base().get_skeleton()) else { return };
        // The world's next step meets the same failure, and reports it once.
        let _ = member.stage.with(|stage| {
            let (character, world) = stage.character(member.object)?;
            if !character.is_posed {
                return Ok(());
            }
            character.bones.refresh(&skeleton, world.skeleton(member.object)?)?;
            character.bones.write(&mut skeleton, world, member.object)
        });
    }
}

#[godot_api]
impl SinewModifier {
    /// An event of this character, such as "footstep". `details` has its `name`, `other`, `index` and `value`.
    #[signal]
    fn event_occurred(kind: StringName, details: VarDictionary);

    /// Starts afresh from `world`, `skeleton_name` and `components`, as it does when it is ready.
    #[func]
    fn join(&mut self) -> bool {
        let Some(membership) = reported(&self.base(), "join", self.new_membership()) else { return false };
        self.membership = Some(membership);
        true
    }

    /// Adds the asset `kind:name`.
    #[func]
    fn add_component(&self, id: GString) -> bool {
        self.act("add_component", |stage, object| stage.world.add_component(object, self.component(stage, &id)?))
    }

    /// Takes the asset `kind:name` away.
    #[func]
    fn remove_component(&self, id: GString) -> bool {
        self.act("remove_component", |stage, object| stage.world.remove_component(object, stage.assets.find(&id)?))
    }

    /// Sets a parameter of the graph to a bool, a number or a choice.
    #[func]
    fn set_parameter(&self, name: GString, value: Variant) -> bool {
        self.act_on("set_parameter", &name, |it, object, id| {
            it.world.set_parameter(object, id, convert::value(&value)?)
        })
    }

    /// Sets a trigger of the graph.
    #[func]
    fn set_trigger(&self, name: GString) -> bool {
        self.act_on("set_trigger", &name, |stage, object, id| stage.world.set_parameter(object, id, Value::Trigger))
    }

    /// Fades to a clip of the world's, or else to one that the graph names.
    #[func]
    fn play(&self, clip: GString, #[opt(default = 0.2)] fade: f32) -> bool {
        self.act_on("play", &clip, |stage, object, id| {
            self.check_animates()?;
            let has_graph = stage.world.components(object)?.iter().any(|asset| asset.kind() == Graph::KIND);
            let what = match stage.assets.library.get::<Clip>(&clip.to_string()) {
                Err(_) if has_graph => Playable::Named(id),
                clip => Playable::Clip(clip?),
            };
            stage.world.play(object, what, &Play::default().with_transition(Transition::fade(fade)))
        })
    }

    /// Empties the graph's first slot.
    #[func]
    fn stop(&self) -> bool {
        self.act("stop", |stage, object| stage.world.stop(object, NameId::NONE, None))
    }

    /// Steers motion matching, in world space. A `facing` of zero faces the way of travel.
    #[func]
    fn set_goal_velocity(&self, velocity: Vector3, #[opt(default = Vector3::ZERO)] facing: Vector3) -> bool {
        let goal = Goal::Velocity { velocity: vec3(velocity), facing: vec3(facing) };
        self.act("set_goal_velocity", |stage, object| stage.world.set_goal(object, &goal))
    }

    /// Has motion matching pass each point at its time, in seconds from now, and stop at the last.
    #[func]
    fn set_goal_path(&self, points: PackedVector3Array, times: PackedFloat32Array) -> bool {
        self.act("set_goal_path", |stage, object| {
            if points.len() != times.len() {
                return Err(invalid(format!("there are {} points, but {} times", points.len(), times.len())));
            }
            let waypoint = |(&at, &time)| Waypoint::new(position(at), time);
            let path: Vec<_> = points.as_slice().iter().zip(times.as_slice()).map(waypoint).collect();
            stage.world.set_goal(object, &Goal::Path(&path))
        })
    }

    /// Sends a creature with a mind to a place.
    #[func]
    fn go_to(&self, place: Vector3) -> bool {
        self.act("go_to", |stage, object| stage.world.order(object, Order::GoTo(position(place))))
    }

    /// Sets a target of an IK rig, in world space.
    #[func]
    fn set_ik_target(
        &self,
        name: GString,
        target: Transform3D,
        #[opt(default = 1.0)] weight: f32,
        #[opt(default = 0.0)] rotation_weight: f32,
    ) -> bool {
        let place = convert::rigid(&mat4(target));
        self.act_on("set_ik_target", &name, |stage, object, id| {
            let mut target = IkTarget::new(object, id, place.position).with_rotation(place.rotation);
            (target.weight, target.rotation_weight) = (weight, rotation_weight);
            stage.world.set_ik_targets([target])
        })
    }

    /// Asks for one interaction of this type, with anybody. An empty type withdraws the request.
    #[func]
    fn request_interaction(&self, kind: GString) -> bool {
        self.act_on("request_interaction", &kind, |stage, object, id| {
            let mut request = InteractionRequest::new(id);
            request.once = true;
            stage.world.set_interaction_requests(object, (!kind.is_empty()).then_some(request).as_slice())
        })
    }

    /// Overrides a curve, such as "chains_weight".
    #[func]
    fn set_curve(&self, name: GString, value: f32) -> bool {
        self.act_on("set_curve", &name, |stage, object, id| stage.world.set_curves(object, [(id, value)]))
    }

    /// A curve's value, such as the weight for a blend shape.
    #[func]
    fn get_curve(&self, name: GString) -> f32 {
        self.call("get_curve", |stage, object| stage.world.curve(object, name.to_string().as_str())).unwrap_or(0.0)
    }

    /// The last frame's root motion in world space: the origin is added, and the basis multiplies from the left.
    #[func]
    fn get_root_motion(&self) -> Transform3D {
        let motion = self.call("get_root_motion", |stage, object| stage.world.root_motion(object)).unwrap_or_default();
        transform3d(Mat4::from_rotation_translation(motion.rotation, motion.translation))
    }

    /// Says that the game has moved the character in a jump, which nothing should take for motion.
    #[func]
    fn teleport(&self) -> bool {
        self.act("teleport", |stage, object| stage.character(object).map(|(character, _)| character.jumps = true))
    }

    /// What the character is doing and why, one decision a line.
    #[func]
    fn explain(&self) -> PackedStringArray {
        let decisions = self.call("explain", |stage, object| stage.world.explain(object)).unwrap_or_default();
        decisions.iter().map(|it| GString::from(&format!("{}: {} ({})", it.source, it.choice, it.detail))).collect()
    }
}

impl SinewModifier {
    /// `None` while the node is switched off or paused.
    pub fn settings(&self) -> Option<Result<Settings>> {
        let base = self.base();
        let skeleton = base.get_skeleton().filter(|_| base.is_active() && base.can_process())?;
        let body = base.try_get_node_as(&self.body);
        if body.is_none() && !self.body.is_empty() {
            return Some(Err(invalid(format!("the body \"{}\" is no Node3D of the tree", self.body))));
        }
        let (is_animated_by_godot, collision_mask) = (self.animated_by_godot, self.collision_mask);
        let body = body.filter(|_| !is_animated_by_godot);
        Some(Ok(Settings { skeleton, body, is_animated_by_godot, collision_mask }))
    }

    fn find_world(&self) -> Result<Gd<SinewWorld>> {
        let tree = self.base().get_tree_or_null().ok_or_else(|| invalid("the modifier is not in the scene tree"))?;
        let node = match self.world.is_empty() {
            true => tree.get_first_node_in_group(GROUP),
            false => self.base().get_node_or_null(&self.world),
        };
        node.and_then(|node| node.try_cast().ok()).ok_or_else(|| invalid("no SinewWorld was found"))
    }

    fn new_membership(&self) -> Result<Membership> {
        let shared = self.find_world()?.bind().stage.clone();
        let mut node = self.base().get_skeleton().ok_or_else(|| invalid("the parent must be a Skeleton3D"))?;
        let presence = Arc::new(());
        let object = shared.with(|stage| {
            let skeleton = stage.assets.library.get::<Skeleton>(&self.skeleton_name.to_string())?;
            let components = self.components.as_slice().iter().map(|id| self.component(stage, id));
            let components = components.collect::<Result<Vec<_>>>()?;
            if node.get_bone_count() == 0 {
                bones::build(&mut node, &skeleton)?;
            }
            let bones = Bones::new(&node, skeleton.clone())?;
            let placed = convert::base(&bones.base(&node))?;
            let object = stage.world.create(&skeleton, placed)?;
            let (modifier, presence) = (self.base().instance_id(), Arc::downgrade(&presence));
            // If a component is refused, the presence ends, and the next frame destroys the object.
            let character =
                Character { object, modifier, presence, bones, placed, jumps: true, is_posed: false, failure: None };
            stage.characters.insert(object.to_bits(), character);
            components.into_iter().try_for_each(|asset| stage.world.add_component(object, asset))?;
            Ok(object)
        })?;
        Ok(Membership { stage: shared, object, _presence: presence })
    }

    fn check_animates(&self) -> Result<()> {
        if self.animated_by_godot {
            Err(invalid("it would replace the pose, but animated_by_godot is on"))
        } else {
            Ok(())
        }
    }

    fn component(&self, stage: &Stage, id: &GString) -> Result<Asset> {
        let asset = stage.assets.find(id)?;
        if asset.kind() == Graph::KIND {
            self.check_animates().map_err(|error| error.within(&asset))?;
        }
        Ok(asset)
    }

    fn call<T>(&self, name: &str, call: impl FnOnce(&mut Stage, Object) -> Result<T>) -> Option<T> {
        let member = self.membership.as_ref().ok_or_else(|| invalid("the modifier has not joined a world"));
        reported(&self.base(), name, member.and_then(|member| member.stage.with(|stage| call(stage, member.object))))
    }

    fn act(&self, name: &str, call: impl FnOnce(&mut Stage, Object) -> Result<()>) -> bool {
        self.call(name, call).is_some()
    }

    /// The world takes names as hashes, so their text is added to its errors here.
    fn act_on(&self, name: &str, what: &GString, call: impl FnOnce(&mut Stage, Object, NameId) -> Result<()>) -> bool {
        let what = what.to_string();
        self.act(name, |stage, object| {
            call(stage, object, NameId::of(&what)).map_err(|error| error.within(format_args!("\"{what}\"")))
        })
    }
}
