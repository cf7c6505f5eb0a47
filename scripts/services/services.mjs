/**
 * One Neo4j and one Redis, on free loopback ports and behind a fresh password. All that is known of
 * them is in one folder, so any number of such pairs can run side by side.
 */
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { root } from "../run.mjs";
import { docker, hasDockerEngine } from "./docker.mjs";
import { local } from "./local.mjs";
import { answers, freePorts } from "./ports.mjs";

/**
 * @typedef {"neo4j" | "redis"} Name
 * @typedef {{ name: Name, folder: string, port: number, password: string }} Service
 * @typedef {object} Runner
 * @property {(service: Service) => void} create Gives it empty data, without starting it.
 * @property {(service: Service) => void} launch
 * @property {(service: Service) => boolean} isRunning
 * @property {(service: Service) => void} kill
 * @property {(service: Service) => string} log
 * @property {(service: Service) => void} remove
 * @typedef {{ docker: boolean, password: string, ports: Record<Name, number> }} State
 */

/** @type {Name[]} */
const NAMES = ["neo4j", "redis"];
const TIMEOUT_MS = 180_000;
const POLL_MS = 100;

export class Services {
  constructor(folder = process.env.ONEFOLD_SERVICES_DIR ?? join(root, ".services", "default")) {
    this.folder = folder;
    this.stateFile = join(folder, "state.json");
  }

  /** Replaces any that run from this folder, and gives their variables. */
  async start() {
    await this.stop();
    const [neo4j, redis] = await freePorts(NAMES.length);
    /** @type {State} */
    const state = {
      docker: hasDockerEngine(),
      password: randomBytes(16).toString("hex"),
      ports: { neo4j, redis },
    };
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeFileSync(this.stateFile, JSON.stringify(state));
    try {
      for (const name of NAMES) {
        const { runner, service } = this.#find(name);
        mkdirSync(service.folder);
        runner.create(service);
        await this.resume(name);
      }
    } catch (error) {
      await this.stop();
      throw error;
    }
    return this.variables();
  }

  async stop() {
    if (!existsSync(this.stateFile)) return;
    for (const name of NAMES) {
      await this.kill(name);
      const { runner, service } = this.#find(name);
      runner.remove(service);
    }
    rmSync(this.folder, { recursive: true, force: true });
  }

  areRunning() {
    if (!existsSync(this.stateFile)) return false;
    return NAMES.map((name) => this.#find(name)).every(({ runner, service }) => runner.isRunning(service));
  }

  variables() {
    const { password, ports } = this.#state();
    return {
      NEO4J_URI: `bolt://127.0.0.1:${ports.neo4j}`,
      NEO4J_USERNAME: "neo4j",
      NEO4J_PASSWORD: password,
      NEO4J_DATABASE: "neo4j",
      REDIS_URL: `redis://:${password}@127.0.0.1:${ports.redis}`,
    };
  }

  /**
   * Ends it as a crash would.
   * @param {Name} name
   */
  async kill(name) {
    const { runner, service } = this.#find(name);
    if (runner.isRunning(service)) runner.kill(service);
    await until(`${name} to end`, () => !runner.isRunning(service));
  }

  /**
   * Starts it on the port that it had: Neo4j with its data, Redis empty.
   * @param {Name} name
   */
  async resume(name) {
    const { runner, service } = this.#find(name);
    if (!runner.isRunning(service)) runner.launch(service);
    await until(`${name} to start`, () => {
      if (runner.isRunning(service)) return answers(service);
      throw new Error(`${name} ended while it was starting:\n${runner.log(service).slice(-4000)}`);
    });
  }

  /** @param {Name} name */
  async restart(name) {
    await this.kill(name);
    await this.resume(name);
  }

  /** @returns {State} */
  #state() {
    if (!existsSync(this.stateFile)) throw new Error("The services are not running. Run: npm run services");
    return JSON.parse(readFileSync(this.stateFile, "utf8"));
  }

  /** @param {Name} name */
  #find(name) {
    const state = this.#state();
    const service = {
      name,
      folder: join(this.folder, name),
      port: state.ports[name],
      password: state.password,
    };
    return { runner: state.docker ? docker : local, service };
  }
}

/**
 * A pair for each test file that runs at a time, since Neo4j Community has one database and tests empty
 * it: the folder's own if it is running, or else two.
 * @param {string} [folder]
 */
export function testServices(folder) {
  const services = new Services(folder);
  return services.areRunning()
    ? [services]
    : [1, 2].map((worker) => new Services(`${services.folder}-${worker}`));
}

/**
 * @param {string} what
 * @param {() => boolean | Promise<boolean>} isSo
 */
async function until(what, isSo) {
  const deadline = Date.now() + TIMEOUT_MS;
  while (!(await isSo())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await setTimeout(POLL_MS);
  }
}
