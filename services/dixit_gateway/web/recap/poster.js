// The recap as one picture. The browser draws it, since it can shape every script.

/** @import { Story } from "./story.js" */
import { isolated, isRightToLeft } from "../catalogue.js";
import { t } from "../words.js";

const [WIDTH, HEIGHT, MARGIN] = [1080, 1620, 60];
const [CARD_WIDTH, CARD_HEIGHT] = [360, 540];

/** @param {string} name */
const styled = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);

/** @param {string} source */
async function loaded(source) {
  const image = Object.assign(new Image(), { src: source });
  await image.decode();
  return image;
}

/**
 * Rejects if a card's picture cannot be had.
 * @param {Story} story
 * @returns {Promise<Blob>}
 */
export async function poster({ verdict, date, scores, awards, closest }) {
  const pictures = await Promise.all(awards.map(({ source }) => loaded(source)));
  const all = JSON.stringify([verdict, scores, awards, closest]);
  const fonts = ["600 9px Fraunces", "italic 9px Fraunces", "9px Figtree"];
  await Promise.allSettled(fonts.map((font) => document.fonts.load(font, all)));
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const [centre, wide] = [WIDTH / 2, WIDTH - 2 * MARGIN];

  const sky = pen.createRadialGradient(centre, 0, 0, centre, 0, HEIGHT * 0.8);
  sky.addColorStop(0, "#45307a");
  sky.addColorStop(1, styled("--night"));
  pen.fillStyle = sky;
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  pen.direction = isRightToLeft() ? "rtl" : "ltr";

  write(pen, `${isolated(t("name"))} · ${date}`, [centre, 44, wide, 50], 32, "--muted");
  write(pen, verdict, [centre, 96, wide, 130], 76, "--gold", "600");
  const standings = scores
    .map(({ name, score }) => `${isolated(name)} ${score}`.replaceAll(" ", "\u00a0"))
    .join("  ·  ");
  write(pen, standings, [centre, 226, wide, 84], 32, "--ink");

  awards.forEach(({ title, clue, name, text }, index) => {
    const side = (index - (awards.length - 1) / 2) * (isRightToLeft() ? -1 : 1);
    const [x, width] = [centre + side * 500, 460];
    write(pen, title, [x, 326, width, 60], 42, "--gold", "600");
    place(pen, pictures[index], x, 400 + CARD_HEIGHT / 2, side * 0.05);
    quote(pen, clue, [x, 962, width, 116]);
    write(pen, isolated(name), [x, 1080, width, 48], 36, "--gold", "600");
    write(pen, text, [x, 1128, width, 72], 28, "--muted");
  });

  if (closest.length) write(pen, t("recap.bonds"), [centre, 1240, wide, 60], 42, "--gold", "600");
  closest.forEach(({ text, tally, share }, index) => {
    const top = 1316 + index * 88;
    write(pen, `${text}  ·  ${tally}`, [centre, top, wide, 56], 34, "--ink");
    bar(pen, top + 60, 1, "--line");
    bar(pen, top + 60, share, "--gold");
  });
  return new Promise((done, fail) => canvas.toBlob((blob) => (blob ? done(blob) : fail())));
}

/**
 * A clue may be in another script than the reader's, and its lines run its own way.
 * @type {(pen: CanvasRenderingContext2D, clue: string, box: Parameters<typeof write>[2]) => void}
 */
function quote(pen, clue, box) {
  pen.save();
  pen.direction = /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}]/u.test(clue) ? "rtl" : "ltr";
  const style = /^[\p{sc=Latin}\P{L}]*$/u.test(clue) ? "italic 500" : "500";
  write(pen, t("recap.quoted", { clue }).replace(/[\u2068\u2069]/g, ""), box, 42, "--ink", style);
  pen.restore();
}

/** @type {(pen: CanvasRenderingContext2D, top: number, share: number, colour: string) => void} */
function bar(pen, top, share, colour) {
  const [whole, left] = [520, (WIDTH - 520) / 2];
  pen.fillStyle = styled(colour);
  pen.fillRect(isRightToLeft() ? left + whole * (1 - share) : left, top, whole * share, 6);
}

/** @type {(pen: CanvasRenderingContext2D, image: HTMLImageElement, x: number, y: number, tilt: number) => void} */
function place(pen, image, x, y, tilt) {
  const scale = Math.min(CARD_WIDTH / image.width, CARD_HEIGHT / image.height);
  const [width, height] = [image.width * scale, image.height * scale];
  pen.save();
  pen.translate(x, y);
  pen.rotate(tilt);
  pen.beginPath();
  (pen.roundRect ?? pen.rect).call(pen, -width / 2, -height / 2, width, height, 22);
  pen.clip();
  pen.drawImage(image, -width / 2, -height / 2, width, height);
  pen.restore();
}

/**
 * Centred in a box, in smaller type if it needs that, and cut short only after that.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {[centre: number, top: number, width: number, height: number]} box
 * @param {number} size
 * @param {string} colour
 * @param {string} [weight] for the display face
 */
function write(pen, text, [x, top, width, height], size, colour, weight) {
  const smallest = size * 0.55;
  let [lines, most] = [[text], 1];
  for (; ; size -= 2) {
    pen.font = `${weight ?? ""} ${size}px ${styled(weight ? "--display" : "--text")}`;
    [lines, most] = [wrapped(pen, text, width), Math.floor(height / (size * 1.2))];
    if (lines.length <= most || size <= smallest) break;
  }
  if (lines.length > most) lines = [...lines.slice(0, most - 1), `${lines[most - 1]}…`];
  Object.assign(pen, { fillStyle: styled(colour), textAlign: "center", textBaseline: "middle" });
  lines.forEach((line, index) => {
    pen.fillText(line, x, top + height / 2 + (index - (lines.length - 1) / 2) * size * 1.2, width);
  });
}

/** @type {(pen: CanvasRenderingContext2D, text: string, width: number) => string[]} */
function wrapped(pen, text, width) {
  const fits = (/** @type {string} */ line) => pen.measureText(line.trim()).width <= width;
  const lines = [""];
  for (const word of text.replace(/[\r\n\t]/g, " ").match(/[^ ]+ */g) ?? []) {
    // Japanese has no spaces, and breaks between any two letters but before punctuation.
    for (const piece of fits(word) ? [word] : (word.match(/.[\p{M}\p{Pe}、。！？]*/gu) ?? [])) {
      if (fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece;
      else lines.push(piece);
    }
  }
  return lines.map((line) => line.trim()).filter(Boolean);
}
