// The text and controls around the picture.

/** @import { Lens } from "./camera.js" */
/** @import { Player } from "./main.js" */
/** @import { Figure } from "./scene.js" */
import { byId, element, section } from "./dom.js";
import { Timeline, bandsAt } from "./timeline.js";
import { formatView } from "./view.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];
/** How long an event stays listed. */
const EVENT_SECONDS = 1.5;
const MOST_ENTRIES = 12;

/** @type {(text: string, aside: string, fresh?: boolean) => HTMLElement} */
const entry = (text, aside, fresh = false) =>
  element("p", fresh ? "row fresh" : "row", text, element("span", "", aside));

/** A metric to four significant digits, or whole. @param {string} text */
function shortNumber(text) {
  const value = Number(text);
  if (!Number.isFinite(value)) return text;
  return String(Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(4)));
}

/** Writes each figure's name above it. @param {Figure[]} figures @param {Lens} lens */
export function showNames(figures, lens) {
  const labels = figures.flatMap(({ actor, box }) => {
    const { x, y, depth } = lens.project([box.center[0], box.max[1], box.center[2]]);
    const label = element("span", "", actor.info.name);
    Object.assign(label.style, { left: `${x}px`, top: `${y}px` });
    return depth > 0 ? [label] : [];
  });
  section("names").replaceChildren(...labels);
}

export class Panel {
  #follow = byId("follow", HTMLSelectElement);
  #speed = byId("speed", HTMLSelectElement);
  /** @type {{button: HTMLElement, isOn: () => boolean}[]} */
  #toggles = [];
  /** Whether the decisions are still folded away for a tour. */
  #folded = false;

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    const { scene } = player;
    const { manifest } = scene;
    this.timeline = new Timeline(scene, (frame) => player.seek(frame));
    section("title").textContent = manifest.title;
    section("note").textContent = manifest.note;
    section("metrics").append(...manifest.metrics.map(([name, value]) => entry(name, shortNumber(value))));
    section("metrics-section").hidden = !manifest.metrics.length;
    section("events-section").hidden = !manifest.events.length;
    section("decisions-section").hidden =
      !manifest.decisions.length && !manifest.characters.some(({ tracks }) => tracks.length);

