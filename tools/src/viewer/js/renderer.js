// Draws a frame: the shadow map, the sky and ground, the meshes, then the lines.

/** @import { Lens } from "./camera.js" */
/** @import { Uniforms } from "./gpu.js" */
/** @import { Vec3 } from "./math.js" */
/** @import { Geometry } from "./mesh.js" */
/** @import { Part, Scene } from "./scene.js" */
import { DataTexture, GpuMesh, Program, UNITS, bindTexture, createTexture, imageTexture } from "./gpu.js";
import { AFFINE, add, clamp, cross, dot, mirrors, scaled, subtract, unit } from "./math.js";
import { LOOK } from "./mesh.js";
import { LINE } from "./scene.js";
import { SHADERS } from "./shaders.js";

/** @typedef {{parts: Part[], vertices: Float32Array | null, shells: Part["shells"], mirrored: boolean, firstTexel: number, texelsPerCopy: number, count: number}} Batch */
/** @typedef {{parts: Part[], lines: Float32Array[], skeletons: Float32Array[]}} Picture */

const SHADOW_SIZE = 2048;
const SUN = unit([-0.35, 0.8, 0.55]);
const SUN_RIGHT = unit(cross([0, 1, 0], SUN));
const SUN_UP = cross(SUN, SUN_RIGHT);

/** The scene's images, with null for one that the browser cannot decode. @param {Scene} scene */
export function decodeImages({ manifest, payload }) {
  const used = new Set(manifest.meshes.map((mesh) => mesh.texture));
  /** @type {ImageBitmapOptions} */
  const options = { premultiplyAlpha: "none", colorSpaceConversion: "none" };
  const images = manifest.textures.map(({ start, end }, index) => {
    if (!used.has(index)) return null;
    return createImageBitmap(new Blob([payload.bytes.slice(start, end)]), options).catch(() => {
      console.warn(`Texture ${index} cannot be decoded, and is left out.`);
      return null;
    });
  });
  return Promise.all(images);
}

export class Renderer {
  /** @type {Map<Geometry, GpuMesh>} */
  #meshes = new Map();

