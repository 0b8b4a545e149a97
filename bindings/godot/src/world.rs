//! The node `SinewWorld`.

use std::collections::HashSet;

use godot::classes::{MeshInstance3D, Os};
use godot::prelude::*;
use sinew::{Event, Mesh, Result, Wind};

use crate::convert::{position, vec3};
use crate::jobs::WorkerPool;
use crate::lines::Lines;
use crate::modifier::SinewModifier;
use crate::queries::Caster;
use crate::stage::{SharedStage, Stage};
use crate::{meshes, reported};

/// Modifiers with no path to a world take the first of this group.
pub const GROUP: &str = "sinew_worlds";
/// After scripts and animation players, whose priority is 0.
const LATE: i32 = 1000;

#[derive(GodotConvert, Var, Export, Clone, Copy, Default, PartialEq)]
#[godot(via = i64)]
pub enum Callback {
    #[default]
    Physics,
    Idle,
    Manual,
}

/// Holds assets, and steps the characters of its modifiers together.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct SinewWorld {
    /// Loaded in order when the node first enters the tree.
    #[export]
    files: PackedStringArray,
    /// When it steps.
    #[export]
    callback: Callback,
    /// The most threads that a frame runs on, or 0 for one on each processor.
    #[export(range = (0.0, 64.0))]
    threads: i32,
    /// The debug lines to draw.
    #[export(flags = (Skeleton = 1, Base = 2, Bounds = 4, Attachments = 8, Trajectories = 16, Contacts = 32, Colliders = 64, Wind = 128, Chains = 256))]
    overlays: u32,

    pub stage: SharedStage,
    has_entered: bool,
    caster: Option<Caster>,
    lines: Option<Lines>,
    warned: HashSet<&'static str>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for SinewWorld {
    fn enter_tree(&mut self) {
        if std::mem::replace(&mut self.has_entered, true) {
            return;
        }
        self.base_mut().add_to_group(GROUP);
        if self.base().get_process_priority() == 0 {
            self.base_mut().set_process_priority(LATE);
        }
        if self.base().get_physics_process_priority() == 0 {
            self.base_mut().set_physics_process_priority(LATE);
        }
        for path in self.files.to_vec() {
            self.load_file(path);
        }
    }

    fn process(&mut self, delta: f64) {
        if self.callback == Callback::Idle && !self.stage.has_stopped() {
            self.step(delta as f32);
        }
    }

    fn physics_process(&mut self, delta: f64) {
        if self.callback == Callback::Physics && !self.stage.has_stopped() {
            self.step(delta as f32);
        }
    }
}

#[godot_api]
impl SinewWorld {
    /// An event of any of its characters.
    #[signal]
    fn event_occurred(modifier: Gd<SinewModifier>, kind: StringName, details: VarDictionary);

    /// Loads a package or authored JSON. Loading a path again hot-reloads it.
    #[func]
    fn load_file(&self, path: GString) -> bool {
        self.call("load_file", |stage| stage.assets.load(&path.to_string(), &mut stage.world)).is_some()
    }

    /// The names of the assets of one kind, such as "mesh".
    #[func]
    fn get_asset_names(&self, kind: GString) -> PackedStringArray {
        let (assets, kind) =
            (self.call("get_asset_names", |stage| Ok(stage.assets.library.assets())), kind.to_string());
        assets.iter().flatten().filter(|asset| asset.kind() == kind).map(|asset| GString::from(asset.name())).collect()
    }

    /// A new node that shows a mesh, to add to a `Skeleton3D`.
    #[func]
    fn create_mesh_instance(&self, name: GString) -> Option<Gd<MeshInstance3D>> {
        self.call("create_mesh_instance", |stage| {
            meshes::instance(stage.assets.library.get::<Mesh>(&name.to_string())?.source())
        })
    }

    /// The wind that chains feel. `gusts` is from 0 to 2.
    #[func]
    fn set_wind(&self, velocity: Vector3, gusts: f32) -> bool {
        self.call("set_wind", |stage| stage.world.set_wind(Wind::new(vec3(velocity)).with_gusts(gusts))).is_some()
    }

    /// Tells Sinew that the game has moved every node by `offset`.
    #[func]
    fn shift_origin(&self, offset: Vector3) -> bool {
        self.call("shift_origin", |stage| stage.world.shift_origin(position(offset))).is_some()
    }

    /// Runs a frame of `delta` seconds.
    #[func]
    fn step(&mut self, delta: f32) -> bool {
        let result = self.stage.clone().with(|stage| self.run_frame(stage, delta));
        reported(&self.base(), "step", result).is_some()
    }
}

impl SinewWorld {
    fn call<T>(&self, name: &str, call: impl FnOnce(&mut Stage) -> Result<T>) -> Option<T> {
        reported(&self.base(), name, self.stage.with(call))
    }

    fn run_frame(&mut self, stage: &mut Stage, delta: f32) -> Result<()> {
        if !self.base().is_inside_tree() {
            return Err(crate::invalid("the world is not in the scene tree"));
        }
        let threads = if self.threads > 0 { self.threads } else { Os::singleton().get_processor_count() };
        let mut space = self.base().get_world_3d().and_then(|world| world.get_direct_space_state());
        let caster = self.caster.get_or_insert_with(Caster::new);
        stage.step(delta, &WorkerPool { threads: threads as usize }, |world| {
            space.as_mut().map_or(Ok(()), |space| caster.answer(world, space))
        })?;

        stage.world.events().iter().for_each(|event| self.announce(stage, event));
        for warning in stage.world.warnings().iter().filter(|warning| self.warned.insert(warning.message)) {
            let path = stage.node_of(warning.object).map(|node| node.get_path()).unwrap_or_default();
            godot_warn!("{path}: {}", warning.message);
        }
        if self.overlays != 0 && self.lines.is_none() {
            let lines = Lines::new(&mut self.base_mut());
            self.lines = Some(lines);
        }
        self.lines.as_mut().map_or(Ok(()), |lines| lines.draw(&stage.world, self.overlays))
    }

    /// Signals are deferred to the end of Godot's frame, so that a handler may call anything and free anything.
    fn announce(&self, stage: &Stage, event: &Event) {
        let Some(mut modifier) = stage.node_of(event.object) else { return };
        let kind = StringName::from(&GString::from(&format!("{:?}", event.kind)).to_snake_case()).to_variant();
        let mut details = VarDictionary::new();
        details.set("name", &stage.world.event_name(event).unwrap_or_default().to_variant());
        details.set("other", &stage.node_of(event.other).to_variant());
        details.set("index", event.index);
        details.set("value", event.value);
        let (signal, details, sender) = ("event_occurred".to_variant(), details.to_variant(), modifier.to_variant());
        modifier.call_deferred("emit_signal", &[signal.clone(), kind.clone(), details.clone()]);
        self.to_gd().call_deferred("emit_signal", &[signal, sender, kind, details]);
    }
}
