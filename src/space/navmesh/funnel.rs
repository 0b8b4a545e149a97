//! Pulls a string taut through a row of gates.

use glam::{Vec3, Vec3Swizzles};

/// Square metres. A gate that passes this near to the apex has been passed already.
const TOUCHING: f32 = 1e-8;

/// Appends `start` and each gate's end that the string bends around, until there are `most` corners.
pub(super) fn pull(start: Vec3, gates: &[[Vec3; 2]], most: usize, corners: &mut Vec<Vec3>) {
    let (mut apex, mut next) = (start, 0);
    corners.push(start);
    while corners.len() < most {
        let Some((corner, gate)) = next_corner(apex, &gates[next..]) else { return };
        corners.push(corner);
        (apex, next) = (corner, next + gate + 1);
    }
}

/// Narrows the view from `apex` gate by gate, until one side crosses the other. That other is the corner.
fn next_corner(apex: Vec3, gates: &[[Vec3; 2]]) -> Option<(Vec3, usize)> {
    let touches = |gate: &[Vec3; 2]| super::nearest_on(*gate, apex.xz()).xz().distance_squared(apex.xz()) < TOUCHING;
    let first = gates.iter().position(|gate| !touches(gate))?;
    let mut sides = gates[first].map(|end| (end, first));
    for (index, gate) in gates.iter().enumerate().skip(first + 1) {
        for (side, inward) in [(0, -1.0), (1, 1.0)] {
            let past = |limit: Vec3| inward * (limit - apex).xz().perp_dot((gate[side] - apex).xz());
            if past(sides[side].0) >= 0.0 {
                if past(sides[1 - side].0) > 0.0 {
                    return Some(sides[1 - side]);
                }
                sides[side] = (gate[side], index);
            }
        }
    }
    None
}
