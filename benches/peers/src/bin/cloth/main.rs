//! The standard cloth in Sinew and in Jolt, at several step counts: time, stretch and depth in the capsules.

#[path = "../../abi.rs"]
mod abi;
mod jolt;
#[path = "../../../../../tests/cloth/standard.rs"]
mod standard;

use std::time::Instant;

use sinew::glam::Vec3;
use standard::*;

/// Periods of the motion over which stretch and depth are measured, and then rounds of timing.
const PERIODS: usize = 5;
const ROUNDS: usize = 6;

trait Subject {
    fn advance(&mut self);
    fn positions(&self, particles: &mut [Vec3; SIDE * SIDE]);
}

struct Sinew {
    object: abi::Object,
    cloth: abi::Asset,
    poses: Vec<Vec<abi::Transform>>,
    frame: usize,
}

impl Sinew {
    fn new(capsules: Capsules, steps: u32, tethers: bool) -> sinew::Result<Self> {
        let file = abi::Asset::load(&package(capsules, steps, tethers)?)?;
        let cloth = file.find("cloth", "cloth");
        let object = abi::Object::new(file.find("skeleton", "rail"), &[file.find("colliders", "capsules"), cloth]);
        let moved = |Vec3 { x, y, z }| [x, y, z, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0];
        let at = |frame| pose(capsules, frame).iter().map(|local| moved(local.translation)).collect();
        let poses: Vec<Vec<_>> = (0..PERIOD).map(at).collect();
        object.step(&poses[0], DT);
        Ok(Self { object, cloth, poses, frame: 0 })
    }
}

impl Subject for Sinew {
    fn advance(&mut self) {
        self.frame += 1;
        self.object.step(&self.poses[self.frame % PERIOD], DT);
    }

    fn positions(&self, particles: &mut [Vec3; SIDE * SIDE]) {
        self.object.deform(self.cloth, particles);
    }
}

struct Entry {
    name: String,
    subject: Box<dyn Subject>,
    /// Over frames, the most and the mean of each frame's worst.
    stretch: [f32; 2],
    depth: f32,
    micros: f64,
}

fn measured(capsules: Capsules, name: String, mut subject: Box<dyn Subject>) -> Entry {
    let (mesh, mut particles) = (grid("square", SIDE), [Vec3::ZERO; SIDE * SIDE]);
    let (mut peak, mut sum, mut depth) = (0.0_f32, 0.0, 0.0_f32);
    for frame in 1..=PERIODS * PERIOD {
        subject.advance();
        subject.positions(&mut particles);
        let worst = stretch(&mesh, &particles);
        (peak, sum) = (peak.max(worst), sum + worst);
        for middle in (0..CAPSULES).map(|index| capsule(capsules, index, frame)) {
            let (low, high) = (middle - Vec3::Y * CAPSULE_HALF_LENGTH, middle + Vec3::Y * CAPSULE_HALF_LENGTH);
            depth = particles.iter().map(|it| CAPSULE_RADIUS - it.distance(it.clamp(low, high))).fold(depth, f32::max);
        }
    }
    Entry { name, subject, stretch: [peak, sum / (PERIODS * PERIOD) as f32], depth, micros: f64::MAX }
}

fn main() -> sinew::Result<()> {
    for capsules in [Capsules::Pushing, Capsules::Still, Capsules::Away] {
        let mut entries = Vec::new();
        let name = |who: &str, steps: u32, tethers: bool| {
            format!("{who}, {steps} steps{}", if tethers { ", tethers" } else { "" })
        };
        for tethers in [false, true] {
            entries.push(measured(
                capsules,
                name("Jolt", 10, tethers),
                Box::new(jolt::Jolt::new(capsules, 10, tethers)),
            ));
        }
        for (steps, tethers) in [(10, false), (8, true), (10, true), (20, true)] {
            let standard = Sinew::new(capsules, steps, tethers)?;
            entries.push(measured(capsules, name("Sinew", steps, tethers), Box::new(standard)));
        }
        for _ in 0..ROUNDS {
            for entry in &mut entries {
                let start = Instant::now();
                (0..PERIOD).for_each(|_| entry.subject.advance());
                entry.micros = entry.micros.min(start.elapsed().as_secs_f64() * 1e6 / PERIOD as f64);
            }
        }
        println!("Capsules: {capsules:?}");
        for Entry { name, stretch, depth, micros, .. } in &entries {
            let ([peak, mean], ratio) = (stretch.map(|share| 100.0 * share), entries[0].micros / micros);
            let depth = 1000.0 * depth;
            println!(
                "  {name:26}{micros:7.0} µs {ratio:5.1}x   stretch: peak {peak:4.1}%, mean {mean:4.1}%   depth {depth:4.1} mm"
            );
        }
    }
    Ok(())
}
