import { Command } from "commander";
import { builtInConfigText } from "../config/parse.js";
import { writeNewFile } from "./new-file.js";

async function init(file: string): Promise<void> {
  if (file === "-") return void process.stdout.write(builtInConfigText());
  await writeNewFile(file, builtInConfigText(), "remove it");
  console.log(`Wrote ${file}. Edit it, then run: onefold serve --config ${file}`);
}

export const initCommand = new Command("init")
  .description("write the built-in configuration as a commented file to edit")
  .argument("[file]", "where to write it; - is standard output", "onefold.yaml")
  .action(init);
