import { describe, expect, it } from "vitest";
import { parseConfig } from "../../src/config/parse.js";
import { record } from "../support/api.js";
import { backends } from "../support/services.js";
import { start } from "../support/start.js";
import { download, lines } from "./support.js";

const code = { kind: "code", identifier: true };
const entities = {
  Shop: { fields: { code, name: {}, status: {}, margin: "number" } },
  Item: { fields: { sku: code, price: "money" } },
  Maker: { fields: { code } },
};
const makers = { entity: "Maker", rel: "madeBy", direction: "out", fields: { code: "code" } };
const items = {
  entity: "Item",
  rel: "soldIn",
  orderBy: "price.amount",
  fields: { sku: "sku", price: "price.amount" },
  children: { makers },
};
const partner = {
  entity: "Shop",
  where: { status: ["open", "soon"] },
  require: ["name"],
  fields: { ref: "$id", title: "name" },
  children: { items },
  pauseOn: ["stock"],
};
const edge = (rel, type, code) => ({ rel, to: { type, hint: { code } } });
const item = (sku, price, ...edges) =>
  record("Item", sku, { sku, price }, { edges: [edge("soldIn", "Shop", "SHOP-71"), ...edges] });

describe.each(backends)("a feed, on $name", (backend) => {
  it("hands on only what it names, nested and in order, and pauses while a check has failed", async () => {
    const checks = [{ check: "nullRate", field: "price", type: "Item", max: 0.5 }];
    const api = await start(backend, { entities, feeds: { partner }, sources: { stock: { checks } } });
    await api.send("places", [
      record("Shop", "1", { code: "SHOP-71", name: "Corner", status: "open", margin: 0.4 }),
      record("Shop", "2", { code: "SHOP-72", name: "Closed", status: "shut" }),
      record("Shop", "3", { code: "SHOP-73", status: "open" }),
      record("Maker", "m", { code: "MAKE-58" }),
    ]);
    await api.send("stock", [
      item("KX-100", "€100", edge("madeBy", "Maker", "MAKE-58")),
      item("KY-209", "€9"),
    ]);
    const read = async () => lines((await download(api, "/v1/feeds/partner")).text);
    const expected = [
      {
        ref: (await api.entity("places/1")).id,
        title: "Corner",
        items: [
          { sku: "KY-209", price: 9, makers: [] },
          { sku: "KX-100", price: 100, makers: [{ code: "MAKE-58" }] },
        ],
      },
    ];
    expect(await read()).toEqual(expected);

    const { loadId } = await api.send("stock", [item("KX-100", null), item("KY-209", null)]);
    const paused = await api.call("GET", "/v1/feeds/partner");
    expect(paused.body).toMatchObject({ status: 409, code: "check_failed", pausedBy: [{ source: "stock" }] });
    expect((await api.get("/v1/feeds")).items).toEqual([
      { name: "partner", entity: "Shop", pausedBy: paused.body.pausedBy },
    ]);
    expect(await api.get("/metrics")).toContain('onefold_feed_paused{feed="partner"} 1');

    await api.ok("POST", `/v1/sources/stock/loads/${loadId}/discard`);
    expect(await read()).toEqual(expected);
  });
});

it.each([
  [{ entity: "Shp" }, /feeds.partner.entity: "Shp" is not among the entities/],
  [{ fields: { title: "nam" } }, /fields.title: Shop has no field "nam"/],
  [{ where: { state: "open" } }, /where.state: Shop has no field/],
  [{ children: { items: { ...items, orderBy: "cost" } } }, /children.items.orderBy: Item has no field/],
  [{ pauseOn: ["stok"] }, /pauseOn: "stok" is not among the sources/],
  [{ children: { title: items } }, /a field has this name already/],
])("refuses a feed with %j", (change, cause) => {
  expect(() =>
    parseConfig(JSON.stringify({ entities, feeds: { partner: { ...partner, ...change } } })),
  ).toThrow(cause);
});
