/**
 * `npm test`: installs what is missing and runs vitest, whose set-up builds and starts the services.
 * They are its own, since tests empty them: those of `npm run services` are left alone.
 */
import { join } from "node:path";
import { install } from "./checkout.mjs";
import { handOver, main, root } from "./run.mjs";
import { testServices } from "./services/services.mjs";

await main(async () => {
  install();
  const folder = join(root, ".services", `test-${process.pid}`);
  const vitest = join(root, "node_modules/vitest/vitest.mjs");
  await handOver([vitest, "run", ...process.argv.slice(2)], { ...process.env, ONEFOLD_SERVICES_DIR: folder });
  // An interrupted vitest skips its own teardown.
  for (const services of testServices(folder)) await services.stop();
});
