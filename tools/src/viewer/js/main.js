// Starts the page, keeps time, and draws only when something has changed.

/** @import { Picture } from "./renderer.js" */
/** @import { Figure } from "./scene.js" */
import { Lens, listenToGestures } from "./camera.js";
import { byId, fitCanvas, section } from "./dom.js";
import { clamp } from "./math.js";
import { Panel, showNames } from "./panel.js";
import { Payload } from "./payload.js";
import { Renderer, decodeImages } from "./renderer.js";
import { Scene, skeletonLines } from "./scene.js";
import { parseView } from "./view.js";

/** Shots are framed for a picture at least this many times as wide as it is high. */
const TOUR_ASPECT = 1.5;

export class Player {
  #canvas = byId("stage", HTMLCanvasElement);
  #stale = false;
  #scheduled = false;
  /** The part of a frame that playback has gone past `view.frame`. */
  #progress = 0;
  /** @type {number | null} */
  #lastTick = null;
  /** @type {Figure[]} */
  #figures = [];

  /** @param {Scene} scene @param {(ImageBitmap | null)[]} images */
  constructor(scene, images) {
    const canvas = this.#canvas;
    this.scene = scene;
    this.view = parseView(location.hash, scene);
    this.lens = new Lens(this.view, scene, { width: 1, height: 1, covered: [0, 0] });
    this.renderer = new Renderer(canvas, scene, images);
    this.panel = new Panel(this);
    listenToGestures(canvas, this);
    addEventListener("resize", () => this.redraw());
    addEventListener("hashchange", () => this.show(location.hash));
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      this.renderer = new Renderer(canvas, scene, images);
      this.redraw();
    });
    this.redraw();
  }

  /** Draws the view that an address asks for, at once. @param {string} hash */
  show(hash) {
    this.view = parseView(hash, this.scene);
    this.#draw();
    this.#schedule();
  }

  /** The share of the picture that is more than sky and ground. */
  coverage() {
    this.#draw();
    const full = this.renderer.pixels();
    this.renderer.draw(this.lens, { parts: [], lines: [], skeletons: [] });
    const bare = new Uint32Array(this.renderer.pixels().buffer);
    this.redraw();
    return new Uint32Array(full.buffer).filter((pixel, index) => pixel !== bare[index]).length / bare.length;
  }

  redraw() {
    this.#stale = true;
    this.#schedule();
  }

  /** Pauses at a frame. @param {number} frame */
  seek(frame) {
    this.view.playing = false;
    this.view.frame = clamp(frame, 0, this.scene.manifest.frames - 1);
    this.redraw();
  }

  togglePlay() {
    this.view.playing = !this.view.playing;
    this.redraw();
  }

  /** @param {number | null} character */
  follow(character) {
    this.view.tour = false;
    Object.assign(this.view, { follow: character, joint: null, target: null, distance: null, zoom: 1, pan: [0, 0, 0] });
    this.redraw();
  }

  resetCamera() {
    const { yaw, pitch, turn, follow, tour } = parseView("", this.scene);
    Object.assign(this.view, { yaw, pitch, turn });
    this.follow(follow);
    this.view.tour = tour;
  }

  /** @param {number} x @param {number} y */
  click(x, y) {
    const picked = this.lens.pick(this.#figures, x, y)?.actor.index;
    if (picked !== undefined && picked !== this.view.follow) this.follow(picked);
  }

  #schedule() {
    if (!this.#scheduled) requestAnimationFrame((now) => this.#tick(now));
    this.#scheduled = true;
  }

  /** @param {number} now In milliseconds. */
  #tick(now) {
    const { view } = this;
    const { fps, frames } = this.scene.manifest;
    this.#scheduled = false;
    if (view.playing) {
      // A tab that was hidden resumes where it was.
      this.#progress += Math.min((now - (this.#lastTick ?? now)) / 1000, 0.5) * fps * view.speed;
      const steps = Math.floor(this.#progress);
      this.#progress -= steps;
      view.frame = (view.frame + steps) % frames;
      this.#stale ||= steps > 0;
      this.#schedule();
    }
    this.#lastTick = view.playing ? now : null;
    if (this.#stale) this.#draw();
  }

  #draw() {
    const { view, scene } = this;
    const canvas = this.#canvas;
    this.#stale = false;
    fitCanvas(canvas);
    if (view.tour) {
      const zoom = clamp(canvas.clientWidth / (canvas.clientHeight || 1) / TOUR_ASPECT, 0.3, 1);
      Object.assign(view, scene.camera(view.frame), { follow: null, joint: null, turn: false, zoom, pan: [0, 0, 0] });
    }
    const covered = this.panel.update();
    const lens = new Lens(view, scene, { width: canvas.clientWidth || 1, height: canvas.clientHeight || 1, covered });
    const figures = scene.figures(view.frame).filter((figure) => lens.sees(figure));
    /** @type {(figure: Figure) => Picture["parts"]} */
    const partsOf = (figure) => {
      const { slots, joints } = figure.actor.info;
      const parts = (view.meshes && slots.length) || !joints.length ? figure.parts : figure.actor.bones(figure);
      const faint = view.follow !== null && view.follow !== figure.actor.index && lens.isBlockedBy(figure);
      return parts.map((part) => Object.assign(part, { faint }));
    };
    this.renderer.draw(lens, {
      parts: [...figures.flatMap(partsOf), ...scene.scenery],
      lines: scene.lines(view.frame, view.overlays),
      skeletons: view.overlays.has("skeletons") ? figures.map(skeletonLines) : [],
    });
    showNames(view.overlays.has("names") ? figures : [], lens);
    this.lens = lens;
    this.#figures = figures;
  }
}

async function start() {
  try {
    const scene = new Scene(await Payload.inflate(section("payload").textContent ?? ""));
    const player = new Player(scene, await decodeImages(scene));
    section("status").hidden = true;
    return player;
  } catch (error) {
    section("status").textContent = `This recording cannot be shown: ${error instanceof Error ? error.message : error}`;
    throw error;
  }
}

// Scripts that check or photograph the page wait for this.
Object.assign(window, { sinewPlayer: start() });
