// Compares each `text` fence with the real thing.

/** @import { Fence } from "./pages.mjs" */
import { runC } from "./compiled.mjs";
import { checkGodotTree, checkViewSettings } from "./declared.mjs";
import { fixtures } from "./fixtures.mjs";
import { caseOf, each, snippet } from "./pages.mjs";
import { ensure, once, sinew, write } from "./system.mjs";

export const host = once(() => runC("tests/docs/host.c"));

/** @param {string} shown @param {string} real */
const same = (shown, real) => ensure(shown.trim() === real.trim(), `it shows\n${shown}but the real output is\n${real}`);

/** What `sinew check` says of a flawed file for the mannequin. @param {string} json */
function refusal(json) {
  const folder = fixtures([]);
  write(folder, "hero.json", json);
  return sinew(folder, ["check", "hero.json", "--builtin", "mannequin"], 1).printed;
}

/** @type {Record<string, (text: string) => void>} */
export const CASES = {
  "docs/c-api.md text 1": (text) => same(text, host().stdout),
  "docs/godot.md text 1": checkGodotTree,
  "docs/graphs.md text 1": (text) =>
    same(text, refusal(snippet("docs/graphs.md json 1").replace('"when": "jump"', '"when": "jmup"'))),
  "docs/ragdolls.md text 1": (text) => {
    const generated = sinew(fixtures(["hero.sinew"]), ["ragdoll", "hero.sinew"]).stdout;
    same(text, refusal(generated.replace(/("shin_l"[^]*?"range_deg": *)\[[^\]]*\]/, "$1[90, 10]")));
  },
  "docs/viewer.md text 1": (text) => checkViewSettings(text.trim().split("#")[1]),
};

export const outputs = each((/** @type {Fence} */ fence) => caseOf(CASES, fence, "outputs.mjs")(fence.text));
