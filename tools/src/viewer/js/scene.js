// Turns the recording into what is to be drawn at a frame.

/** @import { Geometry } from "./mesh.js" */
/** @import { Vec3 } from "./math.js" */
/** @import { CharacterInfo, Payload, SlotInfo } from "./payload.js" */
import { boneParts } from "./bones.js";
import { AFFINE, Box, add, column, compose, multiply, norm, scaled, subtract } from "./math.js";
import { Mesh, VERTEX } from "./mesh.js";

/**
 * @typedef {object} Part A mesh to draw.
 * @property {Geometry} geometry
 * @property {Float32Array} matrices If `skinned`, one palette. Otherwise one matrix for each copy.
 * @property {Vec3} tint
 * @property {boolean} [skinned]
 * @property {boolean} [scenery] Whether it is part of the level.
 * @property {boolean} [faint] Whether it is drawn see-through.
 * @property {boolean} [smooth] Whether to use its normals even if the mesh is flat.
 * @property {Float32Array | null} [vertices] Replaces the mesh's own.
 * @property {Float32Array} [looks] For each copy, a factor on the colour and a place in the texture.
 * @property {{count: number, cell: number, tips: Float32Array}} [shells] Draws it as fur. The tips are in world axes.
 */

/** @typedef {{actor: Actor, matrices: Float32Array, parts: Part[], box: Box}} Figure A character at one frame. */

/** Numbers in a transform and in a line. */
const TRANSFORM = 10;
export const LINE = 9;
const WHITE = [1, 1, 1];
const BONE_TINTS = [
  [0.95, 0.36, 0.1],
  [0.1, 0.42, 0.85],
  [0.16, 0.6, 0.3],
  [0.62, 0.25, 0.7],
  [0.9, 0.66, 0.12],
];
const ANCHOR_COLOR = [150, 156, 166];
const SKELETON_COLOR = [255, 226, 84];
/** Seconds either side of a frame over which the camera's aim is averaged. */
const AIM_SMOOTHING = 0.45;

/** Hairs across a mesh. */
const HAIRS = 220;

/**
 * @param {Mesh} mesh
 * @param {Float32Array} row For each vertex, the number of shells and the hair's tip in base space.
 * @param {Float32Array} base
 */
function shellsOf(mesh, row, base) {
  const tips = new Float32Array((row.length / 4) * 3);
  for (let from = 0, to = 0; from < row.length; from += 4) {
    for (let at = 0; at < AFFINE; at += 4) {
      tips[to++] = base[at] * row[from + 1] + base[at + 1] * row[from + 2] + base[at + 2] * row[from + 3];
    }
  }
  return { count: row[0], cell: mesh.box.reach / HAIRS, tips };
}

/** A character throughout the run. */
export class Actor {
  /** @type {Map<number, Vec3 | null>} */
  #centers = new Map();
  #radius = 0;
  /** @type {boolean[] | null} */
  #anchors = null;

  /** @param {CharacterInfo} info @param {number} index @param {Scene} scene */
  constructor(info, index, scene) {
    this.info = info;
    this.index = index;
    this.scene = scene;
    this.poses = scene.payload.table(info.poses);
  }

  /** @param {number} frame @returns {Figure | null} */
  figure(frame) {
    const pose = this.poses.row(frame);
    if (!pose.length) return null;
    const matrices = new Float32Array((pose.length / TRANSFORM) * AFFINE);
    const local = new Float32Array(AFFINE);
    compose(matrices, 0, pose, 0);
    for (const joint of this.info.order) {
      compose(local, 0, pose, (joint + 1) * TRANSFORM);
      multiply(matrices, (joint + 1) * AFFINE, matrices, (this.info.parents[joint] + 1) * AFFINE, local, 0);
    }
    /** @type {Figure} */
    const figure = { actor: this, matrices, parts: [], box: new Box() };
    for (const slot of this.info.slots) this.#wear(figure, slot, frame);
    if (figure.box.empty) {
      const first = this.info.joints.length ? AFFINE : 0;
      for (let at = first; at < matrices.length; at += AFFINE) figure.box.addPoint(column(matrices, at, 3));
    }
    return figure;
  }

