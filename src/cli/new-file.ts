import { writeFile } from "node:fs/promises";
import { Problem } from "../../core/errors.js";

/** Never replaces a file, which may hold someone's edits. `remedy` says how to replace it all the same. */
export async function writeNewFile(file: string, text: string, remedy: string): Promise<void> {
  await writeFile(file, text, { flag: "wx" }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === "EEXIST"
      ? new Problem("invalid_request", `${file} exists already. Name another file, or ${remedy}.`)
      : error;
  });
}
