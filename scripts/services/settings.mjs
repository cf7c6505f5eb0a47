/** What the services are, whichever way they are run. */

export const NEO4J_VERSION = "5.26.30";

/** Both memory sizes are ceilings, taken only as the data needs them. */
export const NEO4J_HEAP = process.env.ONEFOLD_NEO4J_HEAP ?? "2g";
export const NEO4J_SETTINGS = {
  "server.memory.pagecache.size": process.env.ONEFOLD_NEO4J_PAGECACHE ?? "1g",
  "server.http.enabled": "false",
  "server.https.enabled": "false",
  "dbms.usage_report.enabled": "false",
  "db.tx_log.preallocate": "false",
  "db.tx_log.rotation.retention_policy": "keep_none",
};

/** Nothing is saved, so Redis always starts empty. */
export const REDIS_ARGUMENTS = ["--save", "", "--appendonly", "no", "--maxmemory-policy", "noeviction"];
