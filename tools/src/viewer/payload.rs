//! What the page is given: the length of a JSON manifest, the manifest, and the tables and images that it points into.
//! `js/payload.js` describes the manifest's fields.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::table::Table;
use super::tour::{self, Camera, Shot};
use crate::recording::{Continuing, Line, Materials, Mesh, Offsets, Recording, Slot, SlotKind, Slots, Tidy, Transform};

/// Steps of quantisation. Lengths are in metres.
const POSITION_STEP: f32 = 1e-4;
const SIMULATED_POSITION_STEP: f32 = 2.5e-4;
const LINE_STEP: f32 = 1e-3;
const ROTATION_STEP: f32 = 1.0 / 8192.0;
const INSTANCE_ROTATION_STEP: f32 = 1.0 / 256.0;
const NORMAL_STEP: f32 = 1.0 / 128.0;
/// A share of the longest hair.
const HAIR_STEP: f32 = 1.0 / 48.0;
const UV_STEP: f32 = 1.0 / 16384.0;
const WEIGHT_STEP: f32 = 1.0 / 1024.0;
/// For values whose unit is unknown, such as vertices before their inverse binds: a share of the largest.
const RELATIVE_STEP: f32 = 1.0 / 16384.0;

pub(super) fn encode(recording: &Recording, shots: &[Shot]) -> Vec<u8> {
    let mut encoder = Encoder { recording, data: Vec::new() };
    let manifest = encoder.manifest(shots).to_string();
    [&(manifest.len() as u32).to_le_bytes(), manifest.as_bytes(), &encoder.data].concat()
}

struct Encoder<'a> {
    recording: &'a Recording,
    data: Vec<u8>,
}

