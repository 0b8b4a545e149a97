// Photographs viewer pages.

/** @import { Browser } from "puppeteer-core" */
import { mkdir, writeFile } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { parseArgs } from "node:util";
import { launch, openViewer, runScript } from "./browser.mjs";

const USAGE = `usage: screenshot.mjs PAGE.html [VIEW...] [PAGE.html [VIEW...]]... -o OUT.png [options]
A view is a time in seconds, or settings such as 't=2&follow=knight&yaw=90&overlays=all' (see docs/viewer.md).
  --all SETTINGS   settings for every view that does not give its own
  --count N        for a page with no views: N moments spread over the run (6)
  --size WxH       of each picture (560x420, or 1280x720 for one picture or with --ui)
  --columns N      of the contact sheet
  --ui             show the panels and the timeline
  --separate       write OUT-1.png, OUT-2.png... instead of one contact sheet
One view may also be written as OUT.jpg.`;

/** @typedef {{caption: string, picture: string}} Shot The picture is in base64. */

function readArguments() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      out: { type: "string", short: "o" },
      all: { type: "string", default: "" },
      count: { type: "string", default: "6" },
      size: { type: "string" },
      columns: { type: "string" },
      ui: { type: "boolean" },
      separate: { type: "boolean" },
    },
  });
  /** @type {{file: string, views: string[]}[]} */
  const pages = [];
  for (const word of positionals) {
    if (/\.html$/i.test(word)) pages.push({ file: word, views: [] });
    else if (pages.length)
      pages[pages.length - 1].views.push(Number.isNaN(Number(word)) ? word.replace(/^#/, "") : `t=${word}`);
    else throw new Error(USAGE);
  }
  const count = Number(values.count);
  const total = pages.reduce((sum, { views }) => sum + (views.length || count), 0);
  const [width, height] = (values.size ?? (total === 1 || values.ui ? "1280x720" : "560x420")).split("x").map(Number);
  const columns = Number(values.columns ?? Math.ceil(Math.sqrt(total)));
  const counts = [count, width, height, columns];
  if (!pages.length || !values.out || !counts.every((value) => Number.isInteger(value) && value > 0))
    throw new Error(USAGE);
  const jpeg = /\.jpe?g$/i.test(values.out);
  if (jpeg && (total > 1 || values.separate)) throw new Error(USAGE);
  return { ...values, jpeg, out: values.out, pages, count, size: { width, height }, columns };
}

/** @param {Browser} browser @param {ReturnType<typeof readArguments>} options */
async function photograph(browser, { pages, count, size, all, ui, jpeg }) {
  /** @type {Shot[]} */
  const shots = [];
  for (const { file, views } of pages) {
    const { page, player, errors, warnings, frames, fps } = await openViewer(browser, file, size);
    const spread = Array.from(
      { length: count },
      (_, index) => `t=${(((index + 0.5) / count) * ((frames - 1) / fps)).toFixed(2)}`,
    );
    for (const view of views.length ? views : spread) {
      // The first mention of a setting wins.
      await player.evaluate((self, hash) => self.show(hash), `play=0&${view}&${all}&ui=${ui ? 1 : 0}`);
      const picture = await page.screenshot({
        encoding: "base64",
        ...(jpeg ? { type: "jpeg", quality: 88 } : { optimizeForSpeed: true }),
      });
      shots.push({ caption: pages.length > 1 ? `${basename(file)} ${view}` : view, picture });
    }
    for (const complaint of new Set([...errors, ...warnings])) console.error(`${file}: ${complaint}`);
    if (errors.length) process.exitCode = 1;
    await page.close();
  }
  return shots;
}

/** Lays captioned pictures out in a grid. Runs in the browser. @param {Shot[]} shots @param {number} columns */
async function contactSheet(shots, columns) {
  const images = shots.map(({ picture }) => Object.assign(new Image(), { src: `data:image/png;base64,${picture}` }));
  await Promise.all(images.map((image) => image.decode()));
  const [width, height] = [images[0].width + 2, images[0].height + 20];
  const canvas = Object.assign(document.createElement("canvas"), {
    width: width * columns,
    height: height * Math.ceil(shots.length / columns),
  });
  const pen = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", { alpha: false, willReadFrequently: true })
  );
  Object.assign(pen, { font: "13px sans-serif", fillStyle: "white" });
  images.forEach((image, index) => {
    const [x, y] = [(index % columns) * width, Math.floor(index / columns) * height];
    pen.drawImage(image, x + 1, y + 20);
    pen.fillText(shots[index].caption, x + 6, y + 15, width - 12);
  });
  return canvas.toDataURL().split(",")[1];
}

/** @param {string} file @param {string} picture */
async function save(file, picture) {
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, Buffer.from(picture, "base64"));
  console.log(file);
}

await runScript(async () => {
  const options = readArguments();
  const browser = await launch();
  try {
    const shots = await photograph(browser, options);
    if (options.separate) {
      for (const [index, { picture }] of shots.entries())
        await save(`${options.out.replace(/\.png$/i, "")}-${index + 1}.png`, picture);
    } else if (shots.length === 1) {
      await save(options.out, shots[0].picture);
    } else {
      await save(options.out, await (await browser.newPage()).evaluate(contactSheet, shots, options.columns));
    }
  } finally {
    await browser.close();
  }
});