  /** @param {Figure} figure @param {SlotInfo} slot @param {number} frame */
  #wear({ matrices: joints, parts, box }, slot, frame) {
    const row = this.scene.payload.table(slot.table).row(frame);
    if (!row.length) return;
    const mesh = this.scene.meshes[slot.mesh];
    const { palette, inverseBinds, influences } = mesh.info;
    /** @type {Part} */
    const part = { geometry: mesh, matrices: joints.subarray(0, AFFINE), tint: this.info.tint ?? WHITE };
    parts.push(part);
    if (slot.kind === "deformed") {
      const local = new Box();
      for (let at = 0; at < row.length; at += VERTEX) local.addPoint(row, at);
      box.addBox(local, joints);
      part.vertices = row;
      part.smooth = true;
    } else if (slot.kind === "instanced") {
      const local = new Float32Array(AFFINE);
      if (mesh.looks.length) part.looks = mesh.looks;
      part.matrices = new Float32Array((row.length / TRANSFORM) * AFFINE);
      for (let from = 0, at = 0; from < row.length; from += TRANSFORM, at += AFFINE) {
        compose(local, 0, row, from);
        multiply(part.matrices, at, joints, 0, local, 0);
        box.addBox(mesh.box, part.matrices, at);
      }
    } else {
      if (palette.length) part.matrices = new Float32Array(palette.length * AFFINE);
      palette.forEach((joint, entry) => {
        multiply(part.matrices, entry * AFFINE, joints, (joint + 1) * AFFINE, inverseBinds, entry * AFFINE);
      });
      mesh.boxes.forEach((local, entry) => box.addBox(local, part.matrices, entry * AFFINE));
      part.skinned = influences > 0;
      // Only a part that is drawn pays for its morphs or its fur.
      if (slot.kind === "shells") Object.defineProperty(part, "shells", { get: () => shellsOf(mesh, row, joints) });
      else Object.defineProperty(part, "vertices", { get: () => mesh.shape(row) });
    }
  }

  /** How large it looks in most frames. */
  get radius() {
    if (!this.#radius) {
      const radii = this.scene.sampleFrames.flatMap((frame) => this.figure(frame)?.box.reach ?? []);
      this.#radius = radii.sort((a, b) => a - b)[Math.floor(radii.length * 0.7)] || 0.5;
    }
    return this.#radius;
  }

  /**
   * For each joint, whether it is a ground-level root or container rather than part of the body. Bones from these
   * are drawn faintly, or they would look like another leg.
   */
  get anchors() {
    if (!this.#anchors) {
      const { order, parents } = this.info;
      const figures = this.scene.sampleFrames.flatMap((frame) => this.figure(frame) ?? []);
      /** @type {(joint: number) => boolean} */
      const grounded = (joint) =>
        figures.every(
          ({ matrices }) => Math.abs(matrices[(joint + 1) * AFFINE + 7] - matrices[7]) < this.radius * 0.02,
        );
      const anchors = parents.map(() => false);
      for (const joint of order) anchors[joint] = (parents[joint] < 0 || anchors[parents[joint]]) && grounded(joint);
      // A skeleton that lies flat, as a snake's does, has no such root.
      this.#anchors = anchors.filter(Boolean).length * 2 > anchors.length ? anchors.fill(false) : anchors;
    }
    return this.#anchors;
  }

  /** @param {number} frame */
  #center(frame) {
    if (frame < 0 || frame >= this.poses.rows) return null;
    if (!this.#centers.has(frame)) this.#centers.set(frame, this.figure(frame)?.box.center ?? null);
    return this.#centers.get(frame) ?? null;
  }

  /**
   * Where a following camera looks: its centre, averaged over nearby frames but not across a teleport.
   * While it does not exist, that of the nearest frame in which it does.
   * @param {number} frame
   * @returns {Vec3 | null}
   */
  aim(frame) {
    const here = this.#center(frame);
    if (!here) {
      for (let gap = 1; gap < this.poses.rows; gap++) {
        const near = this.#center(frame - gap) ?? this.#center(frame + gap);
        if (near) return near;
      }
      return null;
    }
    const reach = Math.ceil(AIM_SMOOTHING * this.scene.manifest.fps);
    let [sum, total, before, after] = [here, 1, here, here];
    for (let gap = 1; gap < reach; gap++) {
      const [earlier, later] = [this.#center(frame - gap), this.#center(frame + gap)];
      if (!earlier || !later) break;
      if (Math.max(norm(subtract(earlier, before)), norm(subtract(later, after))) > this.radius) break;
      const weight = 1 - gap / reach;
      [sum, total, before, after] = [add(sum, add(earlier, later), weight), total + 2 * weight, earlier, later];
    }
    return scaled(sum, 1 / total);
  }

  /** @param {Figure} figure */
  bones(figure) {
    const tint = this.info.tint ?? BONE_TINTS[this.index % BONE_TINTS.length];
    return boneParts(figure.matrices, this.info.parents, this.anchors, this.radius, tint);
  }
}

