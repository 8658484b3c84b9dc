// Writes the licence notices of the packages whose code ended up in a bundle.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Options } from "tsup";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
// How a package that was itself published as a bundle marks the code of others in it.
const INLINED_PACKAGE = /^\/\/#region \S*\/node_modules\/((?:@[^/]+\/)?[^/.][^/]*)\//gm;
const LICENCE_FILE = /^(licen[cs]e|notice|copying)/i;

/** The builds, each adding to one dist/THIRD-PARTY-NOTICES.txt. A package with no licence text fails its build. */
export function withNotices(builds: readonly Options[]): Options[] {
  const folders = new Set<string>();
  const plugin: NonNullable<Options["esbuildPlugins"]>[number] = {
    name: "notices",
    setup(build) {
      build.initialOptions.metafile = true;
      build.onEnd(({ metafile }) => {
        const inputs = Object.values(metafile?.outputs ?? {}).flatMap((output) => Object.entries(output.inputs));
        for (const [path, { bytesInOutput }] of inputs) {
          if (bytesInOutput) for (const folder of packagesIn(path)) folders.add(folder);
        }
        const notices = [...folders].sort().map(noticeOf);
        mkdirSync("dist", { recursive: true });
        writeFileSync(
          "dist/THIRD-PARTY-NOTICES.txt",
          ["The files in this folder hold code from these packages.\n", ...notices].join("\n"),
        );
      });
    },
  };
  return builds.map((build) => ({ ...build, esbuildPlugins: [...(build.esbuildPlugins ?? []), plugin] }));
}

function packagesIn(path: string): string[] {
  const [folder] = PACKAGE_FOLDER.exec(path) ?? [];
  if (!folder) return [];
  const inlined = [...readFileSync(path, "utf8").matchAll(INLINED_PACKAGE)];
  return [folder, ...inlined.map(([, name]) => `node_modules/${name}`)];
}

function noticeOf(folder: string): string {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => LICENCE_FILE.test(file));
  if (!files.length) throw new Error(`${name} is bundled, but has no licence file`);
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  return `${"=".repeat(80)}\n${name} ${version}\n\n${texts.join("\n\n")}\n`;
}