    this.#follow.append(new Option("nobody"), ...manifest.characters.map(({ name }) => new Option(name)));
    this.#follow.addEventListener("change", () =>
      player.follow(this.#follow.selectedIndex ? this.#follow.selectedIndex - 1 : null),
    );
    const speeds = [...new Set([...SPEEDS, player.view.speed])].sort((a, b) => a - b);
    this.#speed.append(...speeds.map((speed) => new Option(`${speed}×`, String(speed))));
    this.#speed.addEventListener("change", () => (player.view.speed = Number(this.#speed.value)));
    if (manifest.cameras !== null) {
      this.#addToggle(
        "tour",
        () => player.view.tour,
        () => (player.view.tour = !player.view.tour),
      );
      // A tour is for watching, so the panel starts folded.
      for (const details of section("side").querySelectorAll("details")) details.open = false;
      this.#folded = true;
    }
    this.#addToggle(
      "meshes",
      () => player.view.meshes,
      () => (player.view.meshes = !player.view.meshes),
    );
    for (const name of scene.overlays) {
      this.#addToggle(
        name,
        () => player.view.overlays.has(name),
        () => player.view.overlays.delete(name) || player.view.overlays.add(name),
      );
    }
    section("play").addEventListener("click", () => player.togglePlay());
    section("back").addEventListener("click", () => player.seek(player.view.frame - 1));
    section("forward").addEventListener("click", () => player.seek(player.view.frame + 1));
    section("link").addEventListener("click", () => (location.hash = formatView(player.view, scene)));
    addEventListener("keydown", (event) => this.#press(event));
  }

  /** @param {string} name @param {() => boolean} isOn @param {() => unknown} flip */
  #addToggle(name, isOn, flip) {
    const button = element("button", "", name);
    button.addEventListener("click", () => {
      flip();
      this.player.redraw();
    });
    section("toggles").append(button);
    this.#toggles.push({ button, isOn });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement) return;
    const { player } = this;
    const { view } = player;
    const { fps, frames } = player.scene.manifest;
    const stride = event.shiftKey ? Math.max(1, Math.round(fps)) : 1;
    /** @type {Record<string, (() => unknown) | undefined>} */
    const actions = {
      " ": () => player.togglePlay(),
      arrowleft: () => player.seek(view.frame - stride),
      arrowright: () => player.seek(view.frame + stride),
      home: () => player.seek(0),
      end: () => player.seek(frames - 1),
      r: () => player.resetCamera(),
      h: () => (view.ui = !view.ui),
    };
    const action = actions[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
    player.redraw();
  }

  /** Shows the player's state, and returns how many CSS pixels are covered at the right and bottom of the picture. */
  update() {
    const { view, scene } = this.player;
    const { fps, frames, characters } = scene.manifest;
    section("ui").hidden = !view.ui;
    if (!view.ui) return [0, 0];
    if (this.#folded && view.follow !== null) {
      byId("decisions-section", HTMLDetailsElement).open = true;
      this.#folded = false;
    }
    const caption = view.tour && scene.manifest.captions.findLast(([at]) => at <= view.frame / fps)?.[1];
    section("caption").textContent = caption || "";
    this.#follow.selectedIndex = view.follow === null ? 0 : view.follow + 1;
    this.#speed.value = String(view.speed);
    for (const { button, isOn } of this.#toggles) button.ariaPressed = String(isOn());
    section("play").classList.toggle("playing", view.playing);
    section("clock").textContent =
      `${(view.frame / fps).toFixed(2)} / ${((frames - 1) / fps).toFixed(2)} s · frame ${view.frame}`;
    const firstWithTracks = characters.findIndex(({ tracks }) => tracks.length);
    const subject = view.follow ?? (view.tour || firstWithTracks < 0 ? null : firstWithTracks);
    section("subject").textContent = subject === null ? "" : characters[subject].name;
    this.timeline.update(view.frame, subject, view.follow);
    section("decisions").replaceChildren(...this.#activeBands(subject), ...this.#decisions());
    section("events").replaceChildren(...this.#events());
    const side = section("side");
    return [
      side.querySelector("details[open]") || !view.tour ? side.offsetWidth : 0,
      innerHeight - section("transport").getBoundingClientRect().top,
    ];
  }

  /** @param {{character: number | null}} item */
  #concerns({ character }) {
    const { follow } = this.player.view;
    return follow === null || character === null || character === follow;
  }

  /** A text, after its character's name unless that goes without saying. @param {number | null} character @param {string} text */
  #attributed(character, text) {
    const { view, scene } = this.player;
    return character === null || character === view.follow
      ? text
      : `${scene.manifest.characters[character].name} · ${text}`;
  }

  /** @param {number | null} subject */
  #activeBands(subject) {
    const { view, scene } = this.player;
    return (subject === null ? [] : scene.manifest.characters[subject].tracks).flatMap((track) => {
      const lines = bandsAt(scene, track, view.frame).map(
        ({ label, weight }) => `${weight.toFixed(2)} ${track.labels[label]}`,
      );
      return lines.length
        ? [entry(this.#attributed(subject, track.name), "weights"), element("pre", "", lines.join("\n"))]
        : [];
    });
  }

  #decisions() {
    const { view, scene } = this.player;
    const latest = scene.manifest.decisions.flatMap((source) => {
      const made = this.#concerns(source) ? source.log.findLast(([frame]) => frame <= view.frame) : undefined;
      return made ? [{ ...source, frame: made[0], text: made[1] }] : [];
    });
    const recent = new Set(latest.toSorted((a, b) => b.frame - a.frame).slice(0, MOST_ENTRIES));
    const entries = latest
      .filter((made) => recent.has(made))
      .flatMap(({ character, system, frame, text }) => [
        entry(this.#attributed(character, system), this.#age(frame), frame === view.frame),
        element("pre", "", text),
      ]);
    return [...entries, ...this.#more(latest.length)];
  }

  #events() {
    const { view, scene } = this.player;
    const oldest = view.frame - EVENT_SECONDS * scene.manifest.fps;
    const events = scene.manifest.events.filter(
      (event) => event.frame <= view.frame && event.frame > oldest && this.#concerns(event),
    );
    const entries = events
      .slice(-MOST_ENTRIES)
      .reverse()
      .map(({ character, text, frame }) =>
        entry(this.#attributed(character, text), this.#age(frame), frame === view.frame),
      );
    return [...entries, ...this.#more(events.length)];
  }

  /** @param {number} count */
  #more(count) {
    return count > MOST_ENTRIES ? [entry("", `and ${count - MOST_ENTRIES} more`)] : [];
  }

  /** @param {number} frame */
  #age(frame) {
    const { view, scene } = this.player;
    return frame === view.frame ? "now" : `${((view.frame - frame) / scene.manifest.fps).toFixed(2)} s ago`;
  }
}
