// What the page shows, and its form in the address after `#`.

/** @import { Vec3 } from "./math.js" */
/** @import { Scene } from "./scene.js" */
import { clamp } from "./math.js";

/**
 * @typedef {object} View
 * @property {number} frame
 * @property {boolean} playing
 * @property {number} speed
 * @property {boolean} tour Whether the scene's own shots move the camera.
 * @property {number | null} follow
 * @property {number | null} joint The joint of the followed character to look at.
 * @property {number} yaw Degrees about Y. At 0 the camera is on the +Z side.
 * @property {number} pitch Degrees above the target.
 * @property {boolean} turn Whether `yaw` is relative to the followed character's base.
 * @property {number | null} distance Metres, or null to fit the subject.
 * @property {number} zoom Divides the distance.
 * @property {Vec3 | null} target What to look at when nobody is followed, or null for the middle of the action.
 * @property {Vec3} pan Added to the target.
 * @property {Set<string>} overlays
 * @property {boolean} meshes Whether characters show their meshes or solid bones.
 * @property {boolean} ui
 */

export const STEEPEST_PITCH = 89.9;
/** The settings that take the camera away from a tour. */
const CAMERA_SETTINGS = ["follow", "joint", "yaw", "pitch", "turn", "distance", "zoom", "target", "pan"];

/**
 * The view that an address asks for. What cannot be understood is reported on the console and left at its default.
 * @param {string} hash
 * @param {Scene} scene
 * @returns {View}
 */
export function parseView(hash, scene) {
  const { manifest } = scene;
  const given = new URLSearchParams(hash.replace(/^#/, ""));
  /** @type {<T>(key: string, fallback: T, parse: (text: string) => T | undefined, expected: string) => T} */
  const read = (key, fallback, parse, expected) => {
    const text = given.get(key);
    given.delete(key);
    const value = text === null ? fallback : parse(text);
    if (value === undefined) console.warn(`Ignoring ${key}=${text}: expected ${expected}.`);
    return value === undefined ? fallback : value;
  };
  /** @type {(text: string) => number | undefined} */
  const finite = (text) => (text.trim() && Number.isFinite(Number(text)) ? Number(text) : undefined);
  /** @type {<T>(key: string, fallback: T) => number | T} */
  const number = (key, fallback) => read(key, null, finite, "a number") ?? fallback;
  /** @type {<T>(key: string, fallback: T) => number | T} */
  const positive = (key, fallback) =>
    read(key, null, (text) => (Number(text) > 0 ? finite(text) : undefined), "a positive number") ?? fallback;
  /** @type {(key: string, fallback: boolean) => boolean} */
  const flag = (key, fallback) =>
    read(key, fallback, (text) => (/^[01]$/.test(text) ? text === "1" : undefined), "0 or 1");
  /** @type {(key: string) => Vec3 | null} */
  const point = (key) =>
    read(
      key,
      null,
      (text) => {
        const parts = text.split(",").map(Number);
        return parts.length === 3 && parts.every(Number.isFinite) ? parts : undefined;
      },
      "x,y,z",
    );
  /** @type {(key: string, fallback: number | null, names: string[]) => number | null} */
  const choice = (key, fallback, names) =>
    read(
      key,
      fallback,
      (text) => {
        if (names.includes(text)) return names.indexOf(text);
        if (text === "none") return null;
        return /^\d+$/.test(text) && Number(text) < names.length ? Number(text) : undefined;
      },
      `none, an index or a name (${names.slice(0, 80).join(", ")})`,
    );
  /** @type {(text: string) => string[] | undefined} */
  const overlayList = (text) => {
    if (text === "all") return scene.overlays;
    const names = text === "none" || text === "" ? [] : text.split(",");
    const unknown = names.filter((name) => !scene.overlays.includes(name));
    if (unknown.length)
      console.warn(`There is no overlay ${unknown.join(", ")}: there are ${scene.overlays.join(", ")}.`);
    return names;
  };

  const timed = given.has("t") || given.has("frame");
  const tour = manifest.cameras !== null && !CAMERA_SETTINGS.some((key) => given.has(key));
  const target = point("target");
  const names = manifest.characters.map((character) => character.name);
  const follow = choice("follow", target ? null : (manifest.follow ?? (names.length === 1 ? 0 : null)), names);
  const view = {
    frame: clamp(Math.round(number("frame", number("t", 0) * manifest.fps)), 0, manifest.frames - 1),
    playing: flag("play", !timed) && manifest.frames > 1,
    speed: positive("speed", 1),
    tour,
    follow,
    joint: choice("joint", null, follow === null ? [] : manifest.characters[follow].joints),
    yaw: number("yaw", 28),
    pitch: clamp(number("pitch", follow === null && scene.box.radius > 6 ? 24 : 12), -STEEPEST_PITCH, STEEPEST_PITCH),
    turn: flag("turn", false),
    distance: positive("distance", null),
    zoom: positive("zoom", 1),
    target,
    pan: point("pan") ?? [0, 0, 0],
    overlays: new Set(read("overlays", manifest.overlays, overlayList, "names")),
    meshes: flag("meshes", true),
    ui: flag("ui", true),
  };
  for (const key of given.keys()) console.warn(`Ignoring ${key}: there is no such setting.`);
  return view;
}

/** The address of a view, paused. @param {View} view @param {Scene} scene */
export function formatView(view, scene) {
  /** @type {(...values: number[]) => string} */
  const short = (...values) => values.map((value) => Number(value.toPrecision(6))).join(",");
  const character = view.follow === null ? null : scene.manifest.characters[view.follow];
  /** A name where it is unambiguous. @type {(names: string[], index: number) => string} */
  const label = (names, index) => encodeURIComponent(names.indexOf(names[index]) === index ? names[index] : index);
  const names = scene.manifest.characters.map(({ name }) => name);
  const camera = [
    `follow=${view.follow === null ? "none" : label(names, view.follow)}`,
    character && view.joint !== null && `joint=${label(character.joints, view.joint)}`,
    `yaw=${short(view.yaw)}&pitch=${short(view.pitch)}&zoom=${short(view.zoom)}`,
    view.turn && "turn=1",
    view.distance !== null && `distance=${short(view.distance)}`,
    view.target && `target=${short(...view.target)}`,
    view.pan.some(Boolean) && `pan=${short(...view.pan)}`,
  ];
  const settings = [
    `frame=${view.frame}`,
    ...(view.tour ? [] : camera),
    `overlays=${[...view.overlays].map(encodeURIComponent).join(",")}`,
    !view.meshes && "meshes=0",
  ];
  return `#${settings.filter(Boolean).join("&")}`;
}
