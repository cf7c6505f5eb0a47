/** Runs the services from their official images, in containers named after their folder. */
import { createHash } from "node:crypto";
import { outputOf, run } from "../run.mjs";
import { NEO4J_HEAP, NEO4J_SETTINGS, NEO4J_VERSION, REDIS_ARGUMENTS } from "./settings.mjs";

/** @typedef {import("./services.mjs").Service} Service */

export function hasDockerEngine() {
  return outputOf("docker", ["info", "--format", "{{.OSType}}"])?.startsWith("linux") ?? false;
}

/** @param {Service} service */
function containerOf({ name, folder }) {
  return `onefold-${name}-${createHash("sha256").update(folder).digest("hex").slice(0, 12)}`;
}

/** @param {Service} service */
function imageArguments({ name, port, password }) {
  if (name === "redis") {
    return ["--publish", `127.0.0.1:${port}:6379`, "redis:7", ...REDIS_ARGUMENTS, "--requirepass", password];
  }
  const settings = Object.entries({ ...NEO4J_SETTINGS, "server.memory.heap.max_size": NEO4J_HEAP }).map(
    ([key, value]) => `--env=NEO4J_${key.replaceAll("_", "__").replaceAll(".", "_")}=${value}`,
  );
  const auth = `--env=NEO4J_AUTH=neo4j/${password}`;
  return ["--publish", `127.0.0.1:${port}:7687`, auth, ...settings, `neo4j:${NEO4J_VERSION}-community`];
}

/** @type {import("./services.mjs").Runner} */
export const docker = {
  create: (service) => run("docker", ["create", "--name", containerOf(service), ...imageArguments(service)]),
  launch: (service) => run("docker", ["start", containerOf(service)]),
  isRunning: (service) =>
    outputOf("docker", ["inspect", "--format", "{{.State.Running}}", containerOf(service)])?.trim() ===
    "true",
  kill: (service) => run("docker", ["kill", containerOf(service)]),
  log: (service) => outputOf("docker", ["logs", containerOf(service)]) ?? "",
  remove: (service) => void outputOf("docker", ["rm", "--volumes", containerOf(service)]),
};
