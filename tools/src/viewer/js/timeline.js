// The scrubber: a ruler with marks for events, above one character's tracks.

/** @import { TrackInfo } from "./payload.js" */
/** @import { Scene } from "./scene.js" */
import { byId, fitCanvas, section } from "./dom.js";
import { clamp } from "./math.js";

const RULER_HEIGHT = 24;
const TRACK_HEIGHT = 22;
const NAME_WIDTH = 110;

/** A track's labels and weights at a frame, in a fixed order. @param {Scene} scene @param {TrackInfo} track @param {number} frame */
export function bandsAt(scene, track, frame) {
  const row = scene.payload.table(track.table).row(frame);
  const bands = Array.from({ length: row.length / 2 }, (_, index) => ({
    label: row[index * 2],
    weight: row[index * 2 + 1],
  }));
  return bands.sort((a, b) => a.label - b.label);
}

export class Timeline {
  #canvas = byId("timeline", HTMLCanvasElement);
  #pen = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
  #painted = "";
  #left = 0;

  /** @param {Scene} scene @param {(frame: number) => void} seek */
  constructor(scene, seek) {
    this.scene = scene;
    const canvas = this.#canvas;
    /** @param {PointerEvent} event */
    const scrub = (event) => {
      const { frames } = scene.manifest;
      const share =
        (event.clientX - canvas.getBoundingClientRect().left - this.#left) / (canvas.clientWidth - this.#left);
      if (canvas.hasPointerCapture(event.pointerId)) seek(clamp(Math.floor(share * frames), 0, frames - 1));
    };
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      scrub(event);
    });
    canvas.addEventListener("pointermove", scrub);
    canvas.ariaValueMax = String(scene.manifest.frames - 1);
  }

  /** @param {number} frame @param {number | null} subject Whose tracks to show. @param {number | null} follow Whose events to mark. */
  update(frame, subject, follow) {
    const canvas = this.#canvas;
    const tracks = subject === null ? [] : this.scene.manifest.characters[subject].tracks;
    const height = `${RULER_HEIGHT + tracks.length * TRACK_HEIGHT}px`;
    canvas.style.height = height;
    const wanted = [subject, follow, canvas.clientWidth, devicePixelRatio].join();
    if (wanted !== this.#painted) {
      this.#painted = wanted;
      this.#left = tracks.length ? NAME_WIDTH : 0;
      const ratio = fitCanvas(canvas);
      this.#pen.reset();
      this.#pen.scale(ratio, ratio);
      this.#pen.font = "11px system-ui, sans-serif";
      this.#paintRuler(follow);
      tracks.forEach((track, index) => this.#paintTrack(track, RULER_HEIGHT + index * TRACK_HEIGHT + 2));
    }
    Object.assign(section("playhead").style, { left: `${this.#x(frame + 0.5)}px`, height });
    canvas.ariaValueNow = String(frame);
  }

  /** @param {number} frame */
  #x(frame) {
    return this.#left + (frame / this.scene.manifest.frames) * (this.#canvas.clientWidth - this.#left);
  }

  /** @param {number | null} follow */
  #paintRuler(follow) {
    const pen = this.#pen;
    const { frames, fps, events } = this.scene.manifest;
    const width = this.#x(frames) - this.#left;
    pen.fillStyle = "#252d3a";
    pen.fillRect(this.#left, 0, width, RULER_HEIGHT);
    const least = ((frames / fps) * 70) / Math.max(width, 70);
    const decade = 10 ** Math.floor(Math.log10(least));
    const interval = decade * ([1, 2, 5].find((factor) => factor * decade >= least) ?? 10);
    pen.fillStyle = "#9aa6b6";
    for (let tick = 0; tick * interval * fps < frames; tick++) {
      const x = Math.round(this.#x(tick * interval * fps + 0.5));
      pen.fillRect(x, 0, 1, 12);
      pen.fillText(`${Number((tick * interval).toPrecision(6))} s`, x + 4, 11);
    }
    pen.fillStyle = "#ff9352";
    for (const { frame, character } of events) {
      if (follow === null || character === null || character === follow)
        pen.fillRect(this.#x(frame + 0.5) - 1, 16, 2, 8);
    }
  }

  /** @param {TrackInfo} track @param {number} top */
  #paintTrack(track, top) {
    const pen = this.#pen;
    const { frames } = this.scene.manifest;
    const height = TRACK_HEIGHT - 2;
    const [left, width] = [this.#left, this.#canvas.clientWidth - this.#left];
    /** The runs of frames in which one label is the heaviest. @type {{label: number, from: number, to: number}[]} */
    const runs = [];
    for (let frame = 0; frame < frames; frame++) {
      const bands = bandsAt(this.scene, track, frame);
      const total = Math.max(
        1,
        bands.reduce((sum, band) => sum + band.weight, 0),
      );
      const [from, to] = [frame, frame + 1].map((edge) => Math.floor(left + (edge / frames) * width));
      let y = top + height;
      for (const { label, weight } of bands) {
        y -= (weight / total) * height;
        pen.fillStyle = `hsl(${(205 + label * 137.5) % 360} 58% 64%)`;
        pen.fillRect(from, y, to - from, (weight / total) * height);
      }
      const heaviest = bands.sort((a, b) => b.weight - a.weight)[0];
      const last = runs.at(-1);
      if (!heaviest || heaviest.weight / total < 0.4) continue;
      if (last?.label === heaviest.label && last.to === from) last.to = to;
      else runs.push({ label: heaviest.label, from, to });
    }
    pen.fillStyle = "#10151d";
    for (const { label, from, to } of runs) this.#write(track.labels[label], from + 4, top, to - from - 6);
    pen.fillStyle = "#c5cedb";
    this.#write(track.name, 0, top, NAME_WIDTH - 6);
  }

  /** Writes as much of a text as fits. @param {string} text @param {number} x @param {number} top @param {number} room */
  #write(text, x, top, room) {
    if (room < 14) return;
    const pen = this.#pen;
    pen.save();
    pen.beginPath();
    pen.rect(x, top, room, TRACK_HEIGHT);
    pen.clip();
    pen.fillText(text, x, top + 14);
    pen.restore();
  }
}
