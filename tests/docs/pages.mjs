// Cuts the Markdown pages into fences and prose.

import { ensure, filesLike, read } from "./system.mjs";

/** @typedef {{page: string, line: number, text: string}} Passage */
/** @typedef {Passage & {language: string, key: string}} Fence The key is `PAGE LANGUAGE N`, for the page's Nth. */
/** @typedef {{fences: Fence[], prose: Passage[]}} Page The prose is in paragraphs. */

/** @param {string} page @param {string} markdown @returns {Page} */
export function parse(page, markdown) {
  /** @type {Fence[]} */
  const fences = [];
  /** @param {string} text @param {number} offset */
  const lineAt = (text, offset) => text.slice(0, offset).split("\n").length;
  const rest = markdown.replace(/^ *(```+|~~~+)(.*)\n([^]*?)^ *\1 *$/gm, (whole, _mark, tag, text, offset) => {
    const language = tag.trim().replace("jsonc", "json");
    const number = fences.filter((fence) => fence.language === language).length + 1;
    fences.push({ page, line: lineAt(markdown, offset), text, language, key: `${page} ${language} ${number}` });
    return whole.replace(/.+/g, "");
  });
  ensure(!/^[ >]*(```|~~~)/m.test(rest), `${page} has a fence that is not closed, or is in a quotation`);
  // A row of a table or an item of a list is a paragraph of its own, so that faults are placed closely.
  const paragraphs = [...rest.matchAll(/.+(\n(?![|#]|- ).+)*/g)];
  return { fences, prose: paragraphs.map((match) => ({ page, line: lineAt(rest, match.index), text: match[0] })) };
}

export const PAGES = new Map(filesLike(/\.md$/).map((page) => [page, parse(page, read(page))]));
export const FENCES = [...PAGES.values()].flatMap((page) => page.fences);
export const PROSE = [...PAGES.values()].flatMap((page) => page.prose);

/** The text of a fence that another one needs as a file. @param {string} key */
export function snippet(key) {
  const fence = FENCES.find((fence) => fence.key === key);
  ensure(fence, `there is no fence "${key}"`);
  return fence.text;
}

/**
 * Makes a check of many passages, which lists their faults, from one that throws for a single passage.
 * @template {Passage} T
 * @param {(passage: T) => void} check
 * @returns {(passages: T[]) => string[]}
 */
export function each(check) {
  return (passages) =>
    passages.flatMap((passage) => {
      try {
        check(passage);
        return [];
      } catch (error) {
        return [`${passage.page}:${passage.line}: ${error instanceof Error ? error.message : error}`];
      }
    });
}

/** @template T @param {Record<string, T>} cases @param {Fence} fence @param {string} file */
export function caseOf(cases, fence, file) {
  ensure(fence.key in cases, `this fence has no check: add "${fence.key}" to tests/docs/${file}`);
  return cases[fence.key];
}
