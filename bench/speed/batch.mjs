/** Files in, entities out, beside Splink. */
import { join } from "node:path";
import { dataset, SHARED } from "./data.mjs";
import { measure, ONEFOLD, scratch } from "./processes.mjs";
import { report } from "./report.mjs";

/** @param {(name: string) => ReturnType<typeof measure>} run */
function onceEach(run) {
  /** @type {Map<string, ReturnType<typeof measure>>} */
  const known = new Map();
  return (/** @type {string} */ name) => known.get(name) ?? known.set(name, run(name)).get(name);
}

export const splink = onceEach((name) =>
  measure(["python3", join(SHARED, "bench/splink_peer.py"), dataset(name), join(scratch(), "out.csv")]),
);

export const resolve = onceEach(async (name) => {
  const [folder, members] = [dataset(name), join(scratch(), "members.csv")];
  const options = ["--config", join(folder, "config.json"), "--members", members];
  return { ...(await measure([...ONEFOLD, "resolve", join(folder, "records.csv"), ...options])), members };
});

/** @param {string[]} sizes */
export async function batch(sizes) {
  for (const size of [...sizes, "historical50k"]) {
    const [ours, peer] = [await resolve(size), await splink(size)];
    report("`onefold resolve`, against Splink", size, "s", ours.seconds, peer.seconds);
    report("its peak memory", size, "MB", ours.mb, peer.mb);
  }
}
