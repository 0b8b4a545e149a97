// Runs the `sinew` lines of shell fences. Other lines would build or need a window, so what they name must exist.

/** @import { Fence } from "./pages.mjs" */
import { copyFileSync, existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { checkViewSettings } from "./declared.mjs";
import { fixtures, provide } from "./fixtures.mjs";
import { host } from "./outputs.mjs";
import { each } from "./pages.mjs";
import { BUILT, ROOT, all, ensure, filesLike, once, read, run, sinew, textOf } from "./system.mjs";

/**
 * @typedef {object} Session
 * @property {string} place The reader's folder, in the repository.
 * @property {string} files The scratch folder in which `sinew` runs.
 * @property {Map<string, string>} builds The CMakeLists.txt of each folder that has been configured.
 */
/** @typedef {(words: string[], session: Session) => void} Program */

export const demos = once(() => all(sinew(ROOT, ["demo", "--list"]).stdout, /^\w+/gm));
export const xtaskUsage = once(() => run(ROOT, [join(BUILT, "xtask")], 2).printed);

/** Pages that send the reader to a folder other than the top one. @type {Record<string, string>} */
const PLACES = { "docs/godot.md": "bindings/godot", "samples/csharp/README.md": "samples/csharp" };
const BRIEF_TRAINING = { "--generations": "1", "--population": "4", "--pushes": "1", "--test": "0" };

/** @param {string[]} words @param {string} flag */
const valueOf = (words, flag) => (words.includes(flag) ? words[words.indexOf(flag) + 1] : undefined);

/** @param {string} text @param {string} word */
const hasWord = (text, word) => text.split(/[^\w-]+/).includes(word);

/** @param {string[]} words @param {string} known @param {string} program */
export function checkFlags(words, known, program) {
  for (const word of words) ensure(!word.startsWith("-") || hasWord(known, word), `${program} has no flag ${word}`);
}

/** @param {Session} session @param {string} path */
function existing(session, path) {
  ensure(existsSync(join(session.place, path)), `there is no ${join(session.place, path)}`);
  return join(session.place, path);
}

/** @param {string[]} words */
const split = (words) =>
  words.includes("--") ? [words.slice(0, words.indexOf("--")), words.slice(words.indexOf("--") + 1)] : [words, []];

/** @type {Program} */
function command(words, { files, place }) {
  sinew(files, [...words, "--help"]);
  if (words[0] === "demo" && !words.includes("--package")) {
    // The stage `scenes` plays every demo.
    ensure(!/^\w/.test(words[1] ?? "") || demos().includes(words[1]), `there is no demo ${words[1]}`);
    return;
  }
  const brief = [...words];
  for (const [flag, value] of words[0] === "train" ? Object.entries(BRIEF_TRAINING) : []) {
    if (brief.includes(flag)) brief[brief.indexOf(flag) + 1] = value;
    else brief.push(flag, value);
  }
  if (words[0] === "run") brief[1] = resolve(place, words[1]);
  if (words.includes("shots.csv")) provide(files, ["day1/"]);
  if (words.includes("bug.sinewrec")) copyFileSync(join(host().folder, "bug.sinewrec"), join(files, "bug.sinewrec"));
  const inputs = words.filter((word) => word !== valueOf(words, "-o") && !existsSync(join(files, word)));
  sinew(provide(files, inputs), brief);
}

/** @type {Program} */
function cargo(words, session) {
  const [[task, ...own], passed] = split(words);
  if (task === "xtask") {
    ensure(new RegExp(`^${own[0]} `, "m").test(xtaskUsage()), `xtask has no task ${own[0]}`);
    checkFlags(own, xtaskUsage(), "xtask");
  } else {
    ensure(["build", "run", "test"].includes(task), `cargo ${task} has no check in tests/docs/shell.mjs`);
    checkFlags(own, "--release --workspace -p --test --bin --features --manifest-path", "cargo, as far as is checked,");
  }
  const name = valueOf(own, "-p");
  const manifest = name
    ? filesLike(/Cargo\.toml$/).find((path) => read(path).includes(`[package]\nname = "${name}"`))
    : existing(session, valueOf(own, "--manifest-path") ?? "Cargo.toml");
  ensure(manifest, `there is no package ${name}`);
  for (const feature of valueOf(own, "--features")?.split(",") ?? []) {
    ensure(read(manifest).includes(`\n${feature} = [`), `${manifest} has no feature ${feature}`);
  }
  const [test, binary] = [valueOf(own, "--test"), valueOf(own, "--bin")];
  if (test) {
    const sources = textOf(new RegExp(`^${join(dirname(manifest), "tests", test)}(\\.rs$|/)`));
    ensure(sources, `${manifest} has no test ${test}`);
    const filter = own[own.indexOf("--test") + 2];
    ensure(
      !filter || new RegExp(`(fn|mod) \\w*${filter}|^ +${filter}: `, "m").test(sources),
      `no test of ${test} matches ${filter}`,
    );
  }
  if (binary) {
    const found = filesLike(new RegExp(`^${dirname(manifest)}/src/bin/${binary}(\\.rs$|/)`)).length > 0;
    ensure(found || read(manifest).includes(`[[bin]]\nname = "${binary}"`), `${manifest} has no program ${binary}`);
  } else if (task === "run") command(passed, session);
}

/** @type {Program} */
function cmake(words, session) {
  checkFlags(words, "-S -B --build", "cmake, as far as is checked,");
  const [source, build] = [valueOf(words, "-S"), valueOf(words, "-B")];
  if (source && build) session.builds.set(build, read(existing(session, join(source, "CMakeLists.txt"))));
  else ensure(session.builds.has(valueOf(words, "--build") ?? ""), "that folder has not been configured");
}

/** @type {Program} */
function dotnet(words, session) {
  const [[task, ...own], passed] = split(words);
  ensure(["pack", "add", "run"].includes(task), `dotnet ${task} has no check in tests/docs/shell.mjs`);
  const folder = task === "add" ? "bindings/csharp" : existing(session, task === "pack" ? own[0] : ".");
  const project = textOf(new RegExp(`^${folder}/[^/]+\\.csproj$`));
  ensure(project, `${folder} has no project`);
  for (const word of own) {
    const [, property] = /^-p:(\w+)=/.exec(word) ?? [];
    if (property) ensure(project.includes(`$(${property})`), `${folder} has no property ${property}`);
    else checkFlags([word], "-o --source", "dotnet, as far as is checked,");
  }
  const name = valueOf(own, "package");
  ensure(!name || project.includes(`<PackageId>${name}<`), `the package is not called ${name}`);
  for (const word of passed) ensure(read(join(folder, "Program.cs")).includes(`"${word}"`), `${word} is no sample`);
}

/** @type {Program} */
function script([path, ...words], session) {
  const text = read(existing(session, path));
  for (const word of words) {
    ensure(/^\d+$/.test(word) || hasWord(text, word) || demos().includes(word), `${path} does not take ${word}`);
  }
}

/** @type {Record<string, Program>} */
const PROGRAMS = {
  sinew: command,
  cargo,
  cmake,
  dotnet,
  bash: script,
  cd: ([path], session) => void (session.place = existing(session, path)),
  godot: (words, session) => existing(session, join(valueOf(words, "--path") ?? ".", "project.godot")),
  node: ([path, ...words], session) => {
    checkFlags(words, read(existing(session, path)), path);
    words.filter((word) => word.includes("=")).forEach(checkViewSettings);
  },
  npm: (words, session) => {
    const { scripts } = JSON.parse(read(existing(session, "package.json")));
    ensure(words[words.length - 1] in scripts, `there is no script for npm ${words.join(" ")}`);
  },
};

/** @param {string[]} line @param {Session} session */
function checkCommand(line, session) {
  const [program, ...words] = line.slice(line.findIndex((word) => !/^[A-Z_]+=/.test(word)));
  const project = session.builds.get(dirname(program));
  if (project) {
    const made = new RegExp(`(add_executable|sample)\\(${basename(program)}\\b`).test(project);
    ensure(
      made && words.every((word) => project.includes(basename(word))),
      `the build does not make ${line.join(" ")}`,
    );
  } else if (program.startsWith(".ci/")) {
    run(session.place, ["test", "-x", program]);
    script([program, ...words], session);
  } else {
    ensure(basename(program) in PROGRAMS, `${program} has no check in tests/docs/shell.mjs`);
    PROGRAMS[basename(program)](words, session);
  }
}

export const shell = each((/** @type {Fence} */ { page, text }) => {
  run(ROOT, ["bash", "-n", "-c", text]);
  const session = { place: PLACES[page] ?? ".", files: fixtures([]), builds: new Map() };
  const lines = text.replace(/\\\n/g, " ").replace(/(^| )#.*| > \S+/gm, "");
  for (const line of all(lines, /\S.*/g)) {
    const [, subshell] = /^\((.*)\)/.exec(line) ?? [];
    const own = subshell ? { ...session } : session;
    for (const part of (subshell ?? line).split("&&")) {
      const words = all(part, /'([^']*)'|\S+/g);
      checkCommand(words, own);
    }
  }
});
