import { readFileSync } from "node:fs";
import { isNode, LineCounter, parseDocument } from "yaml";
import { Problem } from "../../core/errors.js";
import { packageFile } from "../package-file.js";
import { type Config, configSchema } from "./schema.js";

/** Reads YAML or JSON. The error names each fault with its path and line. */
export function parseConfig(text: string): Config {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const refuse = (faults: string[]): Problem => new Problem("invalid_config", faults.join("; "));
  const lineOf = (offset: number): string => `line ${lineCounter.linePos(offset).line}`;
  if (document.errors.length > 0) {
    throw refuse(document.errors.map((error) => `${lineOf(error.pos[0])}: ${error.message}`));
  }
  let content: unknown;
  try {
    content = document.toJS();
  } catch (error) {
    throw refuse([(error as Error).message]);
  }
  const parsed = configSchema.safeParse(content);
  if (parsed.success) return parsed.data;

  // A shorthand has fewer levels in the text than in the schema, so the deepest that exists is used.
  const offsetOf = (path: PropertyKey[]): number => {
    const node = document.getIn(path, true);
    if (isNode(node) && node.range) return node.range[0];
    return path.length > 0 ? offsetOf(path.slice(0, -1)) : 0;
  };
  throw refuse(
    parsed.error.issues.map((issue) => {
      const path = issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0]] : issue.path;
      const message = issue.code === "invalid_key" ? issue.issues[0].message : issue.message;
      return `${lineOf(offsetOf(path))}, ${path.join(".") || "the document"}: ${message}`;
    }),
  );
}

export function builtInConfigText(): string {
  return readFileSync(packageFile("config/built-in.yaml"), "utf8");
}
