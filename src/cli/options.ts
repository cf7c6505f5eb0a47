import { Option } from "commander";

export function dataOption(): Option {
  return new Option("--data <dir>", "the folder of the embedded store").default("./data");
}
