// The orbiting camera, and the gestures that move it.

/** @import { Vec3 } from "./math.js" */
/** @import { Figure, Scene } from "./scene.js" */
/** @import { View } from "./view.js" */
import { AFFINE, add, clamp, column, cross, dot, norm, scaled, subtract, unit } from "./math.js";
import { STEEPEST_PITCH } from "./view.js";

/** The tangent of half the vertical field of view. */
const HALF_VIEW = 0.34;
const RADIANS = Math.PI / 180;

/** The camera at one frame. Its eye and matrix are relative to its target. */
export class Lens {
  /**
   * @param {View} view
   * @param {Scene} scene
   * @param {{width: number, height: number, covered: number[]}} screen In CSS pixels. Panels cover the right and bottom.
   */
  constructor(view, scene, { width, height, covered }) {
    this.width = width;
    this.height = height;
    const actor = view.follow === null ? null : scene.actors[view.follow];
    const figure = actor?.figure(view.frame);
    const joint = figure && view.joint !== null ? column(figure.matrices, (view.joint + 1) * AFFINE, 3) : null;
    this.target = add(joint ?? actor?.aim(view.frame) ?? view.target ?? scene.box.center, view.pan);

    const facing = view.turn && figure ? Math.atan2(figure.matrices[2], figure.matrices[10]) : 0;
    const [yaw, pitch] = [view.yaw * RADIANS + facing, view.pitch * RADIANS];
    const back = [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)];
    const right = unit(cross([0, 1, 0], back));
    const up = cross(back, right);
    // The target goes in the middle of what the panels leave free.
    const [slide, lift] = [Math.min(covered[0] / width, 0.3), Math.min(covered[1] / height, 0.5)];
    const halfAcross = (HALF_VIEW * width) / height;
    const [halfWidth, halfHeight] = [halfAcross * (1 - slide), HALF_VIEW * (1 - lift)];
    const fitted = actor
      ? (actor.radius * (joint ? 0.45 : 1.35)) / Math.min(halfWidth, halfHeight)
      : distanceToFit(scene, back, scaled(right, 1 / halfWidth), scaled(up, 1 / halfHeight));
    this.distance = clamp((view.distance ?? fitted) / view.zoom, 1e-4, 1e7);

    this.zoom = view.zoom;
    this.eye = scaled(back, this.distance);
    /** With `right` and `up`, the ray through the middle of the screen and those to its edges. */
    this.forward = add(add(scaled(back, -1), up, -lift * HALF_VIEW), right, slide * halfAcross);
    this.right = scaled(right, halfAcross);
    this.up = scaled(up, HALF_VIEW);
    this.near = this.distance * 0.03;
    const w = [...scaled(back, -1), this.distance];
    const x = [...scaled(right, 1 / halfAcross), 0].map((value, index) => value - slide * w[index]);
    const y = [...scaled(up, 1 / HALF_VIEW), 0].map((value, index) => value + lift * w[index]);
    // The far plane is at infinity.
    this.viewProjection = [...x, ...y, ...w.slice(0, 3), w[3] - 2 * this.near, ...w];
  }

  /** A world point's place on the screen in CSS pixels, and its depth. @param {Vec3} point */
  project(point) {
    const relative = subtract(point, this.target);
    const [x, y, depth] = [0, 4, 12].map(
      (row) => dot(this.viewProjection.slice(row, row + 3), relative) + this.viewProjection[row + 3],
    );
    return { x: ((1 + x / depth) * this.width) / 2, y: ((1 - y / depth) * this.height) / 2, depth };
  }

  /** How many CSS pixels a metre spans at a depth. @param {number} depth */
  pixelsPerMetre(depth) {
    return this.height / (2 * HALF_VIEW * depth);
  }

  /** Whether a figure or its shadow may be on the screen. @param {Figure} figure */
  sees({ box }) {
    const { x, y, depth } = this.project(box.center);
    const margin = box.radius * 4;
    if (depth < margin) return depth > -margin;
    const pixels = margin * this.pixelsPerMetre(depth - margin / 2);
    return x > -pixels && x < this.width + pixels && y > -pixels && y < this.height + pixels;
  }

  /** Whether a figure stands close to the camera, in front of its target. @param {Figure} figure */
  isBlockedBy({ box }) {
    const offset = subtract(box.center, this.target);
    const along = dot(offset, this.eye) / this.distance;
    const aside = norm(add(offset, this.eye, -along / this.distance));
    return along > this.distance * 0.4 && aside < box.radius;
  }

  /** The figure whose middle is nearest to a point of the screen, if any is there. @param {Figure[]} figures @param {number} x @param {number} y */
  pick(figures, x, y) {
    let [best, bestMiss] = [/** @type {Figure | null} */ (null), Infinity];
    for (const figure of figures) {
      const place = this.project(figure.box.center);
      const miss = Math.hypot(place.x - x, place.y - y);
      const reach = Math.max(10, figure.box.radius * this.pixelsPerMetre(place.depth));
      if (place.depth > 0 && miss < reach && miss < bestMiss) [best, bestMiss] = [figure, miss];
    }
    return best;
  }
}

