// Opens viewer pages in the headless Chromium that is on the PATH.

/** @import { Browser, JSHandle } from "puppeteer-core" */
/** @import { Player } from "../src/viewer/js/main.js" */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const BROWSER_NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome", "chrome.exe"];
const PATIENCE_MS = 240_000;

/** Starts the browser with software rendering, so that pictures do not depend on a GPU. */
export function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = BROWSER_NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.CHROME ?? candidates.find((path) => existsSync(path));
  if (!executablePath) throw new Error(`none of ${BROWSER_NAMES.join(", ")} is on the PATH, and CHROME is not set`);
  const args = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-compositing",
    "--disable-gpu-watchdog",
  ];
  // Chromium refuses to start its sandbox as root, which is how containers run it.
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  return puppeteer.launch({ executablePath, args, pipe: true, protocolTimeout: PATIENCE_MS, timeout: PATIENCE_MS });
}

/**
 * Opens a page, paused, and collects its complaints. Asking for anything but itself counts as an error.
 * @param {Browser} browser
 * @param {string} file
 * @param {{width: number, height: number}} size
 */
export async function openViewer(browser, file, size) {
  if (!existsSync(file)) throw new Error(`${file} does not exist`);
  const url = pathToFileURL(file).href;
  const page = await browser.newPage();
  /** @type {string[]} */
  const errors = [];
  /** @type {string[]} */
  const warnings = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("request", (request) => {
    if (!request.url().startsWith(url) && !/^(data|blob):/.test(request.url()))
      errors.push(`it asked for ${request.url()}`);
  });
  page.on("console", (message) => {
    // WebGL reports misuse as warnings.
    if (message.type() === "error" || /INVALID_|CONTEXT_LOST/.test(message.text())) errors.push(message.text());
    else if (message.type() === "warn" && !message.text().includes("GPU stall")) warnings.push(message.text());
  });
  await page.setViewport(size);
  // It starts by looking at empty sky, since drawing a crowd in software takes seconds.
  await page.goto(`${url}#play=0&target=0,1e7,0&distance=1`, { timeout: PATIENCE_MS });
  /** @type {JSHandle<Player>} */
  const player = await page.evaluateHandle(() => Reflect.get(window, "sinewPlayer"));
  const timing = await player.evaluate(
    (self) => self && { frames: self.scene.manifest.frames, fps: self.scene.manifest.fps },
  );
  if (!timing) throw new Error(errors.join("\n") || `${file} is not a viewer page`);
  return { page, player, errors, warnings, ...timing };
}

/** Runs a script's work, and turns what it throws into a message and exit status 1. @param {() => Promise<void>} work */
export async function runScript(work) {
  try {
    await work();
  } catch (error) {
    console.error(`error: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  }
}
