// Has the command read each JSON and CSV fence.

/** @import { Fence } from "./pages.mjs" */
import { asset, builtin, fixtures } from "./fixtures.mjs";
import { caseOf, each, snippet } from "./pages.mjs";
import { ensure, read, sinew, write } from "./system.mjs";

/** @typedef {(text: string) => void} Case */
/** @typedef {{files?: string[], assets?: object[], model?: string, with?: string[]}} Setting `with` lists components. */

/** Plays a scene for a moment, which also fits its components to their characters. @param {string} folder @param {string} scene */
function play(folder, scene, flags = ["--seconds", "0.1"]) {
  write(folder, "scene.json", scene);
  sinew(folder, ["run", "scene.json", "--report-only", "--threads", "1", ...flags]);
}

/** JSON with text in place of the string "…", or of the key "…" and its value. @param {object} outer @param {string} text */
const around = (outer, text) => JSON.stringify(outer).replace(/"…"(:0)?/, () => `\n${text}\n`);

/** A whole asset. With a model, it becomes a component of one. @param {Setting} setting @returns {Case} */
function loaded({ files = [], assets = [], model, with: others = [] }) {
  return (text) => {
    const folder = fixtures(files);
    write(folder, "example.json", text);
    write(folder, "parts.json", snippet("docs/colliders.md json 1"));
    const [, name = "example"] = /"version": 1, "name": "(\w+)"/.exec(text) ?? [];
    const character = { name: "it", model, components: model ? [...others, name] : [] };
    const steps = [...assets, { file: "example.json" }];
    play(folder, JSON.stringify({ version: 1, assets: steps, characters: [character] }));
  };
}

/** A part of an asset. @param {object} outer @param {Setting} setting @returns {Case} */
const within = (outer, setting) => (text) => loaded(setting)(around(outer, text));

/** A part of a scene. @param {object} scene @param {string[]} files @returns {Case} */
function inScene(scene, files = []) {
  return (text) => {
    const folder = fixtures(files);
    write(folder, "parts.json", snippet("docs/colliders.md json 1"));
    play(folder, around({ version: 1, ...scene }, text));
  };
}

/** @param {string} path @param {object} keys */
const imported = (path, keys = {}) => ({ files: [path], assets: [{ import: { path, ...keys } }] });

/** @param {string[]} clips @param {object[]} more */
const mannequin = (clips, ...more) => ({ assets: [builtin("mannequin", clips), ...more], model: "mannequin" });

/** @param {string} kind @param {string} name @param {object} keys */
const inline = (kind, name, keys = {}) => ({ inline: asset(kind, { name, ...keys }) });

const PARTS = { file: "parts.json" };
const KNIGHT = imported("knight.glb", { clips: "Idle" });
const HORSE = { ...imported("horse.glb", { clips: "Idle" }), model: "horse" };
const BEAST = { assets: [builtin("beast", ["sniff"])], model: "beast" };
const BEAST_RIG = JSON.parse(read("tools/src/demos/beast.rig.json"));

/** The keys and types of a value, where a list is like its first item. @param {unknown} value @returns {unknown} */
function shape(value) {
  if (Array.isArray(value)) return [shape(value[0])];
  if (typeof value !== "object" || value === null) return typeof value;
  return Object.entries(value)
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([key, item]) => ({ [key]: shape(item) }));
}

