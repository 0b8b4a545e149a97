//! Scatters feathers evenly, with no two much closer than their spacing.

use glam::Vec3;

use super::grid::Grid;
use super::groom::{Groom, Spot};
use crate::base::random::Random;

/// Skin whose length factor is below this is bare.
const BARE: f32 = 0.1;
/// Places that are tried for a feather, before it takes the roomiest.
const TRIES: usize = 10;
/// The distance that is room enough, as a share of the spacing in a square grid.
const ROOM: f32 = 0.8;

/// `count` spots, and their usual distance apart. There are none if all the skin is bare.
pub(super) fn scatter(groom: &Groom, count: usize, random: &mut Random) -> Option<(Vec<Spot>, f32)> {
    // Short feathers stand closer, and so cover the skin as well as long ones.
    let crowding =
        |(&density, &length): (&f32, &f32)| if length < BARE { 0.0 } else { density / (length * length).max(0.16) };
    let crowding: Vec<f32> = groom.densities.iter().zip(&groom.lengths).map(crowding).collect();
    let triangles: &[[u32; 3]] = groom.mesh.source().indices.as_chunks().0;
    let (mut total, mut covered, mut totals) = (0.0, 0.0, Vec::with_capacity(triangles.len()));
    for &vertices in triangles {
        let [a, b, c] = vertices.map(|vertex| groom.positions[vertex as usize]);
        let (area, crowding) =
            (0.5 * (b - a).cross(c - a).length(), Spot { vertices, shares: [1.0 / 3.0; 3] }.mix(&crowding));
        total += f64::from(area * crowding);
        covered += if crowding > 0.0 { f64::from(area) } else { 0.0 };
        totals.push(total);
    }
    if !(1e-12..1e24).contains(&total) {
        return None;
    }
    let (spacing, area_each) = ((covered / count as f64).sqrt() as f32, (total / count as f64) as f32);
    let mut grid = Grid::new(2.0 * spacing, count);
    let (mut spots, mut places): (Vec<Spot>, Vec<(Vec3, Vec3)>) = Default::default();
    for _ in 0..count {
        let mut best: Option<(f32, Spot)> = None;
        for _ in 0..TRIES {
            let drawn = total * ((random.bits() >> 11) as f64 / (1u64 << 53) as f64);
            let vertices = triangles[totals.partition_point(|&sum| sum <= drawn).min(triangles.len() - 1)];
            let (out, across) = (random.between(0.0, 1.0).sqrt(), random.between(0.0, 1.0));
            let spot = Spot { vertices, shares: [1.0 - out, out * (1.0 - across), out * across] };
            let (point, normal) = (spot.mix(&groom.positions), spot.mix(&groom.normals));
            let wanted = ROOM * (area_each / spot.mix(&crowding).max(1e-6)).sqrt();
            let mut room = wanted * wanted;
            grid.near(point, wanted, |other| {
                // The far side of an ear or a wing does not crowd this one.
                if places[other].1.dot(normal) > 0.0 {
                    room = room.min(places[other].0.distance_squared(point));
                }
            });
            let room = if spot.mix(&groom.lengths) < BARE { -1.0 } else { room / (wanted * wanted) };
            best = best.filter(|best| best.0 >= room).or(Some((room, spot)));
            if room >= 1.0 {
                break;
            }
        }
        let (_, spot) = best?;
        grid.add(spot.mix(&groom.positions));
        places.push((spot.mix(&groom.positions), spot.mix(&groom.normals)));
        spots.push(spot);
    }
    Some((spots, spacing))
}