/** The whole recording. */
export class Scene {
  /** @param {Payload} payload */
  constructor(payload) {
    this.payload = payload;
    this.manifest = payload.manifest;
    const { frames, meshes, characters, level, lines } = this.manifest;
    /** A few frames that stand for the run when framing it. */
    this.sampleFrames = [...new Set(Array.from({ length: 9 }, (_, index) => Math.round((index / 8) * (frames - 1))))];
    this.meshes = meshes.map((info) => new Mesh(info, payload));
    this.actors = characters.map((info, index) => new Actor(info, index, this));
    this.overlays = [...new Set(["skeletons", "names", ...lines.map((category) => category.name)])];

    const levelBox = new Box();
    /** @type {Part[]} */
    this.scenery = level.map(({ mesh, transform }) => {
      const matrices = new Float32Array(AFFINE);
      compose(matrices, 0, transform, 0);
      levelBox.addBox(this.meshes[mesh].box, matrices);
      return { geometry: this.meshes[mesh], matrices, tint: WHITE, scenery: true };
    });
    /** Where the action is. */
    this.box = new Box();
    const boxes = this.sampleFrames.flatMap((frame) => this.figures(frame).map((figure) => figure.box));
    if (!boxes.length) boxes.push(levelBox);
    for (const box of boxes) this.box.addBox(box);
    /** Spheres that the camera holds when it follows nobody. */
    this.landmarks = boxes.map(({ center, reach }) => ({ center, radius: reach }));
    /** How far there is anything to see. */
    this.extent = Math.max(this.box.radius, levelBox.radius) * 2;

    // The ground stays at zero so that sinking feet show, unless the model is plainly not made to stand there.
    const [low, high] = [this.box.min[1], this.box.max[1]];
    this.ground = low < -0.25 * (high - low) ? Math.min(low, levelBox.min[1]) : 0;
  }

  /** @param {number} frame */
  figures(frame) {
    return this.actors.flatMap((actor) => actor.figure(frame) ?? []);
  }

  /** The tour's camera at a frame, if the scene has one. @param {number} frame */
  camera(frame) {
    if (this.manifest.cameras === null) return null;
    const [x, y, z, yaw, pitch, distance] = this.payload.table(this.manifest.cameras).row(frame);
    return { target: [x, y, z], yaw, pitch, distance };
  }

  /** The recorded lines of the chosen overlays. @param {number} frame @param {Set<string>} overlays */
  lines(frame, overlays) {
    const chosen = this.manifest.lines.filter((category) => overlays.has(category.name));
    return chosen.map((category) => this.payload.table(category.table).row(frame));
  }
}

/** A line from each joint's parent to it. @param {Figure} figure */
export function skeletonLines({ actor, matrices }) {
  const lines = actor.info.parents.flatMap((parent, joint) => {
    const to = column(matrices, (joint + 1) * AFFINE, 3);
    const from = parent < 0 ? to : column(matrices, (parent + 1) * AFFINE, 3);
    return [...from, ...subtract(to, from), ...(actor.anchors[parent] ? ANCHOR_COLOR : SKELETON_COLOR)];
  });
  return Float32Array.from(lines);
}
