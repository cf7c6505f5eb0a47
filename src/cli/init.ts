import { writeFile } from "node:fs/promises";
import { Command } from "commander";
import { Problem } from "../../core/errors.js";
import { builtInConfigText } from "../config/parse.js";

async function init(file: string): Promise<void> {
  if (file === "-") return void process.stdout.write(builtInConfigText());
  await writeFile(file, builtInConfigText(), { flag: "wx" }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === "EEXIST"
      ? new Problem("invalid_request", `${file} exists already. Name another file, or remove it.`)
      : error;
  });
  console.log(`Wrote ${file}. Edit it, then run: onefold serve --config ${file}`);
}

export const initCommand = new Command("init")
  .description("write the built-in configuration as a commented file to edit")
  .argument("[file]", "where to write it; - is standard output", "onefold.yaml")
  .action(init);
