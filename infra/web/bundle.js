// Bundles each page's scripts and styles into web/built. With --check, only says if that is stale.
// A phone would otherwise ask for sixty files, six at a time, before it could show anything.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const WEB = fileURLToPath(new URL("../../services/dixit_gateway/web", import.meta.url));
const BUILT = join(WEB, "built");
const STYLE = / *<link rel="stylesheet" href="\/static\/(.+?)">\n/g;
const SCRIPT = / *<script type="module" src="\/static\/(.+?)"><\/script>\n/;

// Fonts and pictures stay where they are.
const assets = {
  name: "assets",
  setup: ({ onResolve }) =>
    onResolve({ filter: /\.(woff2|svg|webp|png)$/ }, ({ path, resolveDir }) => ({
      path: `/static/${relative(WEB, join(resolveDir, path))}`,
      external: true,
    })),
};

async function bundle(page, options) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: WEB,
    outdir: BUILT,
    entryNames: `${page}-[hash]`,
    chunkNames: `${page}-[hash]`,
    bundle: true,
    minify: true,
    lineLimit: 200,
    charset: "utf8",
    target: ["safari16", "firefox121", "chrome110"],
    write: false,
    metafile: true,
    plugins: [assets],
    ...options,
  });
  return { files: outputFiles.map(({ path, text }) => [basename(path), text]), ...metafile };
}

async function filesOf(page) {
  const html = readFileSync(join(WEB, page, "index.html"), "utf8");
  const [, main] = html.match(SCRIPT);
  const sheets = Array.from(html.matchAll(STYLE), ([, path]) => `@import "./${path}";`).join("");
  const styles = await bundle(page, { stdin: { contents: sheets, loader: "css", resolveDir: WEB } });
  const scripts = await bundle(page, { entryPoints: [main], format: "esm", splitting: true });

  const [entry, { imports }] = Object.entries(scripts.outputs).find(
    ([, output]) => output.entryPoint === main,
  );
  const catalogues = Object.keys(scripts.outputs[entry].inputs)
    .concat(imports.filter(isStatic).flatMap(({ path }) => Object.keys(scripts.outputs[path].inputs)))
    .flatMap((path) => [...readFileSync(join(WEB, path), "utf8").matchAll(/catalogue\("(\w+)"\)/g)]);
  const head = [
    `<link rel="stylesheet" href="/static/built/${styles.files[0][0]}">`,
    ...imports.filter(isStatic).map(({ path }) => `<link rel="modulepreload" href="/static/${path}">`),
    ...catalogues.map(([, name]) => `<link rel="preload" as="fetch" href="/strings/${name}" crossorigin>`),
    `<script type="module" src="/static/${entry}"></script>`,
  ];
  const built = html.replace(STYLE, "").replace(SCRIPT, head.map((tag) => `    ${tag}\n`).join(""));
  return [[`${page}.html`, built], ...styles.files, ...scripts.files];
}

const isStatic = ({ kind }) => kind === "import-statement";
const pages = readdirSync(WEB).filter((name) => existsSync(join(WEB, name, "index.html")));
const files = new Map((await Promise.all(pages.map(filesOf))).flat());

if (process.argv.includes("--check")) {
  const kept = readdirSync(BUILT);
  const same = (name) => files.get(name) === readFileSync(join(BUILT, name), "utf8");
  if (kept.length !== files.size || !kept.every(same)) {
    console.error("The bundled pages are stale. Run: make pages");
    process.exit(1);
  }
} else {
  rmSync(BUILT, { recursive: true, force: true });
  mkdirSync(BUILT);
  for (const [name, text] of files) writeFileSync(join(BUILT, name), text);
}
