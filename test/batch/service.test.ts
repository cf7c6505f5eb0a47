import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parseConfig, resolveFiles } from "../../src/index.js";
import { word } from "../resolvers/support.js";
import { serve } from "../support/onefold.js";

const CONFIG = {
  region: "US",
  entities: { Person: { fields: { name: "personName", city: "place", club: "category" } } },
};

function groupsOf(members) {
  const groups = {};
  for (const { source, externalId, entity } of members) {
    groups[entity] = [...(groups[entity] ?? []), `${source}/${externalId}`];
  }
  return Object.values(groups)
    .map((names) => names.sort().join(" "))
    .sort();
}

test("the service, before and after training, finds the entities that a batch does", async () => {
  const folder = mkdtempSync(join(tmpdir(), "onefold-batch-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const rows = Array.from({ length: 400 }, (_, id) => {
    const person = id % 170;
    const given = id % 7 === 0 ? word(person)[0] : word(person);
    return `${id},${given} ${word(500 + (person % 90))},${word(900 + (id % 3 ? person % 20 : id))},${id % 4 ? word(person % 30) : ""}`;
  });
  const file = join(folder, "crm.csv");
  writeFileSync(file, ["id,name,city,club", ...rows].join("\n"));
  const config = parseConfig(JSON.stringify(CONFIG));
  const untrained = groupsOf((await resolveFiles([file], { config, train: false })).members());
  const trained = await resolveFiles([file], { config });
  expect(groupsOf(trained.members())).not.toEqual(untrained);

  const { api } = await serve({ dataDir: join(folder, "data"), env: {} });
  await api.configure(CONFIG);
  const records = rows.toReversed().map((row) => {
    const [externalId, name, city, club] = row.split(",");
    return { type: "Person", externalId, properties: { name, city, club } };
  });
  for (let from = 0; from < records.length; from += 150)
    await api.send("crm", records.slice(from, from + 150));
  const served = async () => (await api.groups()).map((names) => names.toSorted().join(" ")).sort();
  expect(await served()).toEqual(untrained);
  await api.ok("POST", "/v1/model/train?wait=true");
  expect((await api.get("/v1/model")).entities.Person.model).toEqual(trained.models.Person);
  expect(await served()).toEqual(groupsOf(trained.members()));
});
