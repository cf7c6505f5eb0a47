/** `npm start`: installs and builds what is missing, then becomes `onefold serve` with the arguments given. */
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build, install } from "./checkout.mjs";
import { main, root } from "./run.mjs";

await main(async () => {
  install();
  build();
  // In this very process, so that signals need no passing on and a kill leaves no server behind.
  const cli = join(root, "dist/src/cli/main.js");
  process.argv.splice(1, 1, cli, "serve");
  await import(pathToFileURL(cli).href);
});
