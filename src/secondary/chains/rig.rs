//! A set's constraints on one skeleton. All of it is derived.

use std::f32::consts::TAU;

use super::format::{Bone, SetFormat};
use super::limits::Limits;
use super::tree::Tree;
use crate::base::persist::content_hash;
use crate::base::simd::*;
use crate::secondary::solver::{Edges, Link, Links, Particles, Properties, Rows, Step, get_row};

/// How much longer than at rest the animation may make an edge, before shapes between its ends can be missed.
const EDGE_ALLOWANCE: f32 = 1.15;
/// Radii follow the length of the bones, in steps of one part in this many.
const GROWTH_STEPS: f32 = 128.0;

/// Two particles, and the least and the most of their animated distance that they keep.
type Span = ([u16; 2], [f32; 2]);

#[derive(Debug)]
pub(super) struct Rig {
    pub tree: Tree,
    /// Equal for rigs whose particles mean the same.
    pub layout: u64,
    pub properties: Properties,
    pub links: Links,
    pub limits: Limits,
    pub edges: Edges,
    /// For each block: the share of the way to its target, and of its speed relative to it, that a step takes.
    springs: Vec<[Lanes; 2]>,
    /// For each block, what it adds to gravity as a share of it. Empty if none does.
    pub extra_gravity: Vec<Lanes>,
    spans: Vec<Span>,
    rest_edges: Edges,
    /// Of all its bones together.
    rest_length: f32,
    growth: f32,
}

impl Rig {
    pub fn new(tree: Tree, format: &SetFormat) -> Self {
        let (time, nodes) = (format.motion.step_time(), &tree.nodes);
        let properties = Properties::new(
            nodes.iter().map(|node| (node.parent.map_or(0.0, |_| 1.0 / node.bone.mass), node.bone.radius)),
        );
        let distance = |[a, b]: [u16; 2]| nodes[usize::from(a)].rest.distance(nodes[usize::from(b)].rest);
        let range = format.links.as_ref().map_or([1.0; 2], |links| [links.min_length, links.max_length]);
        let mut spans: Vec<Span> = tree.bones().map(|ends| (ends, [1.0; 2])).collect();
        spans.extend(tree.links.iter().map(|&ends| (ends, range)));
        let edges: Vec<_> =
            spans.iter().map(|&(ends, range)| (ends, distance(ends) * range[1] * EDGE_ALLOWANCE)).collect();
        // One joint turns all the branches of a fork, so they keep their distances.
        for (children, gap) in nodes.iter().flat_map(|node| [1, 2].map(|gap| (&node.children, gap))) {
            spans.extend(children.windows(gap + 1).map(|run| ([run[0], run[gap]], [1.0; 2])));
        }
        let links: Vec<Link> =
            spans.iter().map(|span| Link { ends: span.0, shortest: 0.0, longest: 0.0, compliance: 0.0 }).collect();

        let per_block = |value: &dyn Fn(&Bone) -> f32| -> Vec<Lanes> {
            let lane = |block: &[super::tree::Node], lane: usize| {
                block.get(lane).filter(|node| node.parent.is_some()).map_or(0.0, |node| value(&node.bone))
            };
            nodes.chunks(LANES).map(|block| Lanes(std::array::from_fn(|at| lane(block, at)))).collect()
        };
        let share = |rate: f32| rate / (1.0 + rate);
        let pulls = per_block(&|bone| share((TAU * bone.stiffness * time) * (TAU * bone.stiffness * time)));
        let brakes = per_block(&|bone| share(bone.damping * time));
        let mut extra_gravity = per_block(&|bone| bone.gravity - 1.0);
        if extra_gravity.iter().all(|block| *block == Lanes::ZERO) {
            extra_gravity.clear();
        }
        let edges = Edges::new(&edges, &properties);
        Self {
            layout: content_hash(|writer| {
                writer.put(&tree.anchor.map(|joint| joint as u16));
                nodes.iter().for_each(|node| writer.put(&(node.joint, node.parent)));
            }),
            links: Links::new(&links, &properties, time),
            limits: Limits::new(&tree, &properties, time),
            rest_edges: edges.clone(),
            edges,
            springs: pulls.into_iter().zip(brakes).map(Into::into).collect(),
            extra_gravity,
            rest_length: tree.bones().map(distance).sum(),
            growth: 1.0,
            spans,
            properties,
            tree,
        }
    }

    /// Takes lengths, radii and the limits' directions from this frame's animated pose, whose joints may be scaled.
    pub fn follow(&mut self, targets: &[Rows]) {
        let (mut total, bone_count) = (0.0, self.tree.bones().count());
        self.links.set_ranges(|index| {
            let ([a, b], range) = self.spans[index];
            let length = get_row(targets, a.into()).distance(get_row(targets, b.into()));
            total += if index < bone_count { length } else { 0.0 };
            range.map(|share| share * length)
        });
        self.limits.aim(targets);
        let growth = (total / self.rest_length * GROWTH_STEPS).round() / GROWTH_STEPS;
        if std::mem::replace(&mut self.growth, growth) != growth {
            for (index, node) in self.tree.nodes.iter().enumerate() {
                self.properties.radii[index / LANES].0[index % LANES] = node.bone.radius * growth;
            }
            self.edges.scale_from(&self.rest_edges, growth);
        }
    }

    /// Draws each particle towards its target, and damps its motion relative to it.
    #[inline(always)]
    pub fn pull<S: Simd>(&self, simd: S, step: &Step, particles: &mut Particles) {
        for (block, [pull, brake]) in self.springs.iter().enumerate() {
            let now = particles.load(simd, block);
            let error = particles.target(simd, block, step.fractions[1]) - now;
            let earlier = particles.target(simd, block, step.fractions[0]) - particles.load_previous(simd, block);
            let braking = (error - earlier) * brake.load(simd);
            particles.store(block, now + braking + (error - braking) * pull.load(simd));
        }
    }
}
