/** Finds free loopback ports, and tells when a service answers on its own. */
import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A proxy such as Docker's accepts connections early, so only a reply shows that a service is up. */
const GREETINGS = {
  neo4j: Buffer.from("6060b017 00040405 00000000 00000000 00000000".replaceAll(" ", ""), "hex"),
  redis: Buffer.from("PING\r\n"),
};

/** @param {number} count */
export async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map(
    (server) => /** @type {import("node:net").AddressInfo} */ (server.address()).port,
  );
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/**
 * @param {import("./services.mjs").Service} service
 * @returns {Promise<boolean>}
 */
export function answers({ name, port }) {
  return new Promise((resolve) => {
    const socket = connect({ host: "127.0.0.1", port, timeout: 2000 });
    socket.once("data", () => resolve(true));
    socket.once("close", () => resolve(false));
    for (const event of ["data", "timeout", "error"]) socket.on(event, () => socket.destroy());
    socket.write(GREETINGS[name]);
  });
}
