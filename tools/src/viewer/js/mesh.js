// Meshes on the CPU's side: their arrays, their bounds, and tweening and morphing.

/** @import { MeshInfo, Payload } from "./payload.js" */
import { Box } from "./math.js";

/** Numbers in a vertex: position and normal. */
export const VERTEX = 6;
/** Numbers in an instance's look: colour and texture coordinates. */
export const LOOK = 5;

/**
 * @typedef {object} Geometry What the renderer needs of a mesh.
 * @property {Float32Array} vertices
 * @property {Uint32Array} indices
 * @property {Float32Array} uvs Empty if there are none.
 * @property {Float32Array} colors Empty if there are none.
 * @property {Float32Array} weights
 * @property {Float32Array} [dualShares] Empty for a linear skin.
 * @property {Pick<MeshInfo, "influences" | "flat" | "color" | "texture" | "doubleSided" | "alphaCutoff">} info
 */

/** A recorded mesh. */
export class Mesh {
  /** @param {MeshInfo} info @param {Payload} payload */
  constructor(info, payload) {
    /** @type {(offset: number) => Float32Array[]} */
    const rowsOf = (offset) => {
      const table = payload.table(offset);
      return Array.from({ length: table.rows }, (_, row) => table.row(row));
    };
    this.info = info;
    this.shapes = rowsOf(info.shapes);
    this.morphs = rowsOf(info.morphs);
    this.vertices = this.shapes[0];
    this.indices = Uint32Array.from(rowsOf(info.indices)[0]);
    this.uvs = rowsOf(info.uvs)[0];
    this.colors = rowsOf(info.colors)[0];
    this.weights = rowsOf(info.weights)[0];
    this.dualShares = rowsOf(info.dualShares)[0];
    this.looks = rowsOf(info.looks)[0];
    this.box = new Box();
    /** For each palette entry, a box around the vertices that mostly follow it. */
    this.boxes = Array.from({ length: Math.max(1, info.palette.length) }, () => new Box());
    for (const shape of this.shapes) {
      for (let vertex = 0; vertex * VERTEX < shape.length; vertex++) {
        const entry = info.influences ? this.weights[vertex * info.influences * 2] : 0;
        this.boxes[entry].addPoint(shape, vertex * VERTEX);
      }
    }
    for (const box of this.boxes) this.box.addBox(box);
  }

  /**
   * The vertices after tweening and morphing, or null if they are at rest.
   * @param {Float32Array} state The two shapes to tween, the progress, and the morph weights.
   */
  shape(state) {
    if (state.every((value) => value === 0)) return null;
    const [from, to, t] = [this.shapes[state[0]], this.shapes[state[1]], state[2]];
    const vertices = from.slice();
    if (from !== to) for (let at = 0; at < vertices.length; at++) vertices[at] += (to[at] - from[at]) * t;
    this.morphs.forEach((offsets, target) => {
      const weight = state[3 + target];
      if (weight === 0) return;
      for (let at = 0; at < offsets.length; at += 1 + VERTEX) {
        const first = offsets[at] * VERTEX;
        for (let k = 0; k < VERTEX; k++) vertices[first + k] += offsets[at + 1 + k] * weight;
      }
    });
    return vertices;
  }
}
