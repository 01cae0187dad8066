import { h } from "./dom.js";

/** @type {(name: string) => string} */
export const art = (name) => `/static/art/${name}.webp`;

export const SHOWPIECES = [
  "ghost-suitor",
  "diver-waltz",
  "hedgehog-balloon",
  "giraffe-lamplighter",
  "thaw-kiss",
].map(art);

/**
 * Pictures held like a hand of cards, for ornament.
 * @param {string[]} sources
 */
export function fan(sources) {
  const middle = (sources.length - 1) / 2;
  return h(
    "div.fan",
    null,
    sources.map((src, index) => {
      const style = {
        "--turn": index - middle,
        "z-index": 9 - Math.ceil(Math.abs(index - middle)),
      };
      return h("img.picture", { key: src, src, alt: "", style });
    }),
  );
}
