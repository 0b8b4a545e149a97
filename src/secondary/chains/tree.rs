//! Finds a set's particles among a skeleton's joints.

use glam::{Mat4, Vec3};

use super::Chains;
use super::format::{Bone, BonesFormat, SHORTEST_BONE, SetFormat};
use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::rig::Skeleton;
use crate::secondary::solver::MAX_PARTICLES;

/// One particle: a joint, or the tip that is added to one.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub joint: u16,
    /// In the joint's frame.
    pub offset: Vec3,
    /// A root has none.
    pub parent: Option<u16>,
    /// The joint turns to point at these.
    pub children: Vec<u16>,
    pub rest: Vec3,
    /// Of the bone that ends here. A root has its first bone's.
    pub bone: Bone,
    depth: usize,
}

#[derive(Debug, Default)]
pub(super) struct Tree {
    /// Strand by strand, parents first.
    pub nodes: Vec<Node>,
    pub links: Vec<[u16; 2]>,
    pub anchor: Option<usize>,
    /// Whether it hangs from a joint that an earlier set turns.
    pub is_nested: bool,
}

/// What growing the trees of one asset needs.
struct Grower<'a> {
    checks: Checks<'a>,
    skeleton: &'a Skeleton,
    rest: Vec<Mat4>,
    children: Vec<Vec<usize>>,
    /// For each joint, the set that turns it.
    turned_by: Vec<Option<usize>>,
}

impl Tree {
    /// One for each set.
    pub fn grow_all(chains: &Chains, skeleton: &Skeleton) -> Result<Vec<Self>> {
        let count = skeleton.joint_count();
        let mut children = vec![Vec::new(); count];
        (0..count).for_each(|joint| skeleton.parent(joint).into_iter().for_each(|parent| children[parent].push(joint)));
        let (checks, rest, turned_by) = (Checks(&chains.document), skeleton.rest_matrices(), vec![None; count]);
        let mut grower = Grower { checks, skeleton, rest, children, turned_by };
        let trees = chains.format.sets.iter().enumerate().map(|(index, set)| grower.grow(index, set));
        let mut trees = trees.collect::<Result<Vec<_>>>()?;
        trees.iter_mut().enumerate().try_for_each(|(index, tree)| grower.check_order(index, tree))?;
        Ok(trees)
    }

    /// Each bone's particles, the upper one first.
    pub fn bones(&self) -> impl Iterator<Item = [u16; 2]> + Clone {
        self.nodes.iter().enumerate().filter_map(|(index, node)| Some([node.parent?, index as u16]))
    }

    /// The first joint of each strand.
    pub fn roots(&self) -> impl Iterator<Item = usize> {
        self.nodes.iter().filter(|node| node.parent.is_none()).map(|node| node.joint.into())
    }

    pub fn turned_joints(&self) -> impl Iterator<Item = u16> {
        self.nodes.iter().filter(|node| !node.children.is_empty()).map(|node| node.joint)
    }

    /// Adds a particle, unless it would lie on its parent. Returns the one that stands for it.
    fn add(&mut self, joint: usize, offset: Vec3, parent: Option<u16>, rest: &[Mat4]) -> u16 {
        let (index, rest) = (self.nodes.len() as u16, rest[joint].transform_point3(offset));
        let mut depth = 0;
        if let Some(parent) = parent {
            let above = &mut self.nodes[usize::from(parent)];
            if above.rest.distance(rest) < SHORTEST_BONE || usize::from(index) >= MAX_PARTICLES {
                return parent;
            }
            above.children.push(index);
            depth = above.depth + 1;
        }
        let bone = BonesFormat::default().at(&BonesFormat::default(), 0.0);
        self.nodes.push(Node { joint: joint as u16, offset, parent, children: Vec::new(), rest, bone, depth });
        index
    }

    /// Joins two strands level by level, following each one's first branch.
    fn link(&mut self, roots: [u16; 2]) {
        let below = |ends: &[u16; 2]| {
            let [a, b] = ends.map(|end| self.nodes[usize::from(end)].children.first().copied());
            Some([a?, b?])
        };
        self.links.extend(std::iter::successors(Some(roots), below).skip(1));
    }
}