/**
 * How far away the camera holds the whole of the action.
 * @param {Scene} scene
 * @param {Vec3} back
 * @param {...Vec3} axes The screen's, each divided by the tangent of half the view along it.
 */
function distanceToFit({ box, landmarks }, back, ...axes) {
  let distance = 0;
  for (const { center, radius } of landmarks) {
    const offset = subtract(center, box.center);
    for (const axis of axes) {
      distance = Math.max(distance, dot(offset, back) + Math.abs(dot(offset, axis)) + radius * norm(axis) * 1.1);
    }
  }
  return distance || 4;
}

/**
 * Lets pointers orbit, pan, zoom and click.
 * @param {HTMLElement} surface
 * @param {{view: View, lens: Lens, redraw: () => void, click: (x: number, y: number) => void}} player
 */
export function listenToGestures(surface, player) {
  /** @type {Map<number, {x: number, y: number}>} */
  const pointers = new Map();
  let travel = 0;
  /** @type {(factor: number) => void} */
  const zoom = (factor) => {
    player.view.tour = false;
    player.view.zoom = clamp(player.view.zoom * factor, 1e-2, 1e3);
    player.redraw();
  };
  surface.addEventListener("contextmenu", (event) => event.preventDefault());
  surface.addEventListener("pointerdown", (event) => {
    surface.setPointerCapture(event.pointerId);
    travel = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
  });
  surface.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const { view, lens } = player;
    view.tour = false;
    const [dx, dy] = [event.clientX - last.x, event.clientY - last.y];
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    if (other) {
      const before = Math.hypot(last.x - other.x, last.y - other.y);
      zoom(Math.hypot(event.clientX - other.x, event.clientY - other.y) / Math.max(before, 1));
    }
    if (other || event.shiftKey || event.buttons & 6) {
      const metres = 1 / (lens.pixelsPerMetre(lens.distance) * pointers.size);
      view.pan = add(add(view.pan, unit(lens.right), -dx * metres), unit(lens.up), dy * metres);
    } else {
      view.yaw = (view.yaw - dx * 0.3) % 360;
      view.pitch = clamp(view.pitch + dy * 0.3, -STEEPEST_PITCH, STEEPEST_PITCH);
    }
    // Fitting depends on the angles, and the picture must not breathe while it is turned.
    view.distance ??= lens.distance * lens.zoom;
    travel += Math.hypot(dx, dy);
    Object.assign(last, { x: event.clientX, y: event.clientY });
    player.redraw();
  });
  surface.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travel < 4 && event.button === 0)
      player.click(event.clientX, event.clientY);
  });
  surface.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  surface.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.04 : 0.0012)));
    },
    { passive: false },
  );
}
