/** Runs the services as plain processes. One is ended only if its id and its start time both match. */
import { spawn } from "node:child_process";
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { outputOf, run } from "../run.mjs";
import { neo4jClassPath, program } from "./programs.mjs";
import { NEO4J_HEAP, NEO4J_SETTINGS, REDIS_ARGUMENTS } from "./settings.mjs";

/** @typedef {import("./services.mjs").Service} Service */

/**
 * Undefined once the process has ended, even if nothing has collected it yet.
 * @param {number} pid
 */
function startTimeOf(pid) {
  if (process.platform !== "linux") return outputOf("ps", ["-o", "lstart=", "-p", String(pid)]);
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8")
      .replace(/^.*\) /s, "")
      .split(" ");
    const [state, threads, startTime] = [fields[0], fields[17], fields[19]];
    return state === "Z" && threads === "1" ? undefined : startTime;
  } catch {
    return undefined;
  }
}

/**
 * @param {Service} service
 * @returns {number | undefined}
 */
function runningPid({ folder }) {
  const file = join(folder, "process.json");
  if (!existsSync(file)) return undefined;
  const { pid, startTime } = JSON.parse(readFileSync(file, "utf8"));
  return startTime !== undefined && startTimeOf(pid) === startTime ? pid : undefined;
}

/** @param {Service} service */
function createNeo4j({ folder, port, password }) {
  const settings = {
    ...NEO4J_SETTINGS,
    "server.bolt.enabled": "true",
    "server.bolt.listen_address": `127.0.0.1:${port}`,
  };
  mkdirSync(join(folder, "conf"));
  const lines = Object.entries(settings).map((setting) => `${setting.join("=")}\n`);
  writeFileSync(join(folder, "conf", "neo4j.conf"), lines.join(""));
  const java = program("java");
  const tool = ["-XX:TieredStopAtLevel=1", "-cp", neo4jClassPath(), "org.neo4j.cli.AdminTool"];
  run(java, [...tool, "dbms", "set-initial-password", password], {
    env: { ...process.env, NEO4J_HOME: folder, NEO4J_CONF: join(folder, "conf") },
    stdio: ["ignore", "ignore", 2],
  });
}

/** @param {Service} service */
function createRedis({ folder, port, password }) {
  writeFileSync(join(folder, "redis.conf"), `bind 127.0.0.1\nport ${port}\nrequirepass ${password}\n`);
}

/** @param {Service} service */
function commandOf({ name, folder }) {
  if (name === "redis") return [program("redis-server"), join(folder, "redis.conf"), ...REDIS_ARGUMENTS];
  return [
    program("java"),
    `-Xmx${NEO4J_HEAP}`,
    "-XX:+UseParallelGC",
    ...(process.env.ONEFOLD_NEO4J_OPTIONS?.split(" ") ?? []),
    ...["java.nio", "java.io", "sun.nio.ch"].map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`),
    ...["-cp", neo4jClassPath(), "org.neo4j.server.CommunityEntryPoint"],
    ...[`--home-dir=${folder}`, `--config-dir=${join(folder, "conf")}`, "--console-mode"],
  ];
}

/** @type {import("./services.mjs").Runner} */
export const local = {
  create: (service) => (service.name === "neo4j" ? createNeo4j(service) : createRedis(service)),
  launch(service) {
    const { folder } = service;
    const [command, ...args] = commandOf(service);
    const log = openSync(join(folder, "output.log"), "w");
    const child = spawn(command, args, { cwd: folder, detached: true, stdio: ["ignore", log, log] });
    closeSync(log);
    child.unref();
    const { pid } = child;
    writeFileSync(join(folder, "process.json"), JSON.stringify({ pid, startTime: pid && startTimeOf(pid) }));
  },
  isRunning: (service) => runningPid(service) !== undefined,
  kill(service) {
    const pid = runningPid(service);
    if (pid !== undefined) process.kill(pid, "SIGKILL");
  },
  log: ({ folder }) => readFileSync(join(folder, "output.log"), "utf8"),
  remove() {},
};
