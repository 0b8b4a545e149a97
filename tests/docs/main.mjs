// Runs the checks that its arguments name, or all of them. README.md describes them.

/** @import { Fence, Page } from "./pages.mjs" */
import { CASES as AUTHORED, authored } from "./authored.mjs";
import { MARKED, c, cmake, cpp, csharp, glsl, rust } from "./compiled.mjs";
import { checkGdscript } from "./declared.mjs";
import { FLAWS } from "./flaws.mjs";
import { CASES as OUTPUTS, outputs } from "./outputs.mjs";
import { FENCES, PROSE, each, parse } from "./pages.mjs";
import { prose, unlistedPages } from "./prose.mjs";
import { shell } from "./shell.mjs";
import { ensure, read } from "./system.mjs";

/** @type {Record<string, (fences: Fence[]) => string[]>} */
const LANGUAGES = {
  rust,
  c,
  cpp,
  csharp,
  glsl,
  cmake,
  gdscript: each((fence) => checkGdscript(fence.text)),
  json: authored,
  csv: authored,
  sh: shell,
  text: outputs,
};
const CHECKS = [...Object.keys(LANGUAGES), "languages", "prose"];

const known = each((/** @type {Fence} */ { language }) =>
  ensure(language in LANGUAGES, `this fence has no check: its language, "${language}", is not in tests/docs/main.mjs`),
);

/** @param {string} name @param {Page} page */
function check(name, page) {
  if (name === "prose") return prose(page.prose);
  if (name === "languages") return known(page.fences);
  return LANGUAGES[name](page.fences.filter((fence) => fence.language === name));
}

/** Lists the planted flaws that a check does not report on their own page. @param {string} name */
function missedFlaws(name) {
  return FLAWS.filter((flaw) => flaw[0] === name).flatMap(([, path, sound, flawed, fault = flawed]) => {
    const [before, after] = [read(path), read(path).replace(sound, flawed)];
    const page = parse(path, after);
    const fences = page.fences.filter((fence) => !before.includes(fence.text));
    const faults = check(name, { fences, prose: page.prose.filter((passage) => !before.includes(passage.text)) });
    const found = faults.some((it) => it.includes(`${path}:`) && it.includes(fault));
    return found
      ? []
      : [[`tests/docs/flaws.mjs: ${flawed} in place of ${sound} in ${path} was not found`, ...faults].join("\n")];
  });
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : CHECKS;
for (const name of chosen) ensure(CHECKS.includes(name), `there is no check "${name}"; they are: ${CHECKS.join(" ")}`);

const unused = [...MARKED, ...Object.keys({ ...AUTHORED, ...OUTPUTS })]
  .filter((key) => !FENCES.some((fence) => fence.key === key))
  .map((key) => `tests/docs checks "${key}", but there is no such fence`);
const faults = [...unused, ...unlistedPages()];
for (const name of chosen) {
  const found = [...check(name, { fences: FENCES, prose: PROSE }), ...missedFlaws(name)];
  const count = name in LANGUAGES ? ` (${FENCES.filter((fence) => fence.language === name).length})` : "";
  console.log(`${name}${count}: ${found.length === 0 ? "passed" : "FAILED"}`);
  faults.push(...found);
}
for (const fault of faults) console.error(`\n${fault}`);
process.exitCode = faults.length === 0 ? 0 : 1;