  /** @param {HTMLCanvasElement} canvas @param {Scene} scene @param {(ImageBitmap | null)[]} images */
  constructor(canvas, scene, images) {
    const gl = canvas.getContext("webgl2", { alpha: false, preserveDrawingBuffer: true });
    if (!gl) throw new Error("this browser has no WebGL 2");
    this.gl = gl;
    this.scene = scene;
    this.meshProgram = new Program(gl, SHADERS.mesh);
    this.shadowProgram = new Program(gl, SHADERS.shadow);
    this.backdropProgram = new Program(gl, SHADERS.backdrop);
    this.lineProgram = new Program(gl, SHADERS.line);
    this.copies = new DataTexture(gl, UNITS.copies, 4);
    this.lines = new DataTexture(gl, UNITS.lines, 4);
    imageTexture(gl, new ImageData(1, 1));
    this.textures = images.map((image) => image && imageTexture(gl, image));

    const shadowMap = createTexture(gl, UNITS.shadowMap, gl.LINEAR);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT32F, SHADOW_SIZE, SHADOW_SIZE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    this.shadowTarget = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowTarget);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, shadowMap, 0);
    gl.vertexAttrib4f(3, 1, 1, 1, 1);
    gl.enable(gl.DEPTH_TEST);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.polygonOffset(2, 2);
    gl.sampleCoverage(0.26, false);
  }

  /** @param {Lens} lens @param {Picture} picture */
  draw(lens, picture) {
    const { gl } = this;
    const batches = this.#batch(picture.parts, lens.target);
    const uniforms = this.#uniforms(lens);

    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowTarget);
    gl.viewport(0, 0, SHADOW_SIZE, SHADOW_SIZE);
    gl.depthMask(true);
    gl.depthFunc(gl.LEQUAL);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.POLYGON_OFFSET_FILL);
    this.shadowProgram.use({ viewProjection: uniforms.lightProjection });
    for (const batch of batches) if (!batch.shells) this.#drawBatch(this.shadowProgram, batch);
    gl.disable(gl.POLYGON_OFFSET_FILL);

    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    this.meshProgram.use(uniforms);
    for (const batch of batches) {
      // Writing only some of each pixel's samples needs no sorting, as blending would.
      if (batch.parts[0].faint) gl.enable(gl.SAMPLE_COVERAGE);
      this.#drawBatch(this.meshProgram, batch);
      gl.disable(gl.SAMPLE_COVERAGE);
    }
    gl.bindVertexArray(null);
    gl.disable(gl.CULL_FACE);
    this.backdropProgram.use(uniforms);
    gl.drawArrays(gl.TRIANGLES, 0, 3);

    const halfWidth = [1.7 / lens.width, 1.7 / lens.height];
    this.lineProgram.use({ ...uniforms, halfWidth });
    this.#drawLines(picture.lines, lens.target, 0.3);
    this.#drawLines(picture.skeletons, lens.target, 1);
  }

  /** What was last drawn, as RGBA bytes. */
  pixels() {
    const { gl } = this;
    const bytes = new Uint8Array(gl.drawingBufferWidth * gl.drawingBufferHeight * 4);
    gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    return bytes;
  }

  /** @param {Lens} lens @returns {Uniforms} */
  #uniforms(lens) {
    const { target, distance } = lens;
    // The shadow map covers the target and what lies beyond it, and moves in whole texels so that its edges do not crawl.
    const reach = distance * 1.7;
    const middle = [-0.7 * lens.eye[0], 0, -0.7 * lens.eye[2]];
    const texel = (2 * reach) / SHADOW_SIZE;
    /** @type {(axis: Vec3) => number[]} */
    const lightRow = (axis) => [
      ...scaled(axis, 1 / reach),
      ((dot(axis, add(target, middle)) % texel) - dot(axis, middle)) / reach,
    ];
    const depth = reach * 2 + Math.min(this.scene.extent, reach * 20);
    const gridCell =
      10 ** clamp(Math.floor(Math.log10(distance * 1.5)), -3, Math.max(0, Math.floor(Math.log10(distance / 20))));
    return {
      viewProjection: lens.viewProjection,
      lightProjection: [...lightRow(SUN_RIGHT), ...lightRow(SUN_UP), ...scaled(SUN, -1 / depth), 0, 0, 0, 0, 1],
      eye: lens.eye,
      forward: lens.forward,
      right: lens.right,
      up: lens.up,
      near: lens.near,
      sun: SUN,
      shadowTexel: texel,
      shadowBlur: 1.2 / SHADOW_SIZE,
      hazeDistance: distance * 5 + 45 * gridCell,
      gridCell,
      gridOrigin: [target[0] % gridCell, target[2] % gridCell],
      ground: this.scene.ground - target[1],
      solidGround: this.scene.scenery.length === 0,
    };
  }

  /** Groups parts that one call can draw, and uploads their matrices. @param {Part[]} parts @param {Vec3} origin */
  #batch(parts, origin) {
    /** @type {Map<Geometry, Batch[]>} */
    const byGeometry = new Map();
    for (const part of parts) {
      const { vertices = null, shells } = part;
      const mirrored = mirrors(part.matrices);
      const batches = byGeometry.get(part.geometry) ?? [];
      byGeometry.set(part.geometry, batches);
      /** @type {(batch: Batch) => boolean} */
      const takes = ({ parts: [first], ...batch }) =>
        !batch.vertices &&
        !batch.shells &&
        first.looks === part.looks &&
        batch.mirrored === mirrored &&
        !first.skinned === !part.skinned &&
        first.scenery === part.scenery &&
        first.faint === part.faint;
      const shared = vertices || shells ? undefined : batches.find(takes);
      if (shared) shared.parts.push(part);
      else batches.push({ parts: [part], vertices, shells, mirrored, firstTexel: 0, texelsPerCopy: 0, count: 0 });
    }
    const batches = [...byGeometry.values()].flat();
    const { copies } = this;
    for (const batch of batches) {
      batch.firstTexel = copies.length / 4;
      for (const { geometry, matrices, tint, skinned, looks } of batch.parts) {
        const color = geometry.info.color.map((value, channel) => value * (tint[channel] ?? 1));
        const size = skinned ? matrices.length : AFFINE;
        batch.texelsPerCopy = 1 + size / 4 + (looks ? 1 : 0);
        for (let first = 0; first < matrices.length; first += size, batch.count++) {
          const look = looks?.subarray((first / size) * LOOK);
          copies.append(look ? color.map((value, channel) => value * (channel < 3 ? (look[channel] ?? 1) : 1)) : color);
          copies.append(matrices.subarray(first, first + size));
          for (let row = 0; row < size / 4; row++) copies.floats[copies.length - size + row * 4 + 3] -= origin[row % 3];
          if (look) copies.append([look[3] ?? 0, look[4] ?? 0, 0, 0]);
        }
      }
    }
    copies.upload();
    return batches;
  }

  /** @param {Program} program @param {Batch} batch */
  #drawBatch(program, { parts: [part], vertices, shells, mirrored, firstTexel, texelsPerCopy, count }) {
    const { gl } = this;
    const { geometry } = part;
    const { info } = geometry;
    const mesh = this.#meshes.get(geometry) ?? new GpuMesh(gl, geometry);
    this.#meshes.set(geometry, mesh);
    mesh.bind(vertices, shells?.tips);
    const texture = info.texture === null ? null : this.textures[info.texture];
    if (texture) bindTexture(gl, UNITS.image, texture);
    if (info.doubleSided || part.smooth) gl.disable(gl.CULL_FACE);
    else gl.enable(gl.CULL_FACE);
    gl.frontFace(mirrored ? gl.CW : gl.CCW);
    program.use({
      firstTexel,
      texelsPerCopy,
      influences: part.skinned ? info.influences : 0,
      textured: Boolean(texture),
      alphaCutoff: info.alphaCutoff ?? -1,
      faceted: info.flat && !part.smooth,
      scenery: Boolean(part.scenery),
      // Scenery with no pattern of its own gets the grid, so that sliding feet show.
      ruled: Boolean(part.scenery) && !texture && !geometry.colors.length,
      hasLooks: Boolean(part.looks),
      hairCell: shells?.cell ?? 1,
    });
    for (let layer = shells?.count ?? 1; layer > 0; layer--) {
      program.use({ shellHeight: shells ? layer / shells.count : 0 });
      gl.drawElementsInstanced(gl.TRIANGLES, geometry.indices.length, gl.UNSIGNED_INT, 0, count);
    }
  }

  /** @param {Float32Array[]} lists @param {Vec3} origin @param {number} hiddenOpacity How much shows through meshes. */
  #drawLines(lists, origin, hiddenOpacity) {
    const { gl } = this;
    let count = 0;
    for (const list of lists) {
      for (let at = 0; at < list.length; at += LINE, count++) {
        const from = subtract([list[at], list[at + 1], list[at + 2]], origin);
        const to = add(from, [list[at + 3], list[at + 4], list[at + 5]]);
        this.lines.append([...from, 0, ...to, 0, list[at + 6] / 255, list[at + 7] / 255, list[at + 8] / 255, 0]);
      }
    }
    if (!count) return;
    this.lines.upload();
    gl.enable(gl.BLEND);
    gl.depthMask(false);
    for (const [test, opacity] of [
      [gl.GREATER, hiddenOpacity],
      [gl.LEQUAL, 1],
    ]) {
      gl.depthFunc(test);
      this.lineProgram.use({ opacity });
      gl.drawArrays(gl.TRIANGLES, 0, count * 6);
    }
    gl.disable(gl.BLEND);
  }
}