impl Encoder<'_> {
    fn manifest(&mut self, shots: &[Shot]) -> Value {
        let recording = self.recording;
        let frames = || recording.frames.iter().enumerate();
        let events = frames().flat_map(|(index, frame)| {
            frame
                .events
                .iter()
                .map(move |event| json!({ "frame": index, "character": event.character, "text": event.text }))
        });
        let level = recording.level.iter().map(
            |placed| json!({ "mesh": placed.mesh, "transform": numbers(&placed.transform.continuing(Quat::IDENTITY)) }),
        );
        let textures = recording.textures.iter().map(|texture| {
            self.data.extend(&texture.bytes);
            json!({ "start": self.data.len() - texture.bytes.len(), "end": self.data.len() })
        });
        let textures: Value = textures.collect();
        let mut tracks = self.tracks();
        let characters = tracks.iter_mut().enumerate().map(|(index, tracks)| self.character(index, tracks.take()));
        let characters: Value = characters.collect();
        json!({
            "title": recording.title,
            "note": recording.note,
            "fps": recording.fps,
            "frames": recording.frames.len(),
            "follow": recording.follow,
            "overlays": recording.overlays,
            // As text, since JSON has no infinity.
            "metrics": recording.metrics.iter().map(|(name, value)| json!([name, value.to_string()])).collect::<Value>(),
            "textures": textures,
            "meshes": recording.meshes.iter().map(|mesh| self.mesh(mesh)).collect::<Value>(),
            "level": level.collect::<Value>(),
            "characters": characters,
            "lines": self.lines(),
            "events": events.collect::<Value>(),
            "decisions": self.decisions(),
            "cameras": (!shots.is_empty()).then(|| self.cameras(shots)),
            "captions": shots.iter().map(|shot| json!([shot.at, shot.caption])).collect::<Value>(),
        })
    }

    fn cameras(&mut self, shots: &[Shot]) -> usize {
        let mut table = Table::new([POSITION_STEP; 6]);
        for camera in (0..self.recording.frames.len()).filter_map(|frame| tour::camera(self.recording, shots, frame)) {
            let Camera { target, yaw_deg, pitch_deg, distance } = camera;
            table.row([target.x, target.y, target.z, yaw_deg.rem_euclid(360.0), pitch_deg, distance]);
        }
        table.write(&mut self.data)
    }

    fn single_row(&mut self, steps: impl Into<Vec<f32>>, values: impl IntoIterator<Item = f32>) -> usize {
        Table::new(steps).row(values).write(&mut self.data)
    }

    fn mesh(&mut self, mesh: &Mesh) -> Value {
        let step = largest(mesh.positions.iter().copied()) * RELATIVE_STEP / 2.0;
        let step = step.min(POSITION_STEP.max(step / 16.0));
        let mut shapes = Table::new(vertex_steps(step));
        shapes.row(vertices(mesh, &mesh.positions, &mesh.normals));
        for shape in &mesh.vertex_frames {
            shapes.row(vertices(mesh, &shape.positions, &shape.normals));
        }
        let mut morphs = Table::new([&[1.0][..], &vertex_steps(step)].concat());
        for target in &mesh.morph_targets {
            morphs.row(target.offsets().into_iter().flat_map(|(vertex, [position, normal])| {
                [vertex as f32, position.x, position.y, position.z, normal.x, normal.y, normal.z]
            }));
        }
        let weights = if mesh.influences == 0 { Vec::new() } else { mesh.tidy_weights() };
        let influences = weights.iter().map(Vec::len).max().unwrap_or(0);
        let padded = weights.iter().flat_map(|pairs| {
            (0..influences)
                .flat_map(|index| pairs.get(index).map_or([0.0; 2], |&(joint, weight)| [joint.into(), weight]))
        });
        let binds = (0..mesh.palette.len())
            .flat_map(|entry| mesh.inverse_bind(entry).transpose().to_cols_array().into_iter().take(12));
        let looks = mesh.instance_looks.iter().flat_map(|(color, uv)| [color.x, color.y, color.z, uv.x, uv.y]);
        let material = self.recording.material_of(mesh);
        json!({
            "shapes": shapes.write(&mut self.data),
            "morphs": morphs.write(&mut self.data),
            "uvs": self.single_row([UV_STEP; 2], mesh.uvs.iter().flat_map(|uv| uv.to_array())),
            "colors": self.single_row([WEIGHT_STEP; 4], mesh.colors.iter().flat_map(|color| color.to_array())),
            "indices": self.single_row([1.0], mesh.indices.iter().map(|&index| index as f32)),
            "weights": self.single_row([1.0, WEIGHT_STEP].repeat(influences.max(1)), padded),
            "dualShares": self.single_row([WEIGHT_STEP], mesh.dual_quaternion_shares.iter().copied()),
            "looks": self.single_row([WEIGHT_STEP, WEIGHT_STEP, WEIGHT_STEP, UV_STEP, UV_STEP], looks),
            "influences": influences,
            "palette": mesh.palette,
            "inverseBinds": binds.collect::<Value>(),
            "flat": mesh.normals.is_empty(),
            "color": material.base_color.to_array(),
            "texture": material.texture,
            "doubleSided": material.double_sided,
            "alphaCutoff": material.alpha_cutoff,
        })
    }

    fn character(&mut self, index: usize, tracks: Value) -> Value {
        let recording = self.recording;
        let character = &recording.characters[index];
        let states = || recording.frames.iter().map(|frame| frame.character(index));
        let mut steps = transform_steps(
            POSITION_STEP,
            ROTATION_STEP / 4.0,
            states().flatten().map(|state| &state.base),
            RELATIVE_STEP,
        )
        .to_vec();
        for joint in 0..character.joints.len() {
            let track = || states().flatten().map(|state| &state.joints[joint]);
            // An ancestor may scale a joint up a hundredfold, so a short offset is kept finer.
            let step = POSITION_STEP.min(largest(track().map(|key| key.translation)) * RELATIVE_STEP * 8.0).max(1e-7);
            steps.extend(transform_steps(step, ROTATION_STEP, track(), RELATIVE_STEP));
        }
        let mut poses = Table::new(steps);
        let mut rotations = vec![Quat::IDENTITY; character.joints.len() + 1];
        for state in states() {
            let transforms = state.into_iter().flat_map(|state| [&state.base].into_iter().chain(&state.joints));
            poses.row(continuous(transforms, &mut rotations));
        }
        json!({
            "name": character.name,
            "joints": character.joints.iter().map(|joint| joint.name.as_str()).collect::<Value>(),
            "parents": character.joints.iter().map(|joint| joint.parent.map_or(-1, |parent| parent as i64)).collect::<Value>(),
            "order": character.parents_first(),
            "tint": character.tint.map(|tint| tint.to_array()),
            "poses": poses.write(&mut self.data),
            "slots": recording.slots(index).iter().map(|slot| self.slot(slot)).collect::<Value>(),
            "tracks": tracks,
        })
    }

    /// A table with a row for each frame, which is empty while the mesh is not worn.
    fn slot(&mut self, slot: &Slot<'_>) -> Value {
        let mesh = &self.recording.meshes[slot.mesh];
        let (kind, table) = match slot.kind {
            SlotKind::Posed => ("posed", posed_table(slot, mesh)),
            SlotKind::Deformed => {
                let mut table = Table::new(vertex_steps(SIMULATED_POSITION_STEP));
                for worn in &slot.frames {
                    let shape = worn.and_then(|worn| worn.deformed.as_ref());
                    table.row(shape.into_iter().flat_map(|shape| vertices(mesh, &shape.positions, &shape.normals)));
                }
                ("deformed", table)
            }
            SlotKind::Instanced => {
                let all = slot.frames.iter().flatten().flat_map(|worn| &worn.instances);
                let mut table = Table::new(transform_steps(LINE_STEP, INSTANCE_ROTATION_STEP, all, WEIGHT_STEP));
                let mut rotations = Vec::new();
                for worn in &slot.frames {
                    let instances = worn.map_or(&[][..], |worn| &worn.instances);
                    rotations.resize(instances.len(), Quat::IDENTITY);
                    table.row(continuous(instances.iter(), &mut rotations));
                }
                ("instanced", table)
            }
            SlotKind::Shells => {
                let all = || slot.frames.iter().map(|worn| worn.and_then(|worn| worn.shells.as_ref()));
                let longest = largest(all().flatten().flat_map(|shells| shells.tips.iter().copied()));
                let mut table = Table::new([1.0, longest * HAIR_STEP, longest * HAIR_STEP, longest * HAIR_STEP]);
                for shells in all() {
                    table.row(
                        shells
                            .iter()
                            .flat_map(|it| it.tips.iter().flat_map(|tip| [it.count as f32, tip.x, tip.y, tip.z])),
                    );
                }
                ("shells", table)
            }
        };
        json!({ "mesh": slot.mesh, "kind": kind, "table": table.write(&mut self.data) })
    }

    fn lines(&mut self) -> Value {
        let frames = &self.recording.frames;
        let all = frames.iter().flat_map(|frame| &frame.lines);
        let categories: std::collections::BTreeSet<&str> = all.map(|line| &*line.category).collect();
        let encode = |category: &str| {
            let mut table = Table::new([[LINE_STEP; 3], [LINE_STEP; 3], [1.0; 3]].concat());
            let wanted = |line: &&Line| line.category == category && (line.to - line.from).is_finite();
            for frame in frames {
                table.row(frame.lines.iter().filter(wanted).flat_map(|line| {
                    [line.from.to_array(), (line.to - line.from).to_array(), line.color.map(f32::from)]
                        .into_iter()
                        .flatten()
                }));
            }
            json!({ "name": category, "table": table.write(&mut self.data) })
        };
        categories.into_iter().map(encode).collect()
    }

    /// Each character's timeline tracks, in order of first appearance.
    fn tracks(&mut self) -> Vec<Value> {
        struct Track<'a> {
            name: &'a str,
            labels: Vec<&'a str>,
            rows: Vec<Vec<f32>>,
        }
        let frames = &self.recording.frames;
        let mut characters: Vec<Vec<Track<'_>>> = self.recording.characters.iter().map(|_| Vec::new()).collect();
        for (index, frame) in frames.iter().enumerate() {
            for band in frame.bands.iter().filter(|band| band.weight > 0.0) {
                let new_track =
                    || Track { name: &band.track, labels: Vec::new(), rows: vec![Vec::new(); frames.len()] };
                let tracks = &mut characters[band.character];
                let track = find_or_push(tracks, |track| track.name == band.track, new_track);
                let track = &mut tracks[track];
                let label = find_or_push(&mut track.labels, |&label| label == band.label, || &band.label);
                track.rows[index].extend([label as f32, band.weight]);
            }
        }
        let mut encode = |track: Track<'_>| {
            let mut table = Table::new([1.0, WEIGHT_STEP]);
            for row in track.rows {
                table.row(row);
            }
            json!({ "name": track.name, "labels": track.labels, "table": table.write(&mut self.data) })
        };
        characters.into_iter().map(|tracks| tracks.into_iter().map(&mut encode).collect()).collect()
    }

    /// For each character and system, the frames at which what it says changes.
    fn decisions(&self) -> Value {
        let mut logs: BTreeMap<_, Vec<(usize, String)>> = BTreeMap::new();
        for (index, frame) in self.recording.frames.iter().enumerate() {
            for decision in &frame.decisions {
                let log = logs.entry((decision.character, &decision.system)).or_default();
                match log.last_mut() {
                    Some((frame, text)) if *frame == index => text.extend(["\n", &decision.text]),
                    _ => log.push((index, decision.text.clone())),
                }
            }
        }
        let encode = |((character, system), mut log): (_, Vec<(usize, String)>)| {
            log.dedup_by(|later, earlier| later.1 == earlier.1);
            json!({ "character": character, "system": system, "log": log })
        };
        logs.into_iter().map(encode).collect()
    }
}

