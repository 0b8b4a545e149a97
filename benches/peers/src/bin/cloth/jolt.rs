//! The standard cloth as a Jolt soft body, with the same links and compliances.

use std::ffi::c_void;

use sinew::glam::Vec3;

use crate::standard::*;

#[repr(C)]
struct Link(u32, u32, f32);

#[repr(C)]
struct Setup {
    particles: *const Vec3,
    links: *const Link,
    capsules: *const Vec3,
    counts: [u32; 5],
    sizes: [f32; 5],
}

#[link(name = "jolt", kind = "static")]
#[link(name = "stdc++")]
unsafe extern "C" {
    fn jolt_create(setup: &Setup) -> *mut c_void;
    fn jolt_step(scene: *mut c_void, pin_velocity: &Vec3, capsules: &[Vec3; CAPSULES], dt: f32);
    fn jolt_read(scene: *mut c_void, particles: &mut [Vec3; SIDE * SIDE]);
    fn jolt_destroy(scene: *mut c_void);
}

/// What the standard cloth's bend stiffness of 0.3 comes to.
const BEND_COMPLIANCE: f32 = (0.7 / 30.0) * (0.7 / 30.0);

fn links() -> Vec<Link> {
    let side = SIDE as i32;
    let kinds = [(2, 0, BEND_COMPLIANCE), (0, 2, BEND_COMPLIANCE), (1, 1, 0.0), (-1, 1, 0.0), (1, 0, 0.0), (0, 1, 0.0)];
    let from = |particle: i32| {
        kinds.into_iter().filter_map(move |(across, down, compliance)| {
            let (column, row) = (particle % side + across, particle / side + down);
            let fits = (0..side).contains(&column) && (1..side).contains(&row);
            fits.then_some(Link(particle as u32, (row * side + column) as u32, compliance))
        })
    };
    (0..side * side).flat_map(from).collect()
}

pub struct Jolt {
    scene: *mut c_void,
    /// For each frame of the period, the pins' velocity and the capsules' places.
    moves: Vec<(Vec3, [Vec3; CAPSULES])>,
    frame: usize,
}

impl Jolt {
    pub fn new(capsules: Capsules, steps: u32, tethers: bool) -> Self {
        let at = |frame: usize| {
            ((rail(frame) - rail(frame + PERIOD - 1)) / DT, std::array::from_fn(|it| capsule(capsules, it, frame)))
        };
        let (particles, links) = (grid("square", SIDE).positions, links());
        assert_eq!(links.len(), 5765);
        let moves: Vec<(Vec3, [Vec3; CAPSULES])> = (0..PERIOD).map(at).collect();
        let setup = Setup {
            particles: particles.as_ptr(),
            links: links.as_ptr(),
            capsules: moves[0].1.as_ptr(),
            counts: [SIDE as u32, links.len() as u32, CAPSULES as u32, steps, tethers.into()],
            sizes: [CAPSULE_RADIUS, CAPSULE_HALF_LENGTH, THICKNESS, FRICTION, 0.5],
        };
        // SAFETY: the arrays are as long as the counts say, and are copied.
        Self { scene: unsafe { jolt_create(&setup) }, moves, frame: 0 }
    }
}

impl crate::Subject for Jolt {
    fn advance(&mut self) {
        self.frame += 1;
        let (velocity, capsules) = &self.moves[self.frame % PERIOD];
        // SAFETY: the scene lives until this is dropped.
        unsafe { jolt_step(self.scene, velocity, capsules, DT) }
    }

    fn positions(&self, particles: &mut [Vec3; SIDE * SIDE]) {
        // SAFETY: the same.
        unsafe { jolt_read(self.scene, particles) }
    }
}

impl Drop for Jolt {
    fn drop(&mut self) {
        // SAFETY: nothing uses the scene after this.
        unsafe { jolt_destroy(self.scene) }
    }
}
