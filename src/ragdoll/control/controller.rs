//! The controller asset: a network's weights, and the ragdoll that they were evolved for.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::network::{Design, HIDDEN};
use super::{balance, protect};
use crate::base::asset::{AssetType, Library};
use crate::base::authored::Authored;
use crate::base::checks::Checks;
use crate::base::error::{Error, Result, ensure};
use crate::base::json::JsonDocument;
use crate::base::persist::content_hash;
use crate::ragdoll::Ragdoll;

const LARGEST_WEIGHT: f32 = 1e3;
/// The share by which a ragdoll's mass and legs may be edited before its controllers no longer fit.
const TOLERANCE: f32 = 0.15;

/// What a controller is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ControllerTask {
    /// Staying up, in the behaviours `Balance` and `Stagger`.
    Balance,
    /// Sparing the head, in the behaviour `Brace`.
    Brace,
}

impl ControllerTask {
    /// Its name in files.
    pub const fn name(self) -> &'static str {
        ["balance", "brace"][self as usize]
    }

    fn design(self) -> &'static Design {
        [&balance::DESIGN, &protect::DESIGN][self as usize]
    }

    /// The untrained weights, which a ragdoll without a controller uses and training starts from.
    pub fn starting_weights(self) -> &'static [f32] {
        static WEIGHTS: LazyLock<[Vec<f32>; 2]> = LazyLock::new(|| {
            [ControllerTask::Balance, ControllerTask::Brace].map(|task| task.design().genes().map(|it| it.0).collect())
        });
        &WEIGHTS[self as usize]
    }

    /// For each weight, a change that is large enough to matter and small enough to survive.
    pub fn mutation_sizes(self) -> Vec<f32> {
        self.design().genes().map(|gene| gene.1).collect()
    }
}

/// The ragdoll that a controller was made for.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct MadeFor {
    /// Its name.
    ragdoll: String,
    /// How many bodies it had.
    bodies: usize,
    /// Its kilograms.
    mass: f32,
    /// Its metres from hip to ankle.
    leg: f32,
}

impl MadeFor {
    fn of(ragdoll: &Ragdoll) -> Result<Self> {
        let leg = ragdoll.human()?.leg_length(&ragdoll.bodies);
        Ok(Self { ragdoll: ragdoll.name.clone(), bodies: ragdoll.bodies.len(), mass: ragdoll.mass(), leg })
    }
}

impl std::fmt::Display for MadeFor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { ragdoll, bodies, mass, leg } = self;
        write!(f, "ragdoll \"{ragdoll}\" ({bodies} bodies, {mass:.1} kg, legs of {leg:.2} m)")
    }
}

/// A neural network that directs a ragdoll's muscles. `sinew train` writes it.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Format {
    /// What it is for.
    task: ControllerTask,
    /// No other ragdoll takes it.
    made_for: MadeFor,
    /// For each hidden neuron, the weight of each input.
    hidden: Vec<Vec<f32>>,
    /// For each output, the weight of each input and then of each hidden neuron.
    outputs: BTreeMap<String, Vec<f32>>,
}

/// A small neural network that directs one ragdoll's muscles in one task. It is a component of an object that has
/// that ragdoll.
#[derive(Debug)]
pub struct RagdollController {
    name: String,
    content_hash: u64,
    task: ControllerTask,
    made_for: MadeFor,
    weights: Vec<f32>,
}

impl AssetType for RagdollController {
    const KIND: &'static str = "ragdoll_controller";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}

impl RagdollController {
    /// A controller with as many weights as [`ControllerTask::starting_weights`] has.
    pub fn new(name: &str, ragdoll: &Ragdoll, task: ControllerTask, weights: &[f32]) -> Result<Arc<Self>> {
        let (given, needed) = (weights.len(), task.starting_weights().len());
        ensure!(given == needed, InvalidArgument, "controller \"{name}\" is given {given} weights, and needs {needed}");
        let sound = weights.iter().all(|weight| weight.abs() <= LARGEST_WEIGHT);
        ensure!(sound, InvalidArgument, "a weight of controller \"{name}\" is not finite or is too large");
        Ok(Arc::new(Self::from_parts(name, task, MadeFor::of(ragdoll)?, weights.to_vec())))
    }