/// One record a frame: the two rows of the mesh's shapes to tween, the progress, and the morph weights.
fn posed_table(slot: &Slot<'_>, mesh: &Mesh) -> Table {
    let targets = mesh.morph_targets.len();
    let mut table = Table::new([vec![1.0; 2], vec![WEIGHT_STEP; 1 + targets]].concat());
    for worn in &slot.frames {
        table.row(worn.iter().flat_map(|worn| {
            let tween = worn.tween.map_or([0.0; 3], |tween| [tween.from as f32 + 1.0, tween.to as f32 + 1.0, tween.t]);
            tween.into_iter().chain((0..targets).map(|target| worn.morph_weights.get(target).copied().unwrap_or(0.0)))
        }));
    }
    table
}

fn find_or_push<T>(items: &mut Vec<T>, matches: impl Fn(&T) -> bool, make: impl FnOnce() -> T) -> usize {
    items.iter().position(matches).unwrap_or_else(|| {
        items.push(make());
        items.len() - 1
    })
}

fn largest(vectors: impl Iterator<Item = Vec3>) -> f32 {
    vectors.map(|vector| vector.abs().max_element()).fold(0.0, f32::max)
}

fn vertex_steps(position_step: f32) -> Vec<f32> {
    [[position_step; 3], [NORMAL_STEP; 3]].concat()
}

