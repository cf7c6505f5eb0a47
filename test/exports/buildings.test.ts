import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { onefold, ROOT, serve } from "../support/onefold.js";
import { scratchDir, sqliteBackend } from "../support/services.js";
import { download, lines, queryParquet } from "./support.js";

const example = (name) => readFileSync(`${ROOT}examples/buildings/${name}`, "utf8");

it("ends the buildings example in a partner feed, which a bad rent pauses", async () => {
  const { api } = await serve(await sqliteBackend.fresh(), [
    "--config",
    `${ROOT}examples/buildings/onefold.yaml`,
  ]);
  const load = (type, body, mediaType) =>
    api.ok("POST", `/v1/sources/pms/records?wait=true&type=${type}`, body, { "content-type": mediaType });
  await load("Building", example("buildings.json"), "application/json");
  await load("Unit", example("units.csv"), "text/csv");
  await load("Photo", example("photos.ndjson"), "application/x-ndjson");

  const file = join(scratchDir(), "partner.ndjson");
  const exportFeed = () => onefold(["export", "--feed", "partner", "--out", file, "--url", api.url]);
  await exportFeed();
  const delivered = readFileSync(file, "utf8");
  expect(lines(delivered).sort((a, b) => a.reference.localeCompare(b.reference))).toMatchObject([
    {
      name: "Maple Court",
      units: [{ rent: 1450, currency: "USD", photos: [{ caption: "Bedroom" }, { caption: "Kitchen" }] }],
    },
    { name: "The Foundry", units: [{ reference: "B-200|301", bedrooms: 0, photos: [] }] },
  ]);
  const { bytes } = await download(api, "/v1/feeds/partner?format=parquet");
  expect(
    await queryParquet(bytes, "SELECT city, units ->> '$[0].rent' AS rent FROM exported ORDER BY city"),
  ).toEqual([
    { city: "Chicago", rent: "1725" },
    { city: "Evanston", rent: "1450" },
  ]);

  await load("Unit", example("units.csv").replace("$1,450.00", "$14.50"), "text/csv");
  expect(await exportFeed()).toMatchObject({ code: 1, stderr: expect.stringMatching(/paused by pms.*rent/) });
  expect(readFileSync(file, "utf8")).toBe(delivered);
  await load("Unit", example("units.csv"), "text/csv");
  expect((await download(api, "/v1/feeds/partner")).text).toBe(delivered);
});
