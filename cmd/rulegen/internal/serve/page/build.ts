// Bundles the page into the folder dist, which the Go server embeds, and writes there the licences of the bundled libraries.
import { readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: { page: "src/main.ts", style: "src/styles/all.css", index: "src/index.html", icon: "src/icon.svg" },
  loader: { ".html": "copy", ".svg": "copy" },
  banner: { js: '/* Built by "npm run build". The licences of its libraries are in LICENSES.txt. */' },
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  legalComments: "none",
  metafile: true,
});

interface Manifest {
  name: string;
  version: string;
  dependencies?: Record<string, string>;
}

// A library's published files may already include its own dependencies, so the licences of those are listed too.
const names = new Set(Object.keys(metafile.inputs).flatMap((file) => /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? []));
const notices: string[] = [];
for (const name of names) {
  const folder = `node_modules/${name}`;
  const manifest = JSON.parse(readFileSync(`${folder}/package.json`, "utf8")) as Manifest;
  Object.keys(manifest.dependencies ?? {}).forEach((dependency) => names.add(dependency));
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (!licence) throw new Error(`${name} has no licence file`);
  notices.push(`${name} ${manifest.version}\n\n${readFileSync(`${folder}/${licence}`, "utf8").replaceAll("\r", "").trim()}\n`);
}
writeFileSync("dist/LICENSES.txt", notices.sort().join("\n---\n\n"));
