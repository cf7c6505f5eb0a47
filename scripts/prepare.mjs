/** npm runs this before it packs the package or installs it from git, and after installing a checkout. */
import { build, install } from "./checkout.mjs";
import { main } from "./run.mjs";

await main(() => {
  if (["pack", "publish"].includes(process.env.npm_command ?? "")) install();
  build();
});
