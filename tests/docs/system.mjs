// The repository's files, the built programs, and scratch folders.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

/** @param {string} name */
export function setting(name) {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set: run \`bash .ci/docs\``);
  return value;
}

export const ROOT = process.cwd();
export const BUILT = setting("SINEW_LIB_DIR");
export const DATA = setting("SINEW_DATA");

const MADE_BY_BUILDS = /^(\.git|\.godot|target|node_modules|out|obj|bin|feed|__pycache__)$/;

/** @param {string} folder @returns {string[]} */
function walk(folder) {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !MADE_BY_BUILDS.test(entry.name))
    .flatMap((entry) => (entry.isDirectory() ? walk(join(folder, entry.name)) : join(folder, entry.name)));
}

export const FILES = walk(".").sort();

/** @param {string} path */
export const read = (path) => readFileSync(path, "utf8");

/** @param {RegExp} pattern */
export const filesLike = (pattern) => FILES.filter((path) => pattern.test(path));

/** The text of every file whose path matches. @param {RegExp} pattern */
export const textOf = (pattern) => filesLike(pattern).map(read).join("\n");

/** What a pattern's first group matches, or else the whole pattern, at each place. @param {string} text @param {RegExp} pattern */
export const all = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1] ?? match[0]);

/** @param {string} folder @param {string} name @param {string | Buffer} content */
export function write(folder, name, content) {
  const path = resolve(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** @param {string} name */
export const scratch = (name) => mkdtempSync(join(setting("SINEW_DOCS_OUT"), `${name}-`));

/** @param {unknown} condition @param {string} message @returns {asserts condition} */
export function ensure(condition, message) {
  if (!condition) throw new Error(message);
}

/** Gives all that a program prints, and throws unless it exits with `status`. @param {string} folder @param {string[]} command */
export function run(folder, [program, ...words], status = 0) {
  const result = spawnSync(program, words, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });
  if (result.error) throw result.error;
  const printed = result.stdout + result.stderr;
  ensure(result.status === status, `${program} ended with ${result.status ?? result.signal}:\n${printed.trimEnd()}`);
  return { stdout: result.stdout, printed };
}

/** @param {string} folder @param {string[]} words */
export const sinew = (folder, words, status = 0) => run(folder, [join(BUILT, "sinew"), ...words], status);

/** Makes a value when it is first wanted. @template T @param {() => T} make @returns {() => T} */
export function once(make) {
  /** @type {T | undefined} */
  let value;
  return () => (value ??= make());
}
