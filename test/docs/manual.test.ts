/** Runs the manual's commands as a reader would, and holds its tables and examples to the code. */
import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import { ERRORS } from "../../core/errors.js";
import { parseConfig } from "../../src/config/parse.js";
import { ADMIN_KEY } from "../support/api.js";
import { ROOT, serve } from "../support/onefold.js";
import { scratchDir, sqliteBackend } from "../support/services.js";

const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

const read = (page) => readFileSync(join(ROOT, page), "utf8");
const blocksOf = (page) =>
  [...read(page).matchAll(/^```(\w+)\n(.*?)^```/gms)].map(([, language, text]) => ({ language, text }));

const PRELUDE = `
curl() { command curl --fail-with-body "$@" && echo; }
npx() { node "${ROOT}dist/src/cli/main.js" "\${@:2}"; }
${/^api\(\).*/m.exec(read("README.md"))[0]}
`;

describe("the manual", () => {
  it.each([
    ["README.md", []],
    ["docs/reading.md", ["--demo"]],
    ["docs/operations.md", ["--demo"]],
  ])("runs as %s shows it", async (page, args) => {
    const cwd = scratchDir();
    const { env } = await sqliteBackend.fresh();
    const { api } = await serve({ env, dataDir: join(cwd, "data") }, args);
    const options = {
      cwd,
      env: { ...process.env, ...env, ONEFOLD_ADMIN_KEY: ADMIN_KEY, ONEFOLD_URL: api.url },
    };
    const blocks = blocksOf(page).filter(({ text }) => !text.startsWith("npm "));
    let output;
    for (const { language, text } of blocks) {
      const script = (PRELUDE + text).replaceAll("http://127.0.0.1:7400", api.url);
      if (language === "sh") output = (await promisify(execFile)("bash", ["-ec", script], options)).stdout;
      // A JSON block shows part of what the last command before it prints.
      if (language === "json")
        expect(JSON.parse(output.trim().split("\n").at(-1))).toMatchObject(JSON.parse(text));
    }
    expect(output).toBeDefined();
  });

  it("shows only whole configurations that are valid", () => {
    const configs = PAGES.flatMap(blocksOf).filter(
      ({ language, text }) => language === "yaml" && /^entities:/m.test(text),
    );
    expect(configs.length).toBeGreaterThan(0);
    for (const { text } of configs) parseConfig(text);
  });

  it("lists every error code with its status", () => {
    const listed = [...read("docs/errors.md").matchAll(/^\| `(\w+)` \| (\d+) /gm)].map(([, code, status]) => [
      code,
      Number(status),
    ]);
    expect(Object.fromEntries(listed)).toEqual(
      Object.fromEntries(Object.entries(ERRORS).map(([code, { status }]) => [code, status])),
    );
  });

  it("has no broken link, and no page that the README leaves out", () => {
    const anchorsOf = (page) =>
      [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
    const broken = PAGES.flatMap((page) =>
      [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor))
          ? []
          : [`${page} ${link}`];
      }),
    );
    expect(broken).toEqual([]);
    expect(PAGES.slice(1).filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
  });
});
