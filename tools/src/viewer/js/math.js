// Vectors are arrays of three. An affine matrix is twelve numbers, row by row, at an offset into a larger array.

/** @typedef {number[]} Vec3 */
/** @typedef {number[] | Float32Array} Numbers */

export const AFFINE = 12;
export const IDENTITY = new Float32Array([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0]);

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
/** @type {(a: Vec3, b: Vec3, scale?: number) => Vec3} */
export const add = (a, b, scale = 1) => [a[0] + b[0] * scale, a[1] + b[1] * scale, a[2] + b[2] * scale];
/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const subtract = (a, b) => add(a, b, -1);
/** @type {(a: Vec3, scale: number) => Vec3} */
export const scaled = (a, scale) => [a[0] * scale, a[1] * scale, a[2] * scale];
/** @type {(a: Vec3, b: Vec3) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vec3) => number} */
export const norm = (a) => Math.sqrt(dot(a, a));
/** @type {(a: Vec3) => Vec3} */
export const unit = (a) => scaled(a, 1 / (norm(a) || 1));
/**
 * An axis of a matrix, or at 3 its translation.
 * @type {(matrices: Numbers, at: number, index: number) => Vec3}
 */
export const column = (matrices, at, index) => [
  matrices[at + index],
  matrices[at + 4 + index],
  matrices[at + 8 + index],
];
/** @type {(x: Vec3, y: Vec3, z: Vec3, origin: Vec3) => number[]} */
export const fromColumns = (x, y, z, origin) => [0, 1, 2].flatMap((row) => [x[row], y[row], z[row], origin[row]]);

/**
 * The matrix of ten numbers: translation, rotation and scale.
 * @type {(out: Numbers, at: number, source: Numbers, from: number) => void}
 */
export const compose = (out, at, source, from) => {
  const [x, y, z, w] = [source[from + 3], source[from + 4], source[from + 5], source[from + 6]];
  const [sx, sy, sz] = [source[from + 7], source[from + 8], source[from + 9]];
  const k = 2 / (x * x + y * y + z * z + w * w);
  out[at] = (1 - k * (y * y + z * z)) * sx;
  out[at + 1] = k * (x * y - z * w) * sy;
  out[at + 2] = k * (x * z + y * w) * sz;
  out[at + 3] = source[from];
  out[at + 4] = k * (x * y + z * w) * sx;
  out[at + 5] = (1 - k * (x * x + z * z)) * sy;
  out[at + 6] = k * (y * z - x * w) * sz;
  out[at + 7] = source[from + 1];
  out[at + 8] = k * (x * z - y * w) * sx;
  out[at + 9] = k * (y * z + x * w) * sy;
  out[at + 10] = (1 - k * (x * x + y * y)) * sz;
  out[at + 11] = source[from + 2];
};

/**
 * The product of two matrices. The result must not overlap either.
 * @type {(out: Numbers, at: number, a: Numbers, i: number, b: Numbers, j: number) => void}
 */
export const multiply = (out, at, a, i, b, j) => {
  for (let row = 0; row < AFFINE; row += 4) {
    for (let k = 0; k < 4; k++) {
      out[at + row + k] = a[i + row] * b[j + k] + a[i + row + 1] * b[j + 4 + k] + a[i + row + 2] * b[j + 8 + k];
    }
    out[at + row + 3] += a[i + row + 3];
  }
};

/**
 * Whether most of the matrices turn triangles inside out.
 * @param {Numbers} m
 */
export function mirrors(m) {
  let votes = 0;
  for (let at = 0; at < m.length; at += AFFINE) {
    const determinant =
      m[at] * (m[at + 5] * m[at + 10] - m[at + 6] * m[at + 9]) -
      m[at + 1] * (m[at + 4] * m[at + 10] - m[at + 6] * m[at + 8]) +
      m[at + 2] * (m[at + 4] * m[at + 9] - m[at + 5] * m[at + 8]);
    votes += Math.sign(determinant);
  }
  return votes < 0;
}

/** An axis-aligned box that grows around what it is shown. */
export class Box {
  min = [Infinity, Infinity, Infinity];
  max = [-Infinity, -Infinity, -Infinity];

  get empty() {
    return this.min[0] > this.max[0];
  }

  get center() {
    return this.empty ? [0, 0, 0] : scaled(add(this.min, this.max), 0.5);
  }

  get radius() {
    return this.empty ? 0 : norm(subtract(this.max, this.min)) / 2;
  }

  /** How large a body in it looks from the side: less than `radius`, since a body leaves the corners empty. */
  get reach() {
    const [x, y, z] = subtract(this.max, this.min);
    return this.empty ? 0 : Math.max(y, 0.75 * Math.hypot(x, z)) * 0.58;
  }

  /** @param {Numbers} points @param {number} [at] */
  addPoint(points, at = 0) {
    for (let axis = 0; axis < 3; axis++) {
      this.min[axis] = Math.min(this.min[axis], points[at + axis]);
      this.max[axis] = Math.max(this.max[axis], points[at + axis]);
    }
  }

  /** Grows around another box as a matrix places it. @param {Box} box @param {Numbers} matrices @param {number} at */
  addBox(box, matrices = IDENTITY, at = 0) {
    if (box.empty) return;
    for (let axis = 0; axis < 3; axis++) {
      let low = matrices[at + axis * 4 + 3];
      let high = low;
      for (let k = 0; k < 3; k++) {
        const factor = matrices[at + axis * 4 + k];
        low += factor * (factor < 0 ? box.max[k] : box.min[k]);
        high += factor * (factor < 0 ? box.min[k] : box.max[k]);
      }
      this.min[axis] = Math.min(this.min[axis], low);
      this.max[axis] = Math.max(this.max[axis], high);
    }
  }
}