fn vertices<'a>(mesh: &Mesh, positions: &'a [Vec3], normals: &[Vec3]) -> impl Iterator<Item = f32> + use<'a> {
    let pairs = positions.iter().zip(mesh.unit_normals(positions, normals));
    pairs.flat_map(|(position, normal)| [position.x, position.y, position.z, normal.x, normal.y, normal.z])
}

/// Steps for [`numbers`]. That of the scale is `scale_share` of the largest among `keys`.
fn transform_steps<'a>(
    position: f32,
    rotation: f32,
    keys: impl Iterator<Item = &'a Transform>,
    scale_share: f32,
) -> [f32; 10] {
    let scale = largest(keys.map(|key| key.scale)) * scale_share;
    [position, position, position, rotation, rotation, rotation, rotation, scale, scale, scale]
}

fn numbers(&Transform { translation: t, rotation: r, scale: s }: &Transform) -> [f32; 10] {
    [t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z]
}

/// The numbers of `transforms`, with each rotation on the same side as its entry of `previous`, which it replaces.
fn continuous<'a>(transforms: impl Iterator<Item = &'a Transform>, previous: &mut [Quat]) -> impl Iterator<Item = f32> {
    transforms.zip(previous).flat_map(|(transform, previous)| {
        let transform = transform.continuing(*previous);
        *previous = transform.rotation;
        numbers(&transform)
    })
}
