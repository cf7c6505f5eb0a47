/** The baseline for reading an entity: one Fastify route that reads one SQLite row. */
import Database from "better-sqlite3";
import fastify from "fastify";

const row = new Database(process.argv[2], { readonly: true })
  .prepare("SELECT body FROM entities WHERE id = ?")
  .pluck();
const app = fastify().get("/v1/entities/:id", ({ params }, reply) =>
  reply.type("application/json").send(row.get(Number(params.id.slice(1)))),
);
console.log(`listening on ${await app.listen({ host: "127.0.0.1", port: 0 })} `);
process.on("SIGTERM", () => process.exit());
