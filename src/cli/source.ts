import { Command } from "commander";

export const sourceCommand = new Command("source");