/** @type {Record<string, Case>} */
export const CASES = {
  // No one built-in model has both hair and a skirt, so each set is fitted to its own.
  "docs/chains.md json 1": (text) => {
    const chains = JSON.parse(text);
    const assets = [builtin("hair"), builtin("skirt"), PARTS];
    loaded({ assets })(text);
    ["hair", "skirt"].forEach((model, index) => {
      loaded({ assets, model })(JSON.stringify({ ...chains, name: undefined, sets: [chains.sets[index]] }));
    });
  },
  "docs/cloth.md json 1": loaded({ ...KNIGHT, model: "knight" }),
  "docs/cloth.md json 2": (text) => {
    const [steps, keys] = text.split("// In the character:");
    const assets = around([builtin("mannequin", ["idle"]), "…"], steps);
    const character = around({ name: "it", model: "mannequin", "…": 0 }, keys);
    play(fixtures([]), `{"version": 1, "assets": ${assets}, "characters": [${character}]}`);
  },
  "docs/colliders.md json 1": loaded({}),
  "docs/colliders.md json 2": loaded(mannequin(["idle"], PARTS)),
  "docs/colliders.md json 3": inScene(
    { assets: [...KNIGHT.assets, PARTS, "…"], characters: [{ name: "it", model: "knight", components: ["body"] }] },
    KNIGHT.files,
  ),
  "docs/command.md json 1": (text) => {
    const { stdout } = sinew(fixtures(["Fox.glb"]), ["pose", "Fox.glb", "--vertices"]);
    const [shown, real] = [text, stdout].map((json) => JSON.stringify(shape(JSON.parse(json))));
    ensure(shown === real, `it has the shape ${shown}, but \`sinew pose\` prints ${real}`);
  },
  "docs/cooking.md csv 1": (text) => {
    const folder = fixtures(["day1/", "horse.fbx"]);
    write(folder, "shots.csv", text);
    const { printed } = sinew(folder, ["cook", "shots.csv"]);
    ensure(!/column/.test(printed), printed);
  },
  "docs/creature-body.md json 1": loaded(HORSE),
  "docs/creature-head.md json 1": within({ ...BEAST_RIG, name: undefined, head: undefined, "…": 0 }, BEAST),
  "docs/creature-mind.md json 1": loaded(BEAST),
  "docs/flocks.md json 1": loaded({ assets: [builtin("barrel")], model: "barrel" }),
  "docs/fur.md json 1": loaded(BEAST),
  "docs/gait.md csv 1": (text) => {
    const folder = fixtures(["takes/"]);
    write(folder, "labels.csv", text);
    sinew(folder, ["gait", "takes/", "--labels", "labels.csv"]);
  },
  "docs/gait.md json 1": loaded(
    mannequin(
      ["idle"],
      builtin("walker", ["sad_middle_*", "plain_middle_*"]),
      inline("gait_space", "walkers", {
        clips: ["*_middle_*"],
        labels: { mood: { "sad_*": "sad", "plain_*": "plain" } },
      }),
    ),
  ),
  "docs/gait.md json 2": loaded(imported("moods/")),
  "docs/graphs.md json 1": loaded(mannequin(["idle", "walk", "jog", "punch", "jump_start"])),
  "docs/ik.md json 1": loaded(mannequin(["idle"])),
  "docs/integration.md json 1": loaded({ ...imported("fox.glb"), model: "fox" }),
  "docs/interactions.md json 1": (text) => {
    const folder = fixtures(["18_01.bvh", "19_01.bvh"]);
    write(folder, "manners.json", text);
    sinew(folder, ["cook", "18_01.bvh", "19_01.bvh", "manners.json", "--drop-t-pose", "-o", "manners.sinew"]);
  },
  "docs/levels-of-detail.md json 1": loaded(mannequin(["idle"])),
  "docs/motion-matching.md json 1": loaded(imported("moves/")),
  "docs/motion-matching.md json 2": within(
    asset("graph", { parameters: { crouching: "bool", aiming: "float" }, root: "…" }),
    mannequin(
      ["walk", "crouch_walk"],
      inline("motion_database", "takes", { rules: [{ clips: ["crouch_walk"], tags: ["crouch"] }] }),
    ),
  ),
  "docs/navmesh.md json 1": loaded(imported("dungeon.obj")),
  "docs/ragdolls.md json 1": loaded(mannequin(["get_up_*"])),
  "docs/ragdolls.md json 2": within(asset("graph", { "…": 0 }), {
    ...mannequin(["idle"], inline("ragdoll", "doll", { skeleton: "mannequin" })),
    with: ["doll"],
  }),
  "docs/retargeting.md json 1": loaded({
    files: ["knight.glb", "Male1_B3_Walk.bvh"],
    assets: [...KNIGHT.assets, ...imported("Male1_B3_Walk.bvh").assets],
  }),
  "docs/scenes.md json 1": (text) => play(fixtures([]), text, []),
  "docs/viewer.md json 1": inScene({ characters: [{ name: "runner" }], record: { "…": 0 } }),
};

export const authored = each((/** @type {Fence} */ fence) => caseOf(CASES, fence, "authored.mjs")(fence.text));
