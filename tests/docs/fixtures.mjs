// The files that the pages' examples name, from the public data, the built-in models and the pages themselves.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { snippet } from "./pages.mjs";
import { DATA, ensure, once, scratch, sinew, write } from "./system.mjs";

/** @param {string} path */
const data = (path) => () => readFileSync(join(DATA, path));

/** An ACCAD take, whose feet are named as the pages name them. @param {string} name */
const take = (name) => () =>
  data(`bvh/accad-male1/Male1_${name}.bvh`)()
    .toString()
    .replace(/\bLeftFoot\b/, "foot_l")
    .replace(/\bRightFoot\b/, "foot_r");

/** @param {string} kind @param {object} keys */
export const asset = (kind, keys = {}) => ({ kind, version: 1, ...keys });

/** @param {string} name @param {string[]} [clips] */
export const builtin = (name, clips) => ({ builtin: { name, clips } });

/** The package of a scene's assets. @param {object[]} assets */
function pack(assets) {
  const folder = scratch("package");
  write(folder, "scene.json", JSON.stringify({ version: 1, assets }));
  sinew(folder, ["run", "scene.json", "--package", "--out", "."]);
  return readFileSync(join(folder, "scene.sinew"));
}

/** The JSON that the first Rust fence of motion-matching.md loads under this name. @param {string} name */
const quoted = (name) => () => {
  const [, json] = snippet("docs/motion-matching.md rust 1").match(`"${name}", br#"(.*)"#`) ?? [];
  ensure(json, `docs/motion-matching.md no longer has ${name}`);
  return json;
};

/** @type {Record<string, () => string | Buffer>} */
const FIXTURES = {
  "Fox.glb": data("gltf/khronos/Fox.glb"),
  "fox.glb": data("gltf/khronos/Fox.glb"),
  "knight.glb": data("gltf/characters/kaykit_knight.glb"),
  "horse.glb": data("gltf/characters/mesh2motion_horse.glb"),
  "horse.fbx": data("fbx/quaternius_horse.fbx"),
  "dungeon.obj": data("levels/dungeon.obj"),
  "18_01.bvh": data("bvh/cmu/pairs/18_01.bvh"),
  "19_01.bvh": data("bvh/cmu/pairs/19_01.bvh"),
  "Male1_B3_Walk.bvh": data("bvh/accad-male1/Male1_B3_Walk.bvh"),
  "day1/walk_03.bvh": data("bvh/cmu/walks/07_01.bvh"),
  "day1/turn_01.bvh": data("bvh/cmu/walks/07_02.bvh"),
  "takes/walk_01.bvh": data("bvh/cmu/walks/07_01.bvh"),
  "takes/walk_02.bvh": data("bvh/cmu/walks/07_02.bvh"),
  "takes/walk_03.bvh": data("bvh/cmu/walks/07_03.bvh"),
  "moods/walk_sad_01.bvh": data("bvh/cmu/walks/07_01.bvh"),
  "moods/walk_sad_02.bvh": data("bvh/cmu/walks/07_02.bvh"),
  "moods/walk_glad_01.bvh": data("bvh/cmu/walks/07_03.bvh"),
  "moves/walk_limp.bvh": take("B3_Walk"),
  "moves/run_07.bvh": take("B16_WalkTrunChange"),
  "moves/crouch_01.bvh": take("B24_WalkToCrouch"),
  "shots.csv": () => "take,name\nday1/walk_03.bvh,walk\n",
  "labels.csv": () => snippet("docs/gait.md csv 1"),
  "locomotion.json": () => JSON.stringify(asset("graph", { root: "Walking_A" })),
  "walker.json": () => snippet("docs/integration.md json 1"),
  "manners.json": () => snippet("docs/interactions.md json 1"),
  "paths.json": () => snippet("docs/navmesh.md json 1"),
  "takes.json": quoted("takes.json"),
  "hero.json": quoted("hero.json"),
  "hero.sinew": once(() =>
    pack([builtin("mannequin", ["idle"]), { inline: asset("ragdoll", { name: "hero", skeleton: "mannequin" }) }]),
  ),
};

/** Adds the fixtures that have these names, or are in folders of these names. @param {string} folder @param {string[]} names */
export function provide(folder, names) {
  for (const [path, make] of Object.entries(FIXTURES)) {
    if (names.some((name) => path === name || (name.endsWith("/") && path.startsWith(name))))
      write(folder, path, make());
  }
  return folder;
}

/** A new folder with those fixtures. @param {string[]} names */
export const fixtures = (names) => provide(scratch("files"), names);
