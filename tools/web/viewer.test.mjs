// Uses the sample files that `cargo test -p sinew-tools --test recording` writes.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, openViewer } from "./browser.mjs";

const target = process.env.CARGO_TARGET_DIR ?? join(import.meta.dirname, "../../target");
/** @param {string} name */
const sample = (name) => join(target, "tmp/recordings", name);
/** @param {string[]} names */
const check = (...names) =>
  spawnSync(process.execPath, [join(import.meta.dirname, "check.mjs"), ...names.map(sample)], { encoding: "utf8" });

const browser = await launch();
after(() => browser.close());
const { page, player, errors, warnings } = await openViewer(browser, sample("everything.html"), {
  width: 800,
  height: 500,
});
/** @param {string} hash */
const show = (hash) => player.evaluate((self, hash) => self.show(hash), hash);
/** @param {string} selector */
const text = (selector) => page.$eval(selector, (found) => found.textContent ?? "");
const view = () => player.evaluate((self) => self.view);

test("the samples pass the check, and an empty scene and a cut-off file do not", () => {
  const good = ["everything.glb", "single-frame.glb", "crowd.glb", "nothing.glb", "single-frame.html", "crowd.html"];
  writeFileSync(sample("cut.glb"), readFileSync(sample("everything.glb")).subarray(0, -100));
  const { stdout, status } = check(...good, "nothing.html", "cut.glb");
  for (const name of good) assert.ok(stdout.includes(`ok ${sample(name)}`), stdout);
  assert.match(stdout, /FAILED .*nothing.html\s+the picture is blank/);
  assert.match(stdout, /FAILED .*cut.glb/);
  assert.equal(status, 1);
});

test("users' text stays text", async () => {
  await show("frame=25&follow=knight&overlays=all");
  const hostile = await text("#title");
  assert.match(hostile, /^<\/script><\/title><!-- <img .*&amp; \{payload\}.*騎士$/s);
  assert.equal(await page.title(), hostile);
  for (const id of ["note", "follow", "toggles", "decisions", "events", "metrics", "names"]) {
    assert.ok((await text(`#${id}`)).includes(hostile), id);
  }
  assert.equal(await page.$("img"), null);
});

test("decoded joints lie within half a millimetre of the recorded ones", async () => {
  const time = 1.5;
  const angle = 0.3 * Math.sin(time * 3);
  const expected = [-2, 0, 0.3 * time];
  for (let link = 0; link < 5; link++) {
    expected[0] -= 0.2 * Math.sin(link * angle);
    expected[1] += 0.2 * Math.cos(link * angle);
  }
  await show(`t=${time}&follow=knight&joint=joint 0`);
  const found = await player.evaluate((self) => self.lens.target);
  assert.ok(Math.hypot(...found.map((value, axis) => value - expected[axis])) < 5e-4, `${found} is not ${expected}`);
});

test("the panel shows the current frame's decisions and weights", async () => {
  await show("frame=19&follow=knight");
  assert.match(await text("#decisions"), /0\.60 idle.*late: false/s);
  await show("frame=20&follow=knight");
  assert.match(await text("#decisions"), /0\.50 idle.*graphnowlate: true/s);
  await show("frame=20&follow=face");
  assert.equal(await text("#decisions"), "");
});

test("keys, the timeline and the pointer drive it", async () => {
  await show("frame=10&yaw=0");
  await page.keyboard.press("ArrowRight");
  assert.equal((await view()).frame, 11);
  const timeline = await (await page.$("#timeline"))?.boundingBox();
  assert.ok(timeline);
  await page.mouse.click(timeline.x + timeline.width - 2, timeline.y + 5);
  assert.equal((await view()).frame, 39);

  await page.mouse.move(200, 300);
  await page.mouse.down();
  await page.mouse.move(100, 300);
  await page.mouse.up();
  assert.equal((await view()).yaw, 30);

  await show("frame=0&yaw=0&ui=0");
  const face = await player.evaluate((self) => self.lens.project([0, 0.5, 0]));
  await page.mouse.click(face.x, face.y);
  assert.equal((await view()).follow, 2);

  await page.keyboard.press("Space");
  await page.waitForFunction((self) => self.view.frame > 0, {}, player);
});

test("a link brings back the same camera", async () => {
  await show("frame=12&follow=1&joint=3&yaw=100&pitch=-5&zoom=2&pan=0.1,0,0.2&turn=1");
  const camera = () => player.evaluate(({ lens }) => [lens.target, lens.eye]);
  const before = await camera();
  await page.click("#link");
  await show("frame=0");
  await show(await page.evaluate(() => location.hash));
  assert.deepEqual(await camera(), before);
});

test("a bad setting is named and ignored, and nothing so far was an error", async () => {
  await show("t=soon&follow=nobody&distance=-1&colour=red");
  assert.equal((await view()).frame, 0);
  assert.equal(warnings.filter((warning) => /t=soon|follow=nobody|distance=-1|colour/.test(warning)).length, 4);
  assert.deepEqual(errors, []);
});

test("a tour glides between its shots, and gives way to the pointer until it is reset", async () => {
  const { page, player, errors } = await openViewer(browser, sample("tour.html"), { width: 800, height: 500 });
  /** @param {string} hash */
  const camera = (hash) =>
    player.evaluate((self, hash) => {
      self.show(hash);
      const rounded = [self.lens.target[0], self.view.yaw, self.lens.distance].map((value) => value.toFixed(1));
      return rounded.map((value) => Number(value) + 0);
    }, hash);
  const touring = () => player.evaluate((self) => self.view.tour);
  assert.deepEqual(await camera("t=0"), [0, 170, 4]);
  assert.equal(await page.$eval("#caption", (found) => found.textContent), await page.title());
  assert.deepEqual(await camera("t=1"), [1, 180, 6]);
  assert.deepEqual(await camera("t=1&target=5,0,0&distance=2"), [5, 28, 2]);
  const [x, ...rest] = await camera("t=1.95");
  assert.deepEqual([Math.round(x), ...rest], [-2, 20, 3]);

  await page.mouse.move(200, 300);
  await page.mouse.down();
  await page.mouse.move(100, 300);
  await page.mouse.up();
  assert.equal(await touring(), false);
  assert.equal(Math.round(await player.evaluate((self) => self.view.yaw)), 50);
  await page.keyboard.press("r");
  assert.equal(await touring(), true);
  assert.deepEqual(errors, []);
});

test("dual quaternions keep the outline that linear skinning pinches", async () => {
  const { player } = await openViewer(browser, sample("twisted.html"), { width: 300, height: 200 });
  const [linear, dual, straight] = await player.evaluate((self) =>
    [0, 1, 2].map((frame) => {
      self.show(`frame=${frame}&target=0,0.5,0&distance=2.5&pitch=0&ui=0`);
      return self.coverage();
    }),
  );
  assert.ok(linear < 0.8 * straight && Math.abs(dual / straight - 1) < 0.05, `${linear}, ${dual}, ${straight}`);
});
