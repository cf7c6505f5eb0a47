import { type ReactElement, useState } from "react";
import { post } from "../app/outbox.js";
import { Confirm } from "../ui/controls.js";
import { clip, textOf, titleOf, words } from "../ui/format.js";
import { asSeen, type Entity, refsOf } from "./members.js";

interface OverrideProps {
  entity: Entity;
  field: string;
  current: unknown;
  rivals: string[];
  onClose(): void;
}

/** What is typed takes the shape of the value that it replaces, so that a number stays a number. */
function valueLike(current: unknown, text: string): unknown {
  if (text.trim() === "") return null;
  if (Array.isArray(current)) return text.split("\n").flatMap((line) => valueLike(current[0], line) ?? []);
  try {
    const parsed: unknown = JSON.parse(text);
    return typeof current !== "string" && typeof parsed === typeof current ? parsed : text;
  } catch {
    return text;
  }
}

export function Override({ entity, field, current, rivals, onClose }: OverrideProps): ReactElement {
  const isList = Array.isArray(current);
  const [text, setText] = useState(isList ? current.map(textOf).join("\n") : textOf(current));
  // As it was when the dialog opened: a refresh behind it must not pass for having been seen.
  const [seen] = useState(entity);
  const Input = isList ? "textarea" : "input";
  return (
    <Confirm
      title={`Override ${words(field)}`}
      action="Override"
      withNote
      onClose={onClose}
      onConfirm={(note) =>
        post(`Override the ${words(field)} of ${titleOf(seen)}`, {
          decide: {
            decisions: [
              {
                verdict: "override",
                facets: refsOf(seen),
                field,
                value: valueLike(current, text),
                note,
                ...asSeen(seen),
              },
            ],
          },
        })
      }
    >
      <label className="field" htmlFor="override-value">
        {isList ? "New values, one on each line" : "New value"}
        <Input
          id="override-value"
          value={text}
          onFocus={({ target }) => target.select()}
          onChange={({ target }) => setText(target.value)}
        />
      </label>
      {rivals.length > 0 && (
        <div className="row">
          <span className="muted small">Also sent</span>
          {rivals.map((rival) => (
            <button key={rival} type="button" onClick={() => setText(rival)}>
              {clip(rival, 40)}
            </button>
          ))}
        </div>
      )}
      <p className="muted small">
        It holds whatever the sources send later, and is flagged if their value changes. Leave it empty to
        take the field out.
      </p>
    </Confirm>
  );
}
