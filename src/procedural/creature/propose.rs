//! Proposes a rig from the shape of a skeleton at rest. Names play no part.

use glam::Vec3;

use super::legs::MAX_LEG_JOINTS;
use crate::base::error::{Result, error};
use crate::rig::Skeleton;

struct Tree<'a> {
    skeleton: &'a Skeleton,
    places: Vec<Vec3>,
    children: Vec<Vec<usize>>,
    /// Of the highest joint.
    height: f32,
}

/// The text of a rig's file.
pub(super) fn propose(skeleton: &Skeleton) -> Result<String> {
    let tree = Tree::new(skeleton);
    let refuse = |cause: &str| error!(NotFound, "no creature rig can be proposed for \"{}\": {cause}", skeleton.name());
    let mut legs = tree.legs();
    if legs.len() < 2 {
        return Err(refuse("at rest it needs two or more legs of two or more segments that reach down to Y = 0"));
    }
    // From the front, and the left of a pair first.
    let rank = |leg: &[usize]| tree.places[leg[0]].dot(Vec3::new(0.01, 0.0, 1.0));
    legs.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
    let girdles: Vec<usize> = legs.iter().filter_map(|leg| skeleton.parent(leg[0])).collect();
    let carries_all = |&joint: &usize| girdles.iter().all(|&girdle| skeleton.is_within(girdle, joint));
    let hips =
        skeleton.chain_to_top(girdles[0]).find(carries_all).ok_or_else(|| refuse("no joint carries all its legs"))?;
    let chest = girdles[0];
    let mut spine: Vec<usize> = skeleton.chain_to_top(chest).take_while(|&joint| joint != hips).chain([hips]).collect();
    spine.reverse();

    let is_free = |joint: &usize| !spine.contains(joint) && !legs.iter().any(|leg| skeleton.is_within(leg[0], *joint));
    let branches = |top: usize| tree.children[top].iter().copied().filter(is_free).filter(|&it| tree.is_central(it));
    let ahead = |top: usize| tree.places[*tree.main_line(top).last().unwrap_or(&top)] - tree.places[chest];
    let neck =
        branches(chest).filter(|&top| ahead(top).z + ahead(top).y > 0.0).max_by_key(|&top| skeleton.branch_size(top));
    let behind = |&top: &usize| {
        tree.main_line(top).last().is_some_and(|&end| tree.places[end].z < tree.places[hips].z - 0.1 * tree.height)
    };
    let tail =
        branches(hips).filter(|&top| Some(top) != neck).filter(behind).max_by_key(|&top| skeleton.branch_size(top));

    let name = |joint: usize| serde_json::Value::from(skeleton.joints()[joint].name.as_str()).to_string();
    let list = |joints: &[usize]| format!("[{}]", joints.iter().map(|&it| name(it)).collect::<Vec<_>>().join(", "));
    let mut keys =
        vec![r#""kind": "creature_rig""#.to_owned(), r#""version": 1"#.into(), format!(r#""spine": {}"#, list(&spine))];
    keys.extend(tail.map(|top| format!(r#""tail": {}"#, list(&tree.main_line(top)))));
    let leg = |chain: &Vec<usize>| {
        let (joints, toes) = tree.split_leg(chain);
        format!("\n    {{ \"joints\": {}, \"toes\": {} }}", list(joints), list(toes))
    };
    keys.push(format!("\"legs\": [{}\n  ]", legs.iter().map(leg).collect::<Vec<_>>().join(",")));
    if let Some((neck, head)) = neck.and_then(|top| tree.split_neck(top)) {
        keys.push(format!(r#""head": {{ "neck": {}, "joint": {} }}"#, list(&neck), name(head)));
    }
    Ok(format!("{{\n  {}\n}}", keys.join(",\n  ")))
}

impl<'a> Tree<'a> {
    fn new(skeleton: &'a Skeleton) -> Self {
        let places: Vec<Vec3> = skeleton.rest_matrices().iter().map(|matrix| matrix.w_axis.truncate()).collect();
        let mut children = vec![Vec::new(); places.len()];
        for joint in skeleton.parents_first().rev() {
            if let Some(parent) = skeleton.parent(joint) {
                children[parent].push(joint);
            }
        }
        Self { skeleton, height: places.iter().map(|place| place.y).fold(0.0, f32::max), places, children }
    }

    fn is_central(&self, joint: usize) -> bool {
        (self.places[joint].x - self.places[self.skeleton.root()].x).abs() < 0.01 * self.height
    }

    /// A joint, its largest child, and so on.
    fn main_line(&self, top: usize) -> Vec<usize> {
        let next =
            |&joint: &usize| self.children[joint].iter().copied().max_by_key(|&child| self.skeleton.branch_size(child));
        std::iter::successors(Some(top), next).collect()
    }

    /// Each branch that leaves the middle well above the ground and comes down to it, as far as its foremost low end.
    fn legs(&self) -> Vec<Vec<usize>> {
        let mut legs: Vec<Vec<usize>> = Vec::new();
        for end in (0..self.places.len()).filter(|&joint| self.children[joint].is_empty()) {
            let mut chain: Vec<usize> =
                self.skeleton.chain_to_top(end).take_while(|&it| !self.is_central(it)).collect();
            chain.reverse();
            chain.dedup_by(|below, above| self.places[*below].distance(self.places[*above]) < 1e-3 * self.height);
            let Some(&top) = chain.first().filter(|&&top| chain.len() >= 3 && self.skeleton.parent(top).is_some())
            else {
                continue;
            };
            let (hip, foot) = (self.places[top], self.places[end]);
            if hip.y < 0.2 * self.height || foot.y.abs() > 0.2 * hip.y {
                continue;
            }
            let merit = |chain: &[usize]| (chain.len(), self.places[chain[chain.len() - 1]].z);
            match legs.iter_mut().find(|leg| leg[0] == top) {
                Some(leg) if merit(&chain) > merit(leg) => *leg = chain,
                Some(_) => {}
                None => legs.push(chain),
            }
        }
        legs
    }

    /// The joints from the hip to the foot, and the toes.
    fn split_leg<'c>(&self, chain: &'c [usize]) -> (&'c [usize], &'c [usize]) {
        let (place, middle) = (|index: usize| self.places[chain[index]], self.places[self.skeleton.root()].x);
        let foot_below = |hip: usize| {
            (hip + 2..chain.len()).find(|&it| place(it).y < 0.25 * place(hip).y).unwrap_or(chain.len() - 1)
        };
        // A shoulder blade or a pelvic bone leads out from the middle to where the leg begins.
        let girdle = foot_below(0) >= 3 && (place(0).x - middle).abs() < 0.8 * (place(1).x - middle).abs();
        let foot = foot_below(girdle.into());
        (&chain[usize::from(girdle).max((foot + 1).saturating_sub(MAX_LEG_JOINTS))..=foot], &chain[foot + 1..])
    }

    /// The head is where the neck forks into jaws, ears and eyes, or else its end.
    fn split_neck(&self, top: usize) -> Option<(Vec<usize>, usize)> {
        let line = self.main_line(top);
        let mut head = line.iter().position(|&joint| self.children[joint].len() > 1).unwrap_or(line.len() - 1);
        // Some rigs hang the ears from the snout. A head is the highest joint of its line that has a bone ahead.
        while head > 1 && self.places[line[head]].y < self.places[line[head - 1]].y - 0.02 * self.height {
            head -= 1;
        }
        (head > 0).then(|| (line[..head].to_vec(), line[head]))
    }
}
