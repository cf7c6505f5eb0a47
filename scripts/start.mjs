/** `npm start`: installs and builds what is missing, then runs `onefold serve` with the arguments given. */
import { join } from "node:path";
import { build, install } from "./checkout.mjs";
import { handOver, main, root } from "./run.mjs";

await main(() => {
  install();
  build();
  return handOver([join(root, "dist/src/cli/main.js"), "serve", ...process.argv.slice(2)]);
});
