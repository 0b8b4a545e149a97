//! Small recordings that between them use everything that a recording can hold, in awkward ways.

use glam::{Mat4, Quat, Vec2, Vec3, Vec4, vec3};
use sinew_tools::recording::*;

pub const HOSTILE: &str =
    "</script></title><!-- <img src=x onerror=\"console.error('ran')\"> &amp; {payload} \\ ` \u{2028} 騎士";
pub const FRAMES: usize = 40;
pub const FPS: f32 = 20.0;

/// A tube along Y, one metre high, with a seam.
pub fn tube(name: &str, radius: f32) -> Mesh {
    let mut mesh = Mesh { name: name.into(), ..Mesh::default() };
    for ring in 0..9u32 {
        for side in 0..13 {
            let (around, along) = (side as f32 / 12.0, ring as f32 / 8.0);
            let normal = Quat::from_rotation_y(around * std::f32::consts::TAU) * Vec3::Z;
            mesh.positions.push(normal * radius + Vec3::Y * along);
            mesh.normals.push(normal * 3.0);
            mesh.uvs.push(Vec2::new(around * 2.0, along * 2.0));
            let corner = ring * 13 + side;
            if ring < 8 && side < 12 {
                mesh.indices.extend([corner, corner + 1, corner + 14, corner, corner + 14, corner + 13]);
            }
        }
    }
    mesh
}

/// Children come before their parents, and the last joint is a second root.
fn skeleton(name: &str) -> Character {
    let parent = |joint: usize| (joint < 5).then_some(joint + 1);
    let joints = (0..7).map(|joint| Joint { name: format!("joint {joint}"), parent: parent(joint) }).collect();
    Character { name: name.into(), joints, tint: None }
}

/// Eight weights a vertex, which repeat a joint, do not sum to one and are all zero on the first vertex.
fn skinned(name: &str, radius: f32) -> Mesh {
    let mut mesh = tube(name, radius);
    mesh.palette = vec![5, 4, 3, 2, 1, 0, 0];
    mesh.inverse_binds =
        [0, 1, 2, 3, 4, 5, 5].map(|height| Mat4::from_translation(Vec3::Y * -0.2 * height as f32)).into();
    mesh.influences = 8;
    for (vertex, position) in mesh.positions.iter().enumerate() {
        for entry in [0, 1, 2, 3, 4, 5, 6, 2] {
            let gap = position.y - 0.2 * f32::from(entry.min(5));
            mesh.joints.push(entry);
            mesh.weights.push(if vertex == 0 { 0.0 } else { 1.0 / (1.0 + 200.0 * gap * gap) });
        }
    }
    mesh
}

fn bent(place: Vec3, time: f32, worn: Vec<Worn>) -> CharacterFrame {
    let bend = Transform {
        rotation: Quat::from_rotation_z(0.3 * libm::sinf(time * 3.0)),
        ..Transform::from_translation(Vec3::Y * 0.2)
    };
    // Neither unit length nor one sign.
    let flipped = Transform { rotation: bend.rotation * if time < 1.0 { 2.0 } else { -2.0 }, ..bend };
    let joints =
        vec![bend, bend, flipped, bend, bend, Transform::IDENTITY, Transform::from_translation(vec3(0.3, 0.1, 0.0))];
    CharacterFrame { base: Transform::from_translation(place + Vec3::Z * time * 0.3), joints, worn }
}

fn wear(mesh: usize) -> Worn {
    Worn { mesh, ..Worn::default() }
}

/// A 2 × 2 PNG: red, white, transparent and blue.
fn checker() -> Texture {
    let rows = [[0, 220, 40, 30, 255, 255, 255, 255, 255], [0, 0, 0, 0, 0, 30, 70, 220, 255]];
    let pixels = miniz_oxide::deflate::compress_to_vec_zlib(rows.as_flattened(), 1);
    let mut bytes = b"\x89PNG\r\n\x1a\n".to_vec();
    for (kind, data) in [(b"IHDR", &[0, 0, 0, 2, 0, 0, 0, 2, 8, 6, 0, 0, 0][..]), (b"IDAT", &pixels), (b"IEND", &[])] {
        let body = [kind, data].concat();
        let shift = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xedb8_8320);
        let crc = !body.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift));
        bytes.extend([&(data.len() as u32).to_be_bytes()[..], &body, &crc.to_be_bytes()].concat());
    }
    Texture { bytes }
}