    fn from_parts(name: &str, task: ControllerTask, made_for: MadeFor, weights: Vec<f32>) -> Self {
        let content_hash = content_hash(|writer| {
            writer.put(&format!("{name} {} {made_for}", task.name()));
            writer.put(&weights);
        });
        Self { name: name.into(), content_hash, task, made_for, weights }
    }

    /// What it is for.
    pub fn task(&self) -> ControllerTask {
        self.task
    }

    /// Its weights.
    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// Its file.
    pub fn to_json(&self) -> String {
        fn text(value: &(impl Serialize + ?Sized)) -> String {
            serde_json::to_string(value).unwrap_or_default()
        }
        let design = self.task.design();
        let (hidden, outputs) = self.weights.split_at(design.hidden_weights());
        let hidden: Vec<String> = hidden.chunks(design.inputs.len()).map(text).collect();
        let rows = design.outputs.iter().zip(outputs.chunks(design.output_row()));
        let outputs: Vec<String> = rows.map(|(output, row)| format!("\"{}\": {}", output.0, text(row))).collect();
        let lines = [
            format!("\"kind\": \"{}\", \"version\": 1, \"name\": {},", Self::KIND, text(&self.name)),
            format!("\"task\": \"{}\", \"made_for\": {},", self.task.name(), text(&self.made_for)),
            format!("// The inputs are {}.", design.inputs.join(", ")),
            format!("\"hidden\": [\n    {}\n  ],", hidden.join(",\n    ")),
            format!("\"outputs\": {{\n    {}\n  }}", outputs.join(",\n    ")),
        ];
        format!("{{\n  {}\n}}\n", lines.join("\n  "))
    }

    /// Refuses any ragdoll but the one that it was made for, or a light edit of that.
    pub(crate) fn check_fits(&self, ragdoll: &Ragdoll) -> Result<()> {
        let (own, name) = (&self.made_for, &self.name);
        let given = MadeFor::of(ragdoll)
            .map_err(|error| error.within(format_args!("controller \"{name}\" was made for {own}")))?;
        let near = |own: f32, given: f32| (given - own).abs() <= TOLERANCE * own;
        let fits = own.ragdoll == given.ragdoll
            && own.bodies == given.bodies
            && near(own.mass, given.mass)
            && near(own.leg, given.leg);
        ensure!(fits, Mismatch, "controller \"{name}\" was made for {own}, and not for {given}");
        Ok(())
    }
}

impl Authored for RagdollController {
    const VERSION: u32 = 1;
    type Format = Format;

    fn build(name: &str, format: Format, document: &JsonDocument, _library: &Library) -> Result<Self> {
        let (checks, design, mut weights) = (Checks(document), format.task.design(), Vec::new());
        let mut add = |path: String, row: &[f32], needed: usize| {
            checks.that(
                &path,
                row.len() == needed,
                format_args!("it has {} weights, and needs {needed}", row.len()),
            )?;
            weights.extend(row);
            row.iter().try_for_each(|&weight| checks.within(&path, weight, -LARGEST_WEIGHT..=LARGEST_WEIGHT))
        };
        checks.that("hidden", format.hidden.len() == HIDDEN, format_args!("it needs {HIDDEN} neurons"))?;
        for (neuron, row) in format.hidden.iter().enumerate() {
            add(format!("hidden[{neuron}]"), row, design.inputs.len())?;
        }
        let known = || design.outputs.iter().map(|output| output.0);
        if let Some(unknown) = format.outputs.keys().find(|&key| known().all(|output| output != key)) {
            return Err(document.at("outputs", Error::unknown_name("output", unknown, known())));
        }
        for output in known() {
            add(
                format!("outputs.{output}"),
                format.outputs.get(output).map_or(&[], Vec::as_slice),
                design.output_row(),
            )?;
        }
        Ok(Self::from_parts(name, format.task, format.made_for, weights))
    }
}
