// Checks the links, paths and names in the pages' text.

/** @import { Passage } from "./pages.mjs" */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { PAGES, each } from "./pages.mjs";
import { checkFlags, demos, xtaskUsage } from "./shell.mjs";
import { FILES, ROOT, all, ensure, once, read, sinew, textOf } from "./system.mjs";

/** @param {RegExp} paths */
const wordsOf = (paths) => once(() => new Set(all(textOf(paths), /\w+/g)));

const headerWords = wordsOf(/^include\//);
// The pinned releases are left out, and so are the flaws that this test plants.
const sourceWords = wordsOf(
  /^(?!tests\/(docs|compat\/\d))(\.ci\/|.*\.(rs|h|hpp|c|cpp|cs|glsl|json|js|mjs|gd|toml|txt|cmake|in|csproj|asmdef|py)$)/,
);
/** Environment variables, CMake's options, a crate and a joint: they have the prefix, and are no part of the C API. */
const otherPrefixed = once(() => {
  const scripts = textOf(/^\.ci\/|CMakeLists\.txt$|^bindings\/cmake\//);
  const quoted = all(textOf(/^(tools|tests|benches)\/.*\.rs$|^bindings\/unity\/.*\.cs$/), /"(SINEW_\w+|sinew_root)"/g);
  return new Set([...all(scripts, /\bSINEW_\w+/g), ...quoted, "sinew_tools"]);
});

/** Names in other people's programs, and names that the source puts together as it runs. */
const UNWRITTEN = [
  "AnimationPlayer",
  "AnimationTree",
  "KHR_animation_pointer",
  "IKTwoBoneJob",
  "decompress_tracks",
  "node_geometry",
  "node_scale",
  "state_entered",
];

/** @type {Map<string, string>} */
const helps = new Map();

/** @param {string} command */
function help(command) {
  if (!helps.has(command)) helps.set(command, sinew(ROOT, [command, "--help"]).stdout);
  return helps.get(command) ?? "";
}

/** A page's anchors, as GitHub makes them. @param {string} page */
function anchors(page) {
  const headings = (PAGES.get(page)?.prose ?? []).flatMap(({ text }) => all(text, /^#+ (.*)/g));
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

/** @param {string} page @param {string} link */
function checkLink(page, link) {
  if (/^https?:/.test(link)) return;
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  ensure(existsSync(target), `the link ${link} leads nowhere`);
  ensure(!anchor || anchors(target).includes(anchor), `${target} has no heading #${anchor}`);
}

/** @param {string} page @param {string} code */
function checkPaths(page, code) {
  for (const path of all(
    code,
    /(?<![\w/.$])(?:src|tools|tests|bindings|include|samples|schemas|docs|benches|\.ci)\/[\w./-]*/g,
  )) {
    // What follows a placeholder in capitals is the reader's to fill in.
    const fixed = path.replace(/\/[A-Z]{3,}\b.*/, "");
    ensure(existsSync(fixed) || existsSync(join(dirname(page), fixed)), `there is no ${path}`);
  }
  if (/^[\w/.-]+\.(rs|hpp|cs|mjs|py)$/.test(code)) {
    ensure(
      FILES.some((path) => `/${path}`.endsWith(`/${code}`)),
      `there is no file ${code}`,
    );
  }
}

/** @param {string} code */
function checkCommand(code) {
  const [, command, first] = /^sinew ([a-z]+) ?([a-z]*)/.exec(code) ?? [];
  const usage = command ? help(command) : code.startsWith("cargo xtask ") ? xtaskUsage() : undefined;
  if (usage) checkFlags(all(code, /--[\w-]+/g), usage, code);
  ensure(command !== "demo" || !first || demos().includes(first), `there is no demo ${first}`);
}

/** @param {string} text */
function checkPrefixedNames(text) {
  for (const name of all(text, /\b(?:sinew|SINEW)_\w*/g)) {
    const known = name.endsWith("_")
      ? [...headerWords()].some((word) => word.startsWith(name))
      : headerWords().has(name) || otherPrefixed().has(name);
    ensure(known, `the headers have no ${name}`);
  }
}

/** Code that is only a name, or a path of names, must be found in the source. @param {string} code */
function checkName(code) {
  const compound = /^[a-z]\w*((::|\.)\w+)*$/i.test(code) && /[a-z]_[a-z]|[a-z][A-Z]|::/.test(code);
  if (!compound || /\.(json|md|rs|py|so|a|dll)$/.test(code)) return;
  for (const word of all(code, /\w+/g)) {
    ensure(
      word.startsWith("sinew_") || sourceWords().has(word) || UNWRITTEN.includes(word),
      `nothing in the source is called ${word}`,
    );
  }
}

export const prose = each((/** @type {Passage} */ { page, text }) => {
  checkPrefixedNames(text);
  for (const link of all(text.replace(/`[^`]*`/g, ""), /\]\(([^)]+)\)/g)) checkLink(page, link);
  for (const code of all(text.replaceAll("\n", " "), /`([^`]+)`/g)) {
    checkPaths(page, code);
    checkCommand(code);
    checkName(code);
  }
});

export function unlistedPages() {
  const rows = all(read("README.md"), /^\|.*/gm).join();
  const unlisted = [...PAGES.keys()].filter((page) => page.startsWith("docs/") && !rows.includes(`(${page})`));
  return unlisted.map((page) => `README.md: its table of pages lacks ${page}`);
}
