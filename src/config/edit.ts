/** Changes a configuration as it was written, so that its comments and its layout stay. */
import { type Document, isMap, isScalar, isSeq, parseDocument, visit } from "yaml";
import { type JsonObject, own } from "../../core/json.js";

export type Change = [path: string[], value: unknown];

export function editConfig(text: string, changes: Change[]): Document {
  const document = parseDocument(text);
  for (const [path, value] of changes) {
    // An alias cannot be written into, so it becomes a copy of what it stands for.
    for (let depth = 1; depth < path.length; depth++) {
      const above = path.slice(0, depth);
      if (isMap(document.getIn(above))) continue;
      const resolved = above.reduce<JsonObject | undefined>(
        (at, key) => own(at, key) as JsonObject,
        document.toJS(),
      );
      document.setIn(above, document.createNode(resolved ?? {}));
    }
    const node = document.createNode(value);
    visit(node, (_, inner) => {
      if (isSeq(inner)) inner.flow = inner.items.every(isScalar);
    });
    document.setIn(path, node);
  }
  return document;
}
