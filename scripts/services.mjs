/** `npm run services`: a real Neo4j and Redis on loopback. Only NAME=value lines go to stdout. */
import { main } from "./run.mjs";
import { Services } from "./services/services.mjs";

const USAGE = "Usage: npm run services [-- stop | restart neo4j | restart redis]";

await main(async () => {
  const [command = "start", name] = process.argv.slice(2);
  const services = new Services();
  if (command === "start" && name === undefined) {
    for (const variable of Object.entries(await services.start())) console.log(variable.join("="));
  } else if (command === "stop" && name === undefined) {
    await services.stop();
  } else if (command === "restart" && (name === "neo4j" || name === "redis")) {
    await services.restart(name);
  } else {
    throw new Error(USAGE);
  }
});
