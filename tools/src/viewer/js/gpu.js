// Thin wrappers of WebGL objects.

/** @import { Geometry } from "./mesh.js" */
/** @import { Numbers } from "./math.js" */
import { VERTEX } from "./mesh.js";
import { DATA_WIDTH } from "./shaders.js";

/** @typedef {WebGL2RenderingContext} Gl */
/** @typedef {Record<string, number | boolean | Numbers>} Uniforms */

/** The texture unit of each sampler in the shaders. */
export const UNITS = { shadowMap: 0, copies: 1, weights: 2, image: 3, lines: 4 };

/** @param {Gl} gl @param {number} textureUnit @param {WebGLTexture} texture */
export function bindTexture(gl, textureUnit, texture) {
  gl.activeTexture(gl.TEXTURE0 + textureUnit);
  gl.bindTexture(gl.TEXTURE_2D, texture);
}

/** A new texture, left bound. @param {Gl} gl @param {number} textureUnit @param {number} filter */
export function createTexture(gl, textureUnit, filter) {
  const texture = gl.createTexture();
  bindTexture(gl, textureUnit, texture);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, filter);
  return texture;
}

/** @param {Gl} gl @param {ImageBitmap | ImageData} image */
export function imageTexture(gl, image) {
  const texture = createTexture(gl, UNITS.image, gl.LINEAR);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, image);
  gl.generateMipmap(gl.TEXTURE_2D);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  return texture;
}

/** A growing list of floats that a shader reads by index. */
export class DataTexture {
  /** @param {Gl} gl @param {number} textureUnit @param {2 | 4} channels */
  constructor(gl, textureUnit, channels) {
    this.gl = gl;
    this.unit = textureUnit;
    this.channels = channels;
    this.texture = createTexture(gl, textureUnit, gl.NEAREST);
    this.floats = new Float32Array(DATA_WIDTH * channels);
    this.length = 0;
    this.upload();
  }

  /** @param {Numbers} values */
  append(values) {
    while (this.length + values.length > this.floats.length) {
      const larger = new Float32Array(this.floats.length * 2);
      larger.set(this.floats);
      this.floats = larger;
    }
    this.floats.set(values, this.length);
    this.length += values.length;
  }

  /** Sends what was appended, and starts a new list. */
  upload() {
    const { gl, channels } = this;
    const height = Math.max(1, Math.ceil(this.length / channels / DATA_WIDTH));
    const [stored, given] = channels === 2 ? [gl.RG32F, gl.RG] : [gl.RGBA32F, gl.RGBA];
    bindTexture(gl, this.unit, this.texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, stored, DATA_WIDTH, height, 0, given, gl.FLOAT, this.floats);
    this.length = 0;
  }
}

/** A linked pair of shaders. */
export class Program {
  /** @type {Map<string, {type: number, place: WebGLUniformLocation | null}>} */
  #uniforms = new Map();

  /** @param {Gl} gl @param {string[]} sources The vertex shader, then the fragment shader. */
  constructor(gl, sources) {
    this.gl = gl;
    this.program = gl.createProgram();
    const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((kind, index) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      gl.shaderSource(shader, sources[index]);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
      return shader;
    });
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      const logs = [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(this.program)];
      throw new Error(`a shader did not compile: ${logs.join("\n")}`);
    }
    for (let index = 0; index < gl.getProgramParameter(this.program, gl.ACTIVE_UNIFORMS); index++) {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(this.program, index));
      this.#uniforms.set(name, { type, place: gl.getUniformLocation(this.program, name) });
    }
    this.use(UNITS);
  }

  /** Makes it current and sets those of the uniforms that it has. @param {Uniforms} uniforms */
  use(uniforms) {
    const { gl } = this;
    gl.useProgram(this.program);
    for (const [name, value] of Object.entries(uniforms)) {
      const uniform = this.#uniforms.get(name);
      if (!uniform) continue;
      const { type, place } = uniform;
      if (typeof value !== "object") {
        if (type === gl.FLOAT) gl.uniform1f(place, Number(value));
        else gl.uniform1i(place, Number(value));
      } else if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(place, true, value);
      else if (type === gl.FLOAT_VEC3) gl.uniform3fv(place, value);
      else gl.uniform2fv(place, value);
    }
  }
}

/** A mesh's buffers. */
export class GpuMesh {
  /** @param {Gl} gl @param {Geometry} geometry */
  constructor(gl, geometry) {
    this.gl = gl;
    this.array = gl.createVertexArray();
    gl.bindVertexArray(this.array);
    /** @type {(target: number, data: Float32Array | Uint32Array) => WebGLBuffer} */
    const filled = (target, data) => {
      const buffer = gl.createBuffer();
      gl.bindBuffer(target, buffer);
      gl.bufferData(target, data, gl.STATIC_DRAW);
      return buffer;
    };
    filled(gl.ELEMENT_ARRAY_BUFFER, geometry.indices);
    this.rest = filled(gl.ARRAY_BUFFER, geometry.vertices);
    this.reshaped = gl.createBuffer();
    this.tips = gl.createBuffer();
    /** @type {(attribute: number, size: number, values?: Float32Array) => void} */
    const optional = (attribute, size, values) => {
      if (!values?.length) return;
      filled(gl.ARRAY_BUFFER, values);
      gl.enableVertexAttribArray(attribute);
      gl.vertexAttribPointer(attribute, size, gl.FLOAT, false, 0, 0);
    };
    optional(2, 2, geometry.uvs);
    optional(3, 4, geometry.colors);
    optional(5, 1, geometry.dualShares);
    this.weights = new DataTexture(gl, UNITS.weights, 2);
    this.weights.append(geometry.weights);
    this.weights.upload();
  }

  /**
   * Prepares to draw it.
   * @param {Float32Array | null} vertices Replaces its rest shape.
   * @param {Float32Array} [tips] From each vertex to the tip of its hair.
   */
  bind(vertices, tips) {
    const { gl } = this;
    gl.bindVertexArray(this.array);
    if (tips) {
      gl.bindBuffer(gl.ARRAY_BUFFER, this.tips);
      gl.bufferData(gl.ARRAY_BUFFER, tips, gl.STREAM_DRAW);
      gl.enableVertexAttribArray(4);
      gl.vertexAttribPointer(4, 3, gl.FLOAT, false, 0, 0);
    } else gl.disableVertexAttribArray(4);
    gl.bindBuffer(gl.ARRAY_BUFFER, vertices ? this.reshaped : this.rest);
    if (vertices) gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STREAM_DRAW);
    for (const attribute of [0, 1]) {
      gl.enableVertexAttribArray(attribute);
      gl.vertexAttribPointer(attribute, 3, gl.FLOAT, false, VERTEX * 4, attribute * 12);
    }
    bindTexture(gl, UNITS.weights, this.weights.texture);
  }
}