impl Grower<'_> {
    fn grow(&mut self, index: usize, set: &SetFormat) -> Result<Tree> {
        let (checks, skeleton, path) = (self.checks, self.skeleton, format!("sets[{index}]"));
        let find = |key: &str, names: &[String]| checks.joints(format_args!("{path}.{key}"), skeleton, names);
        let (mut tree, mut roots) = (Tree::default(), Vec::new());
        let mut excluded = vec![false; skeleton.joint_count()];
        find("exclude", &set.exclude)?.into_iter().for_each(|joint| excluded[joint] = true);
        for (at, root) in find("roots", &set.roots)?.into_iter().enumerate() {
            let (first, mut waiting) = (tree.nodes.len(), vec![(root, None)]);
            while let Some((joint, parent)) = waiting.pop() {
                let node = tree.add(joint, Vec3::ZERO, parent, &self.rest);
                let below = self.children[joint].iter().rev().filter(|&&child| !excluded[child]);
                waiting.extend(below.map(|&child| (child, Some(node))));
            }
            roots.push(first as u16);
            self.finish_strand(&mut tree, first, (index, set), &set.bones, &format!("{path}.roots[{at}]"))?;
        }
        for (at, strand) in set.strands.iter().enumerate() {
            let (first, joints) = (tree.nodes.len(), find(&format!("strands[{at}].joints"), &strand.joints)?);
            let path = format!("{path}.strands[{at}]");
            for (pair, names) in joints.windows(2).zip(strand.joints.windows(2)) {
                let is_below = skeleton.is_below(pair[1], pair[0]);
                checks.that(&path, is_below, format_args!("\"{}\" is not below \"{}\"", names[1], names[0]))?;
            }
            joints.iter().fold(None, |parent, &joint| Some(tree.add(joint, Vec3::ZERO, parent, &self.rest)));
            roots.push(first as u16);
            self.finish_strand(&mut tree, first, (index, set), &strand.bones, &path)?;
        }
        if let Some(links) = &set.links {
            let pairs =
                (0..roots.len() - usize::from(!links.closed)).map(|at| [roots[at], roots[(at + 1) % roots.len()]]);
            pairs.for_each(|pair| tree.link(pair));
        }
        let tops: Vec<usize> = tree.roots().collect();
        tree.anchor = match &set.anchor {
            Some(name) => Some(checks.joint(format_args!("{path}.anchor"), skeleton, name)?),
            None => skeleton.chain_to_top(tops[0]).find(|&joint| tops.iter().all(|&top| skeleton.is_below(top, joint))),
        };
        Ok(tree)
    }

    /// Gives the strand that begins at node `first` its tips and its bones' settings, and claims its joints.
    fn finish_strand(
        &mut self,
        tree: &mut Tree,
        first: usize,
        (index, set): (usize, &SetFormat),
        bones: &BonesFormat,
        path: &str,
    ) -> Result<()> {
        for leaf in first..tree.nodes.len() {
            let node = &tree.nodes[leaf];
            if let Some(offset) = node.children.is_empty().then(|| self.tip(tree, node, set.tip)).flatten() {
                tree.add(node.joint.into(), offset, Some(leaf as u16), &self.rest);
            }
        }
        let name = |joint: u16| &self.skeleton.joints()[usize::from(joint)].name;
        let (root, deepest) = (name(tree.nodes[first].joint), tree.nodes[first..].iter().map(|node| node.depth).max());
        let rule = format_args!("\"{root}\" has no bone: no joint below it lies apart from it, and it has no \"tip\"");
        self.checks.that(path, deepest > Some(0), rule)?;
        self.checks.that(
            path,
            tree.nodes.len() < MAX_PARTICLES,
            format_args!("a set has under {MAX_PARTICLES} joints"),
        )?;
        for node in &mut tree.nodes[first..] {
            let share = node.depth.saturating_sub(1) as f32 / (deepest.unwrap_or(1) - 1).max(1) as f32;
            node.bone = bones.at(&set.bones, share);
            if !node.children.is_empty() {
                let free = self.turned_by[usize::from(node.joint)].replace(index).is_none();
                self.checks.that(path, free, format_args!("\"{}\" is in another strand already", name(node.joint)))?;
            }
        }
        Ok(())
    }

    /// Where a last joint's added bone ends, in its own frame.
    fn tip(&self, tree: &Tree, leaf: &Node, length: Option<f32>) -> Option<Vec3> {
        let (joint, matrix) = (usize::from(leaf.joint), &self.rest[usize::from(leaf.joint)]);
        let Some(length) = length else { return self.skeleton.joints()[joint].tip };
        let above = self.skeleton.chain_to_top(joint).map(|joint| self.rest[joint].w_axis.truncate());
        let mut starts = leaf.parent.map(|parent| tree.nodes[usize::from(parent)].rest).into_iter().chain(above);
        let start = starts.find(|start| start.distance(leaf.rest) >= SHORTEST_BONE)?;
        let inverse = (matrix.determinant().abs() > 1e-30).then(|| matrix.inverse())?;
        Some(inverse.transform_vector3((leaf.rest - start).normalize() * length)).filter(|offset| offset.is_finite())
    }

    /// Refuses a strand that hangs from a joint which is turned at the same time, or later.
    fn check_order(&self, index: usize, tree: &mut Tree) -> Result<()> {
        let name = |joint: usize| &self.skeleton.joints()[joint].name;
        for root in Vec::from_iter(tree.roots()) {
            for (joint, set) in
                self.skeleton.chain_to_top(root).skip(1).filter_map(|it| Some((it, self.turned_by[it]?)))
            {
                let rule = format_args!(
                    "\"{}\" hangs from \"{}\", so it needs a later set than that",
                    name(root),
                    name(joint)
                );
                self.checks.that(format_args!("sets[{index}]"), set < index, rule)?;
                tree.is_nested = true;
            }
        }
        Ok(())
    }
}