fn meshes() -> Vec<Mesh> {
    let mut face = tube("face", 0.15);
    face.colors = face.positions.iter().map(|position| Vec4::new(position.y * 1.5, 0.4, 0.2, 1.0)).collect();
    face.morph_targets = (0..60u32)
        .map(|target| {
            let vertices = if target == 7 { vec![] } else { vec![target + 30, target, target] };
            let positions = vertices.iter().map(|&vertex| face.normals[vertex as usize] * 0.01).collect();
            MorphTarget { name: format!("target {target}"), vertices, positions, normals: Vec::new() }
        })
        .collect();
    face.vertex_frames =
        [0.05, 0.3].map(|radius| Vertices { positions: tube("", radius).positions, normals: Vec::new() }).into();
    let shear = Mat4::from_cols(Vec4::X, Vec4::new(0.3, 0.4, 0.0, 0.0), Vec4::Z, Vec4::W);
    vec![
        Mesh { material: Some(0), ..skinned("body", 0.1) },
        Mesh { material: Some(1), ..skinned("coat", 0.16) },
        Mesh { palette: vec![0], material: Some(2), ..tube("sword", 0.02) },
        Mesh {
            palette: vec![6],
            inverse_binds: vec![shear],
            uvs: Vec::new(),
            material: Some(0),
            ..tube("shield", 0.1)
        },
        face,
        Mesh { normals: Vec::new(), ..tube("cloth", 0.2) },
        Mesh { name: "empty".into(), ..Mesh::default() },
    ]
}

fn frame(index: usize, meshes: &[Mesh]) -> Frame {
    let time = index as f32 / FPS;
    let late = index >= FRAMES / 2;
    let outfit = [0, 3, 6, if late { 1 } else { 2 }].map(wear).into();
    let morph_weights = (0..60).map(|target| 0.5 + 0.5 * libm::sinf(time * 4.0 + target as f32)).collect();
    let face = Worn { morph_weights, tween: Some(Tween { from: 0, to: usize::from(late), t: time / 2.0 }), ..wear(4) };
    let sway = |position: &Vec3| *position + Vec3::X * 0.1 * libm::sinf(time * 5.0 + position.y * 6.0);
    let cloth = Vertices { positions: meshes[5].positions.iter().map(sway).collect(), normals: Vec::new() };
    let feather = |feather: usize| Transform {
        translation: Vec3::Y,
        rotation: Quat::from_rotation_y(feather as f32) * Quat::from_rotation_x(0.4 + time * 0.3),
        scale: Vec3::splat(0.4),
    };
    let simulated = vec![
        Worn { deformed: Some(cloth), ..wear(5) },
        Worn { instances: (0..10 + index / 4).map(feather).collect(), ..wear(2) },
    ];
    let prop =
        |x: f32, worn| CharacterFrame { base: Transform::from_translation(Vec3::X * x), joints: Vec::new(), worn };
    let mut mirrored = bent(Vec3::X, time, vec![wear(0)]);
    mirrored.base.scale = vec3(-1.0, 1.2, 1.0);
    mirrored.joints[1].scale = Vec3::splat((1.0 - time).max(0.0));
    let line = |to: Vec3, category: &'static str| Line {
        from: vec3(-2.0, 0.0, 0.0),
        to,
        color: [20, 160, 255],
        category: category.into(),
    };
    let band = |label: &str, weight| Band { character: 0, track: "moves".into(), label: label.into(), weight };
    let blend = (time * 2.0 - 1.5).clamp(0.0, 1.0);
    Frame {
        characters: vec![
            Some(bent(Vec3::X * -2.0, time, outfit)),
            Some(bent(Vec3::NEG_X, time, Vec::new())),
            Some(prop(0.0, vec![face])),
            (index > 4 && index < 35).then_some(mirrored),
            Some(prop(2.0, simulated)),
        ],
        lines: vec![
            line(vec3(time, 0.0, 1.0), "trajectories"),
            line(Vec3::NAN, "trajectories"),
            line(Vec3::Y, HOSTILE),
        ],
        events: (index % 10 == 5).then(|| Event { character: Some(0), text: HOSTILE.into() }).into_iter().collect(),
        decisions: vec![Decision {
            character: Some(0),
            system: "graph".into(),
            text: format!("late: {late}\n{HOSTILE}"),
        }],
        bands: vec![band("idle", 1.0 - blend), band(HOSTILE, blend)],
    }
}

