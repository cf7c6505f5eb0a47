/** Uses this checkout's services if they are running, and otherwise runs its own until the tests end. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Services } from "../../scripts/services/services.mjs";

export async function setup(project) {
  const services = new Services();
  const borrowed = services.areRunning();
  if (!borrowed) await services.start();
  const scratchDir = mkdtempSync(join(tmpdir(), "onefold-test-"));
  project.provide("scratchDir", scratchDir);
  return async () => {
    if (!borrowed) await services.stop();
    rmSync(scratchDir, { recursive: true, force: true });
  };
}
