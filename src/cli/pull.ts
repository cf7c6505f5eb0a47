import { Command } from "commander";

export const pullCommand = new Command("pull");