pub fn everything() -> Recording {
    let meshes = meshes();
    let prop = |name: &str| Character { name: name.into(), ..Character::default() };
    let textured = Material { texture: Some(0), base_color: Vec4::ONE, ..Material::default() };
    Recording {
        title: HOSTILE.into(),
        fps: FPS,
        note: HOSTILE.into(),
        materials: vec![
            textured.clone(),
            Material { double_sided: true, alpha_cutoff: Some(0.5), ..textured },
            Material { texture: Some(1), base_color: Vec4::new(1.5, 0.6, 0.1, 1.0), ..Material::default() },
        ],
        textures: vec![checker(), Texture { bytes: b"not an image".to_vec() }],
        level: vec![
            Placement { mesh: 5, transform: Transform::from_translation(Vec3::Z * -1.5) },
            Placement { mesh: 6, ..Placement::default() },
        ],
        characters: vec![
            skeleton("knight"),
            skeleton(HOSTILE),
            prop("face"),
            Character { tint: Some(vec3(0.3, 1.0, 0.3)), ..skeleton("mirrored") },
            prop("simulated"),
            skeleton("never born"),
        ],
        frames: (0..FRAMES).map(|index| frame(index, &meshes)).collect(),
        meshes,
        metrics: vec![(HOSTILE.into(), 0.012_345_6), ("undefined".into(), f64::NAN)],
        overlays: vec!["trajectories".into()],
        follow: None,
    }
}

pub fn single_frame() -> Recording {
    let mut recording = everything();
    recording.frames.truncate(1);
    recording
}

/// Three hundred characters, ten kilometres from the origin. A third of them have no mesh.
pub fn crowd() -> Recording {
    let member = |index: usize, time: f32| {
        let place = vec3(10_000.0 + (index % 20) as f32, 0.0, (index / 20) as f32);
        Some(bent(place, time + index as f32 * 0.01, if index.is_multiple_of(3) { Vec::new() } else { vec![wear(0)] }))
    };
    let frame = |frame| Frame {
        characters: (0..300).map(|index| member(index, frame as f32 / FPS)).collect(),
        ..Frame::default()
    };
    Recording {
        title: "crowd".into(),
        fps: FPS,
        meshes: vec![skinned("body", 0.1)],
        characters: (0..300).map(|index| skeleton(&format!("member {index}"))).collect(),
        frames: (0..FRAMES).map(frame).collect(),
        ..Recording::default()
    }
}

pub fn nothing() -> Recording {
    Recording { fps: FPS, frames: vec![Frame::default(); 3], ..Recording::default() }
}

/// A tube whose top is twisted by 160°. Its frames show it skinned linearly, by dual quaternions, and untwisted.
pub fn twisted() -> Recording {
    let mut linear = Mesh { palette: vec![0, 1], influences: 2, ..tube("limb", 0.2) };
    linear.joints = [0, 1].repeat(linear.positions.len());
    linear.weights = linear.positions.iter().flat_map(|position| [1.0 - position.y, position.y]).collect();
    let dual = Mesh { dual_quaternion_shares: vec![1.0; linear.positions.len()], ..linear.clone() };
    let frame = |mesh: usize, turn: f32| {
        let joints = vec![Transform::IDENTITY, Transform::new(Vec3::ZERO, Quat::from_rotation_y(turn.to_radians()))];
        let state = CharacterFrame { joints, worn: vec![wear(mesh)], ..CharacterFrame::default() };
        Frame { characters: vec![Some(state)], ..Frame::default() }
    };
    let joints = ["foot", "top"].map(|name| Joint { name: name.into(), parent: None }).into();
    Recording {
        fps: FPS,
        meshes: vec![linear, dual],
        characters: vec![Character { name: "limb".into(), joints, tint: None }],
        frames: vec![frame(0, 160.0), frame(1, 160.0), frame(0, 0.0)],
        ..Recording::default()
    }
}
