// Solid bones, for characters that have no mesh.

/** @import { Geometry } from "./mesh.js" */
/** @import { Part } from "./scene.js" */
/** @import { Vec3 } from "./math.js" */
import { AFFINE, clamp, column, cross, dot, fromColumns, norm, scaled, subtract, unit } from "./math.js";

/**
 * A surface of revolution about Y.
 * @param {number[][]} profile Pairs of radius and height, from the bottom up.
 * @param {number} sides
 * @param {boolean} flat
 * @param {number} shade
 * @returns {Geometry}
 */
function lathe(profile, sides, flat, shade) {
  const vertices = [];
  const indices = [];
  for (const [ring, [radius, y]] of profile.entries()) {
    for (let side = 0; side < sides; side++) {
      const angle = ((side + 0.5) / sides) * 2 * Math.PI;
      const point = [radius * Math.sin(angle), y, radius * Math.cos(angle)];
      vertices.push(...point, ...point);
      const [a, b] = [ring * sides + side, ring * sides + ((side + 1) % sides)];
      if (ring > 0) indices.push(a - sides, b - sides, b, a - sides, b, a);
    }
  }
  const none = new Float32Array();
  const color = [shade, shade, shade, 1];
  const info = { influences: 0, flat, color, texture: null, doubleSided: false, alphaCutoff: null };
  return {
    vertices: Float32Array.from(vertices),
    indices: Uint32Array.from(indices),
    uvs: none,
    colors: none,
    weights: none,
    info,
  };
}

// Four flat sides show a bone's twist.
const BONE = lathe(
  [
    [0, 0],
    [0.6, 0],
    [1.3, 0.2],
    [0.5, 1],
    [0, 1],
  ],
  4,
  true,
  1,
);
const KNUCKLE = lathe(
  Array.from({ length: 7 }, (_, ring) => [Math.sin((ring * Math.PI) / 6), -Math.cos((ring * Math.PI) / 6)]),
  10,
  false,
  0.3,
);

/**
 * A bone from each joint to each of its children, and a ball at each joint.
 * @param {Float32Array} matrices The base, then the joints, in world space.
 * @param {number[]} parents
 * @param {boolean[]} anchors Joints whose bones are hairlines.
 * @param {number} size The skeleton's radius, which limits how thick bones are.
 * @param {Vec3} tint
 * @returns {Part[]}
 */
export function boneParts(matrices, parents, anchors, size, tint) {
  /** @type {number[]} */
  const bones = [];
  const radii = parents.map(() => size * 0.007);
  parents.forEach((parent, joint) => {
    if (parent < 0) return;
    const at = (parent + 1) * AFFINE;
    const from = column(matrices, at, 3);
    const along = subtract(column(matrices, (joint + 1) * AFFINE, 3), from);
    if (norm(along) <= size * 1e-3) return;
    const radius = anchors[parent] ? size * 0.002 : clamp(norm(along) * 0.2, size * 0.007, size * 0.038);
    const direction = unit(along);
    const [x, z] = [unit(column(matrices, at, 0)), unit(column(matrices, at, 2))];
    const forward = unit(cross(Math.abs(dot(x, direction)) < 0.75 ? x : z, direction));
    bones.push(...fromColumns(scaled(cross(direction, forward), radius), along, scaled(forward, radius), from));
    for (const end of [parent, joint]) radii[end] = Math.max(radii[end], radius * 0.72);
  });
  if (!bones.length) radii.fill(size * 0.06);
  const knuckles = radii.flatMap((r, joint) =>
    fromColumns([r, 0, 0], [0, r, 0], [0, 0, r], column(matrices, (joint + 1) * AFFINE, 3)),
  );
  return [
    { geometry: BONE, matrices: Float32Array.from(bones), tint },
    { geometry: KNUCKLE, matrices: Float32Array.from(knuckles), tint },
  ];
}
