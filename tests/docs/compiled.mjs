// Compiles fences, each at its mark in a file of context/.

/** @import { Fence } from "./pages.mjs" */
import { join, resolve } from "node:path";
import { fixtures } from "./fixtures.mjs";
import { each } from "./pages.mjs";
import { BUILT, ROOT, all, ensure, filesLike, once, read, run, scratch, setting, textOf, write } from "./system.mjs";

const MARK = /^ *(?:\/\/|#) (\S+\.md \w+ \d+)(?: (head|tail))?$/;
const STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror", `-I${ROOT}/include`];
const FRAGMENTS = [...STRICT, "-Wno-unused-parameter", "-fsyntax-only"];

export const MARKED = all(textOf(/^tests\/docs\/context\//), new RegExp(MARK, "gm"));

/** A fence's lines, or those before or after its first empty one. @param {Fence} fence @param {string} [part] */
function linesOf(fence, part) {
  const lines = fence.text
    .split("\n")
    .map((text, index) => ({ text, from: `${fence.page}:${fence.line + 1 + index}` }));
  const gap = lines.findIndex((line) => line.text === "");
  return lines.slice(part === "tail" ? gap : 0, part === "head" ? gap : undefined);
}

/**
 * Makes a check that fills a context's marks and builds it. Its faults cite the pages' lines.
 * @param {string} name
 * @param {(folder: string) => void} build
 * @returns {(fences: Fence[]) => string[]}
 */
function inContext(name, build) {
  return (fences) => {
    if (fences.length === 0) return [];
    const context = `tests/docs/context/${name}`;
    const unplaced = new Set(fences);
    const lines = read(context)
      .split("\n")
      .flatMap((text, index) => {
        const [, key, part] = MARK.exec(text) ?? [];
        const fence = fences.find((fence) => fence.key === key);
        if (!fence) return { text, from: `${context}:${index + 1}` };
        unplaced.delete(fence);
        return linesOf(fence, part);
      });
    const faults = [...unplaced].map(
      ({ page, line, key }) => `${page}:${line}: this fence has no check: mark a place for "${key}" in ${context}`,
    );
    const folder = scratch(name);
    write(folder, name, lines.map((line) => line.text).join("\n"));
    try {
      build(folder);
    } catch (error) {
      const place = new RegExp(`${name}[:(](\\d+)(,\\d+\\))?`, "g");
      faults.push(String(error).replace(place, (whole, line) => lines[line - 1]?.from ?? whole));
    }
    return faults;
  };
}

export const rust = inContext("fragments.rs", (folder) => {
  const crates = ["sinew", "sinew_tools"].flatMap((name) => ["--extern", `${name}=${BUILT}/lib${name}.rlib`]);
  const flags = ["--edition=2024", "--crate-type=lib", "--emit=metadata", "--error-format=short", "-Dwarnings"];
  run(folder, ["rustc", ...flags, ...crates, "-L", `dependency=${BUILT}/deps`, "fragments.rs"]);
});

/** Builds a C program, and runs it among the fixtures. @param {string} source */
export function runC(source) {
  const program = join(scratch("c"), "program");
  run(ROOT, ["gcc", "-std=c99", ...STRICT, source, "-o", program, `-L${BUILT}`, "-lsinew"]);
  const folder = fixtures(["Fox.glb"]);
  return { folder, ...run(folder, [program]) };
}

const cFragments = inContext("fragments.c", (folder) => run(folder, ["gcc", "-std=c99", ...FRAGMENTS, "fragments.c"]));
const cPrograms = each((fence) => runC(write(scratch("c"), "main.c", placed(fence))));

/** @param {import("./pages.mjs").Passage} fence */
const placed = (fence) => `#line ${fence.line + 1} "${fence.page}"\n${fence.text}`;

/** @param {Fence[]} fences */
export function c(fences) {
  const programs = fences.filter((fence) => fence.text.includes("int main("));
  return [...cPrograms(programs), ...cFragments(fences.filter((fence) => !programs.includes(fence)))];
}

export const cpp = inContext("fragments.cpp", (folder) =>
  run(folder, ["g++", "-std=c++17", ...FRAGMENTS, "fragments.cpp"]),
);

/** @param {string} folder @param {string[]} words */
function compileCsharp(folder, words) {
  const sdk = setting("DOTNET_SDK");
  const flags = ["-nologo", "-noconfig", "-nostdlib", "-langversion:9", "-target:library"];
  run(folder, ["dotnet", `${sdk}/Roslyn/bincore/csc.dll`, ...flags, `-r:${sdk}/ref/netstandard.dll`, ...words]);
}

// An assembly of its own, so that a snippet sees only what is public.
const csharpLayers = once(() => {
  const folder = scratch("layers");
  const sources = filesLike(/^bindings\/(csharp|unity\/(declarations\/engine|package\/(Hosting|Runtime)))\/[^/]+\.cs$/);
  compileCsharp(folder, ["-refonly", "-unsafe", "-warn:0", "-out:Layers.dll", ...sources.map((path) => resolve(path))]);
  return join(folder, "Layers.dll");
});

export const csharp = inContext("Fragments.cs", (folder) =>
  compileCsharp(folder, ["-warnaserror", `-r:${csharpLayers()}`, "Fragments.cs"]),
);

export const glsl = each((fence) => {
  const folder = scratch("glsl");
  const library = read("include/shaders/sinew.glsl");
  write(folder, "main.vert", fence.text.replace(/^\/\/ Paste sinew\.glsl here.*/m, library));
  run(folder, ["glslangValidator", "main.vert"]);
});

// The stage runs beside the one that makes an SDK, so it lays out the CMake package itself.
export const cmake = inContext("CMakeLists.txt", (folder) => {
  const [version] = all(read("Cargo.toml"), /^version = "(.*)"/gm);
  /** @type {Record<string, string>} */
  const values = { VERSION: version, TARGET: "", OPTIONS: "", STATIC_CRT: "OFF", COMMAND: "sinew" };
  for (const name of ["SinewConfig.cmake.in", "SinewConfigVersion.cmake.in", "SinewTargets.cmake"]) {
    const text = read(`bindings/cmake/${name}`).replace(/@(\w+)@/g, (_, key) => {
      ensure(key in values, `${name} needs a value for ${key}`);
      return values[key];
    });
    write(folder, `sdk/lib/cmake/Sinew/${name.replace(/\.in$/, "")}`, text);
  }
  run(folder, ["ln", "-s", `${ROOT}/include`, "sdk/include"]);
  write(folder, "game.c", "int main(void) { return 0; }\n");
  run(folder, ["cmake", "-S", ".", "-B", "build", `-DCMAKE_PREFIX_PATH=${folder}/sdk`]);
});
