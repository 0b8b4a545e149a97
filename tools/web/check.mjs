// Checks what `sinew` writes: node tools/web/check.mjs FILE.glb FILE.html ...

/** @import { Browser } from "puppeteer-core" */
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { launch, openViewer, runScript } from "./browser.mjs";

/** @typedef {{code: string, message: string, severity: number, pointer?: string}} Finding */
/** @type {{validateBytes: (bytes: Uint8Array, options: object) => Promise<{issues: {messages: Finding[]}}>}} */
const validator = createRequire(import.meta.url)("gltf-validator");

/** A picture of which less than this is more than sky and ground is blank. */
const LEAST_COVERAGE = 1e-4;

/** The Khronos validator's errors. @param {string} file */
async function checkGlb(file) {
  const report = await validator.validateBytes(new Uint8Array(await readFile(file)), { maxIssues: 0, format: "glb" });
  const errors = report.issues.messages.filter((finding) => finding.severity === 0);
  return errors.slice(0, 20).map(({ code, message, pointer }) => `${code} at ${pointer ?? "the top"}: ${message}`);
}

/** What goes wrong when a page shows its first, middle and last frames. @param {Browser} browser @param {string} file */
async function checkPage(browser, file) {
  const { page, player, errors, frames } = await openViewer(browser, file, { width: 480, height: 320 });
  const coverage = await player.evaluate((self, last) => {
    self.show(`frame=${last}&overlays=all`);
    self.show(`frame=${last >> 1}&overlays=none`);
    const share = self.coverage();
    self.seek(0);
    return share;
  }, frames - 1);
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.close();
  return coverage < LEAST_COVERAGE ? [...errors, "the picture is blank"] : errors;
}

await runScript(async () => {
  const files = process.argv.slice(2);
  if (!files.length || !files.every((file) => /\.(glb|html)$/i.test(file))) {
    throw new Error("usage: check.mjs FILE..., where each ends in .glb or .html");
  }
  const browser = files.some((file) => /\.html$/i.test(file)) ? await launch() : null;
  for (const file of files) {
    const checked = browser && /\.html$/i.test(file) ? checkPage(browser, file) : checkGlb(file);
    const problems = await checked.catch((error) => [String(error)]);
    console.log(`${problems.length ? "FAILED" : "ok"} ${file}${problems.map((problem) => `\n  ${problem}`).join("")}`);
    if (problems.length) process.exitCode = 1;
  }
  await browser?.close();
});
