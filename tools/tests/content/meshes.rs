//! Surfaces, skins and scenery.

use glam::Vec3;
use sinew::{MeshBinding, MeshSource};
use sinew_tools::content::{Body, Rig, level};

use crate::{MODELS, model};

fn triangles(mesh: &MeshSource) -> impl Iterator<Item = [Vec3; 3]> {
    mesh.indices.chunks(3).map(|corners| [0, 1, 2].map(|corner| mesh.positions[corners[corner] as usize]))
}

fn volume(mesh: &MeshSource) -> f32 {
    triangles(mesh).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

/// The height of the top surface above a point.
fn height_at(mesh: &MeshSource, x: f32, z: f32) -> f32 {
    let hits = triangles(mesh).filter_map(|triangle| cast(triangle, Vec3::new(x, 100.0, z), Vec3::NEG_Y));
    100.0 - hits.filter(|hit| hit.1).map(|hit| hit.0).fold(f32::MAX, f32::min)
}

/// How far a ray goes to a triangle, and whether it meets the front.
fn cast([a, b, c]: [Vec3; 3], from: Vec3, direction: Vec3) -> Option<(f32, bool)> {
    let normal = (b - a).cross(c - a);
    let distance = normal.dot(a - from) / normal.dot(direction);
    let hit = from + direction * distance;
    let inside = [(a, b), (b, c), (c, a)].iter().all(|&(p, q)| (q - p).cross(hit - p).dot(normal) >= 0.0);
    (distance.is_finite() && inside).then_some((distance, normal.dot(direction) < 0.0))
}

#[test]
fn only_front_faces_show_from_outside() {
    for mesh in MODELS.iter().flat_map(|model| &model.meshes).filter(|mesh| !mesh.material.double_sided) {
        let samples = mesh.indices.len() / 3 / 40;
        for (index, [a, b, c]) in triangles(mesh).enumerate().step_by(samples.max(1)) {
            let turn = index as f32;
            let direction = Vec3::new(turn.sin(), (1.7 * turn).cos(), turn.cos()).normalize();
            let from = (a + b + c) / 3.0 - direction * 3.0;
            let nearest = triangles(mesh).filter_map(|triangle| cast(triangle, from, direction));
            let nearest = nearest.min_by(|a, b| a.0.total_cmp(&b.0));
            assert!(nearest.is_none_or(|hit| hit.1), "{} shows a back face near {a}", mesh.name);
        }
        assert!(mesh.normals.iter().all(|normal| normal.is_normalized()), "{}", mesh.name);
    }
}

#[test]
fn skins_sum_to_one_and_bind_at_rest() {
    for model in MODELS.iter() {
        let rest = model.skeleton.rest_matrices();
        for mesh in &model.meshes {
            let MeshBinding::Skinned { skin } = &mesh.binding else { continue };
            assert!(skin.weights.chunks(4).all(|weights| (weights.iter().sum::<f32>() - 1.0).abs() < 1e-5));
            for (name, inverse_bind) in skin.joints.iter().zip(&skin.inverse_binds) {
                let palette = rest[model.skeleton.joint_index(name).unwrap()] * *inverse_bind;
                assert!(palette.abs_diff_eq(glam::Mat4::IDENTITY, 1e-5), "{name} of {}", mesh.name);
            }
        }
    }
}

#[test]
fn bodies_stand_on_the_ground_at_their_stature() {
    let lanky = Body { stature: 2.1, girth: 0.8, legs: 1.2, ..Body::STANDARD };
    for body in [Body::STANDARD, Body::STOCKY, lanky] {
        let rig = Rig::new("body", &body);
        let heights = rig.mesh().positions.into_iter().map(|position| position.y);
        let (low, high) = heights.fold((f32::MAX, f32::MIN), |(low, high), y| (low.min(y), high.max(y)));
        assert!(low.abs() < 0.002 && (high - body.stature).abs() < 0.01, "{low} to {high}");
        assert_eq!(rig.skeleton().joint_count(), 67);
    }
    let absurd = Rig::new("body", &Body { stature: f32::NAN, girth: -3.0, legs: f32::INFINITY, ..Body::STANDARD });
    assert!(absurd.mesh().positions.iter().all(|position| position.is_finite()));
}

#[test]
fn garments_use_some_of_the_mannequins_joints() {
    let wearer = &model("mannequin").skeleton;
    for garment in ["helmet", "vest"].map(|name| &model(name).skeleton) {
        assert!(garment.joint_count() < 10);
        for joint in garment.joints() {
            assert_eq!(joint.rest, wearer.joints()[wearer.joint_index(&joint.name).unwrap()].rest);
        }
    }
}

#[test]
fn the_bird_beats_its_wings_in_even_steps() {
    let frames = &model("bird").meshes[0].frames;
    let tip =
        (0..frames[0].positions.len()).max_by(|&a, &b| frames[0].positions[a].x.total_cmp(&frames[0].positions[b].x));
    let path: Vec<_> = frames.iter().map(|frame| frame.positions[tip.unwrap()]).collect();
    assert!(path.iter().any(|tip| tip.y > 0.25) && path.iter().any(|tip| tip.y < -0.15));
    assert!((0..path.len()).all(|frame| path[frame].distance(path[(frame + 1) % path.len()]) < 0.17));
    assert!(frames.iter().flat_map(|frame| &frame.normals).all(|normal| normal.is_normalized()));
}

#[test]
fn scenery_has_the_measures_asked_for() {
    assert!((volume(&level::block(Vec3::ONE, Vec3::new(1.0, 2.0, 3.0))) - 6.0).abs() < 1e-4);
    assert!((height_at(&level::ramp(2.0, 4.0, 1.0), 0.3, 3.0) - 0.75).abs() < 1e-4);
    assert!((height_at(&level::stairs(2.0, 5, 0.2, 0.3), 0.3, 0.7) - 0.6).abs() < 1e-4);
    assert!(height_at(&level::ground(10.0), 4.9, -4.8).abs() < 1e-4);
    let hills = level::terrain(40.0, 1.5, 3);
    assert!(height_at(&hills, 0.001, 0.002).abs() < 0.01);
    assert!(
        hills.positions.iter().all(|point| point.y.abs() <= 1.5) && hills.positions.iter().any(|point| point.y > 0.75)
    );
    assert!(hills.normals.iter().all(|normal| normal.y > 0.6));
    assert_ne!(hills.positions, level::terrain(40.0, 1.5, 4).positions);
}
