// What cannot be run here is compared with the names that its source declares.

import { all, ensure, read } from "./system.mjs";

/** Checks settings such as `t=2&follow=0` against the viewer's source. @param {string} settings */
export function checkViewSettings(settings) {
  const source = read("tools/src/viewer/js/view.js");
  for (const name of new URLSearchParams(settings).keys()) {
    ensure(source.includes(`("${name}"`), `the viewer has no setting "${name}"`);
  }
}

/** Calls on a modifier must be the extension's. Every other name must be one that the linted example uses. @param {string} script */
export function checkGdscript(script) {
  const methods = new Set(all(read("bindings/godot/src/modifier.rs"), /#\[func\]\s+fn (\w+)/g));
  const example = new Set(all(read("bindings/godot/example/player.gd"), /\w+/g));
  for (const name of all(script, /Sinew\.(\w+)\(/g)) ensure(methods.has(name), `SinewModifier has no method ${name}`);
  for (const name of all(script, /\b[A-Za-z_]\w*/g)) {
    ensure(methods.has(name) || example.has(name), `the example project has no ${name}`);
  }
}

/** Each node of a drawn tree must be in the example's scene, with its type and properties. @param {string} tree */
export function checkGodotTree(tree) {
  const nodes = read("bindings/godot/example/main.tscn").split("\n\n");
  let node = "";
  for (const line of tree.trimEnd().split("\n")) {
    const [, name, type] = /^ *([A-Z]\w+) +(\w+)/.exec(line) ?? [];
    if (name) node = nodes.find((it) => it.startsWith(`[node name="${name}" type="${type}"`)) ?? "";
    ensure(node, `the example has no ${type} called ${name}`);
    for (const [, key, value] of line.matchAll(/(\w+) = (\[.*?\]|".*?")/g)) {
      const [real = ""] = all(node, new RegExp(`^${key} = (.*)`, "gm"));
      ensure(
        all(real, /".*?"/g).join() === all(value, /".*?"/g).join(),
        `the example has ${key} = ${real}, not ${value}`,
      );
    }
  }
}
