import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const root = dirname(createRequire(import.meta.url).resolve("onefold/package.json"));

/** The path of a file that ships with the package, the same from the source tree and from `dist`. */
export function packageFile(path: string): string {
  return join(root, path);
}
