import { EyeOff } from "lucide-react";
import type { ReactElement } from "react";
import { post } from "../app/outbox.js";
import { Value } from "../ui/bits.js";
import { Ask } from "../ui/controls.js";
import { clip, textOf, words } from "../ui/format.js";

export function IgnoreValue({
  type,
  field,
  value,
  brief,
}: {
  brief?: boolean;
  type: string;
  field: string;
  value: unknown;
}): ReactElement {
  return (
    <Ask
      className="quiet"
      name={`Mark as no evidence: ${words(field)}`}
      button={
        <>
          <EyeOff /> {!brief && "Mark as no evidence"}
        </>
      }
      title={`Treat this ${words(field)} as no evidence?`}
      action="Mark as no evidence"
      withNote
      onConfirm={(note) =>
        post(`${clip(textOf(value), 60)} is no evidence`, {
          decide: { decisions: [{ verdict: "ignore", type, field, value, note }] },
        })
      }
    >
      <p className="quote">
        <Value value={value} />
      </p>
      <p className="muted">
        For a value that different holders share, such as a bookkeeper’s email. It stays in every record, but
        no longer joins any {type} to another. Entities that only it holds together will come apart.
      </p>
    </Ask>
  );
}
