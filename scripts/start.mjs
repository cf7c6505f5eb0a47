/** `npm start`: installs and builds what is missing, then becomes `onefold serve` with the arguments given. */
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build, install } from "./checkout.mjs";
import { main, root } from "./run.mjs";

const ECHO_MS = 1000;

/**
 * Ctrl-C arrives twice, from the terminal and from npm, and the echo would cut the drain short.
 * @param {NodeJS.Signals} signal
 */
function ignoreEcho(signal) {
  if (process.listenerCount(signal) === 0) {
    // The server is not listening for it yet, so there is nothing to drain.
    process.kill(process.pid, signal);
    return;
  }
  const ignore = () => {};
  process.on(signal, ignore);
  setTimeout(() => process.off(signal, ignore), ECHO_MS).unref();
}

await main(async () => {
  install();
  build();
  process.once("SIGINT", ignoreEcho).once("SIGTERM", ignoreEcho);
  // In this very process, so that signals need no passing on and a kill leaves no server behind.
  const cli = join(root, "dist/src/cli/main.js");
  process.argv.splice(1, 1, cli, "serve");
  await import(pathToFileURL(cli).href);
});
