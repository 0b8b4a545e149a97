//! Draws one frame of a recording on the CPU, lit as the page lights it. Textures are left out.

mod png;
mod raster;
mod surfaces;

use glam::{Quat, Vec3};
use rayon::prelude::*;

use self::raster::{Lens, Raster};
use self::surfaces::Triangle;
use super::tour::{Camera, Shot};
use crate::recording::{Recording, RecordingError};

/// The tangent of half the vertical field of view, as in `js/camera.js`.
const HALF_VIEW: f32 = 0.34;
/// Samples along each side of a pixel.
const SAMPLES: usize = 2;
const SHADOW_SIZE: usize = 1536;
/// These are as in `js/shaders.js`.
const SUNLIGHT: Vec3 = Vec3::new(1.3, 1.196, 1.04);
const HORIZON: Vec3 = Vec3::new(0.82, 0.87, 0.93);
const ZENITH: Vec3 = Vec3::new(0.42, 0.62, 0.88);
const GROUND: Vec3 = Vec3::new(0.165, 0.2, 0.255);

/// A PNG file of what a shot sees when it begins, or at the recording's end if that comes first.
pub fn picture(recording: &Recording, shot: &Shot, [width, height]: [u16; 2]) -> Result<Vec<u8>, RecordingError> {
    recording.check()?;
    let frame = ((shot.at * recording.fps).round() as usize).min(recording.frames.len() - 1);
    let [width, height] = [width, height].map(|side| usize::from(side.max(1)));
    let triangles = surfaces::at_frame(recording, frame);
    let studio = Studio::new(&triangles, shot.camera(recording, frame), [width * SAMPLES, height * SAMPLES]);
    let pixel = |at: usize| {
        let (x, y) = (at % width * SAMPLES, at / width * SAMPLES);
        let sum: Vec3 = (0..SAMPLES * SAMPLES).map(|it| studio.sample(x + it % SAMPLES, y + it / SAMPLES)).sum();
        (sum * 255.0 / (SAMPLES * SAMPLES) as f32).round().to_array().map(|channel| channel as u8)
    };
    Ok(png::encode(width, &(0..width * height).into_par_iter().map(pixel).collect::<Vec<_>>()))
}

/// The triangles as the camera and the sun see them.
struct Studio<'a> {
    triangles: &'a [Triangle],
    seen: Raster,
    lit: Raster,
    sun: Vec3,
    /// The side of a texel of `lit`, in metres.
    texel: f32,
    haze_distance: f32,
}

impl<'a> Studio<'a> {
    fn new(triangles: &'a [Triangle], camera: Camera, size: [usize; 2]) -> Self {
        let turn = Quat::from_rotation_y(camera.yaw_deg.to_radians());
        let back = turn * Quat::from_rotation_x(-camera.pitch_deg.to_radians()) * Vec3::Z;
        let (sun, reach) = (Vec3::new(-0.35, 0.8, 0.55).normalize(), camera.distance * 1.7);
        let middle = camera.target - back.with_y(0.0) * camera.distance * 0.7;
        // From so far away, the sun's rays are as good as parallel.
        let (seen, lit) = rayon::join(
            || Raster::new(Lens::new(camera.target + back * camera.distance, -back, HALF_VIEW, size), triangles),
            || Raster::new(Lens::new(middle + sun * reach * 50.0, -sun, 1.0 / 50.0, [SHADOW_SIZE; 2]), triangles),
        );
        let texel = 2.0 * reach / SHADOW_SIZE as f32;
        Self { triangles, seen, lit, sun, texel, haze_distance: camera.distance * 5.0 + 45.0 }
    }

    /// The sRGB colour of one sample.
    fn sample(&self, x: usize, y: usize) -> Vec3 {
        let (eye, ray) = (self.seen.lens.eye(), self.seen.lens.direction(x, y));
        let Some((index, shares)) = self.seen.hit(self.triangles, x, y) else { return self.backdrop(eye, ray) };
        let Triangle { positions, normals, colors, scenery } = &self.triangles[index];
        let mix = |[a, b, c]: &[Vec3; 3]| *a * shares.x + *b * shares.y + *c * shares.z;
        let front = -(positions[1] - positions[0]).cross(positions[2] - positions[0]).dot(ray).signum();
        let (position, normal, albedo) = (mix(positions), mix(normals).normalize_or(Vec3::Y) * front, mix(colors));
        let light = if *scenery {
            0.78 * self.light(position, normal)
        } else {
            let fill = normal.dot((Vec3::new(-ray.z, 1.0, ray.x) * 0.7 - ray).normalize()).max(0.0);
            self.light(position, normal) + 0.5 * fill * fill - 0.08
        };
        self.develop(albedo * light, eye.distance(position))
    }

    fn backdrop(&self, eye: Vec3, ray: Vec3) -> Vec3 {
        if ray.y >= 0.0 || eye.y <= 0.0 {
            return HORIZON.lerp(ZENITH, 1.0 - libm::expf(-3.2 * ray.y.max(0.0)));
        }
        let range = eye.y / (-ray.y).max(1e-4);
        self.develop(GROUND * self.light(eye + ray * range, Vec3::Y), range)
    }

    fn light(&self, position: Vec3, normal: Vec3) -> Vec3 {
        let ambient = Vec3::new(0.34, 0.29, 0.24).lerp(Vec3::new(0.42, 0.48, 0.58), normal.y * 0.5 + 0.5);
        let exposed = self.lit.visibility(position + (normal * 2.5 + self.sun) * self.texel);
        ambient + SUNLIGHT * normal.dot(self.sun).max(0.0) * exposed
    }

    fn develop(&self, light: Vec3, range: f32) -> Vec3 {
        let color = (light * (1.0 + light / 2.6) / (1.0 + light * 0.62)).clamp(Vec3::ZERO, Vec3::ONE);
        let haze = range / self.haze_distance;
        HORIZON.lerp(color.powf(1.0 / 2.2), 1.0 / (1.0 + haze * haze))
    }
}
