// Reads what payload.rs and table.rs write. A field described as a table holds that table's offset.

/**
 * @typedef {object} MeshInfo
 * @property {number} shapes Table of positions and normals: the rest shape, then each vertex frame.
 * @property {number} morphs Table with a row for each target: vertex, position offset and normal offset.
 * @property {number} uvs Table of one row.
 * @property {number} colors Table of one row.
 * @property {number} indices Table of one row.
 * @property {number} weights Table of one row: `influences` pairs of palette entry and weight, heaviest first.
 * @property {number} dualShares Table of one row: how far each vertex is skinned by dual quaternions, if any is.
 * @property {number} looks Table of one row: a colour and texture coordinates for each instance, if it has any.
 * @property {number} influences
 * @property {number[]} palette
 * @property {number[]} inverseBinds
 * @property {boolean} flat
 * @property {number[]} color
 * @property {number | null} texture
 * @property {boolean} doubleSided
 * @property {number | null} alphaCutoff
 */

/** @typedef {{mesh: number, kind: "posed" | "deformed" | "instanced" | "shells", table: number}} SlotInfo */
/** @typedef {{name: string, labels: string[], table: number}} TrackInfo Each frame has pairs of label and weight. */

/**
 * @typedef {object} CharacterInfo
 * @property {string} name
 * @property {string[]} joints
 * @property {number[]} parents -1 for a root.
 * @property {number[]} order The joints with parents first.
 * @property {number[] | null} tint
 * @property {number} poses Table of the base's and joints' transforms. A row is empty while it does not exist.
 * @property {SlotInfo[]} slots
 * @property {TrackInfo[]} tracks
 */

/**
 * @typedef {object} Manifest
 * @property {string} title
 * @property {string} note
 * @property {number} fps
 * @property {number} frames
 * @property {number | null} follow
 * @property {string[]} overlays
 * @property {[string, string][]} metrics
 * @property {{start: number, end: number}[]} textures
 * @property {MeshInfo[]} meshes
 * @property {{mesh: number, transform: number[]}[]} level
 * @property {CharacterInfo[]} characters
 * @property {{name: string, table: number}[]} lines Each frame has records of start, offset to the end, and colour.
 * @property {{frame: number, character: number | null, text: string}[]} events
 * @property {{character: number | null, system: string, log: [number, string][]}[]} decisions
 * @property {number | null} cameras Table of the tour: at each frame its target, yaw, pitch and distance.
 * @property {[number, string][]} captions Each with the second at which it begins.
 */

/** Rows of records of numbers. Only the columns that vary are held for each record. */
export class Table {
  /** @param {Uint8Array} bytes @param {number} at */
  constructor(bytes, at) {
    const whole = () => {
      let value = 0;
      for (let scale = 1; ; scale *= 128) {
        const byte = bytes[at++];
        value += (byte & 127) * scale;
        if (!(byte & 128)) return value;
      }
    };
    const floats = new DataView(bytes.buffer, bytes.byteOffset);
    this.origins = new Float32Array(whole());
    /** @type {number[]} */
    this.varying = [];
    const steps = [];
    for (let index = 0; index < this.origins.length; index++, at += 8) {
      this.origins[index] = floats.getFloat32(at, true);
      const step = floats.getFloat32(at + 4, true);
      if (step === 0) continue;
      this.varying.push(index);
      steps.push(step);
    }
    this.rows = whole();
    this.starts = new Uint32Array(this.rows + 1);
    let mostRecords = 0;
    for (let row = 0; row < this.rows; row++) {
      const records = whole();
      this.starts[row + 1] = this.starts[row] + records;
      mostRecords = Math.max(mostRecords, records);
    }

    const width = steps.length;
    this.values = new Float32Array(this.starts[this.rows] * width);
    const latest = new Int32Array(mostRecords * width);
    const changes = new Int32Array(width);
    for (let row = 0, next = 0; row < this.rows; row++) {
      changes.fill(0);
      for (let first = 0, end = this.records(row) * width; first < end; first += width) {
        for (let k = 0; k < width; k++) {
          const zigzag = whole();
          changes[k] += (zigzag >>> 1) ^ -(zigzag & 1);
          latest[first + k] += changes[k];
          this.values[next++] = this.origins[this.varying[k]] + latest[first + k] * steps[k];
        }
      }
    }
  }

  /** @param {number} row */
  records(row) {
    return this.starts[row + 1] - this.starts[row];
  }

  /** A row's records, one after another, in a new array. @param {number} row */
  row(row) {
    const { origins, varying, values } = this;
    const out = new Float32Array(this.records(row) * origins.length);
    for (let first = 0, next = this.starts[row] * varying.length; first < out.length; first += origins.length) {
      if (varying.length < origins.length) out.set(origins, first);
      for (const index of varying) out[first + index] = values[next++];
    }
    return out;
  }
}

/** The manifest and the bytes that it points into. */
export class Payload {
  /** @type {Map<number, Table>} */
  #tables = new Map();

  /** @param {ArrayBuffer} buffer */
  constructor(buffer) {
    const length = new DataView(buffer).getUint32(0, true);
    /** @type {Manifest} */
    this.manifest = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
    this.bytes = new Uint8Array(buffer, 4 + length);
  }

  /** @param {string} base64 */
  static async inflate(base64) {
    const text = atob(base64);
    const packed = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Payload(await new Response(stream).arrayBuffer());
  }

  /** The table at an offset, decoded when it is first wanted. @param {number} offset */
  table(offset) {
    const table = this.#tables.get(offset) ?? new Table(this.bytes, offset);
    this.#tables.set(offset, table);
    return table;
  }
}
