//! Which particles of a sheet are linked, for stretch, shear and bend.

use std::collections::BTreeSet;

use super::format::Fabric;
use super::sheet::{Sheet, ordered};
use crate::secondary::solver::{Link, Links, Properties};

/// The angular frequency of a link whose stiffness is one half.
const MIDDLE_FREQUENCY: f32 = 100.0;
/// Two edges continue each other if the cosine between them is below this.
const STRAIGHT: f32 = -0.7;
/// Past this many edges a particle is a hub, such as the tip of a fan, and no bend links cross it.
const MAX_VALENCE: usize = 32;

pub(super) struct Weave {
    pub stretch: Vec<[u16; 2]>,
    /// Both diagonals of each quad.
    pub shear: Vec<[u16; 2]>,
    /// Each spans two edges that continue each other.
    pub bend: Vec<[u16; 2]>,
}

impl Weave {
    pub fn new(sheet: &Sheet) -> Self {
        let (mut stretch, mut shear) = (Vec::new(), BTreeSet::new());
        for (&edge, triangles) in &sheet.edges {
            match other_diagonal(sheet, edge, triangles) {
                Some(other) => shear.extend([edge, other]),
                None => stretch.push(edge),
            }
        }
        let mut bend = BTreeSet::new();
        for (neighbours, &middle) in sheet.neighbours(stretch.iter().copied()).iter().zip(&sheet.positions) {
            let direction = |particle: u16| (sheet.position(particle) - middle).normalize_or_zero();
            for &from in neighbours.iter().filter(|_| neighbours.len() <= MAX_VALENCE) {
                let cosines = neighbours.iter().map(|&to| (direction(from).dot(direction(to)), to));
                let opposite = cosines.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|it| it.0 < STRAIGHT);
                bend.extend(opposite.map(|(_, to)| ordered(from, to)));
            }
        }
        bend.retain(|pair| !sheet.edges.contains_key(pair) && !shear.contains(pair));
        Self { stretch, shear: shear.into_iter().collect(), bend: bend.into_iter().collect() }
    }

    /// In the order of solving: what comes last holds best.
    pub fn links(&self, sheet: &Sheet, fabric: &Fabric, properties: &Properties, step_time: f32) -> [Links; 3] {
        let kinds = [
            (&self.bend, fabric.bend, 0.0),
            (&self.shear, fabric.shear, fabric.compression),
            (&self.stretch, fabric.stretch, fabric.compression),
        ];
        kinds.map(|(pairs, stiffness, compression)| {
            let period = (1.0 - stiffness) / (stiffness * MIDDLE_FREQUENCY);
            let link = |&ends: &[u16; 2]| {
                let longest = sheet.length(ends);
                Link { ends, shortest: longest * (1.0 - compression), longest, compliance: period * period }
            };
            let links: Vec<Link> = pairs.iter().filter(|_| stiffness > 0.0).map(link).collect();
            Links::new(&links, properties, step_time)
        })
    }
}

/// If an edge is the diagonal of a quad, which is when it faces a near right angle on both sides, the other diagonal.
fn other_diagonal(sheet: &Sheet, edge: [u16; 2], triangles: &[usize]) -> Option<[u16; 2]> {
    let corner = |triangle: usize| {
        let corner = sheet.triangles[triangle].into_iter().find(|corner| !edge.contains(corner))?;
        let [a, b] = edge.map(|end| sheet.position(end) - sheet.position(corner));
        let is_longest = sheet.length(edge) > a.length().max(b.length());
        (is_longest && a.normalize_or_zero().dot(b.normalize_or_zero()).abs() < 0.35).then_some(corner)
    };
    let &[first, second] = triangles else { return None };
    Some(ordered(corner(first)?, corner(second)?)).filter(|other| !sheet.edges.contains_key(other))
}
