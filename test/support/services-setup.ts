import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { testServices } from "../../scripts/services/services.mjs";

export async function setup(project) {
  // Over a few minutes of small queries, Java's optimising compiler costs more than it saves.
  process.env.ONEFOLD_NEO4J_OPTIONS ??= "-XX:TieredStopAtLevel=1";
  const pairs = testServices();
  const own = pairs.filter((services) => !services.areRunning());
  await Promise.all(own.map((services) => services.start()));
  const scratchDir = mkdtempSync(join(tmpdir(), "onefold-test-"));
  project.provide("scratchDir", scratchDir);
  project.provide(
    "serviceFolders",
    pairs.map(({ folder }) => folder),
  );
  return async () => {
    await Promise.all(own.map((services) => services.stop()));
    rmSync(scratchDir, { recursive: true, force: true });
  };
}
