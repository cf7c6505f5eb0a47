/** From a suggested mapping, through a dry run, to the configuration in force. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import { type ReactElement, useRef, useState } from "react";
import { ApiError, api, dataOf, useAction, useIsAdmin, useMayDecide } from "../app/api.js";
import { Ask, Filter, namesOf } from "../ui/controls.js";
import { Card } from "../ui/page.js";
import { Empty, Loaded, Loading } from "../ui/states.js";
import { DryRun } from "./dry-run.js";
import { Refused, Sentences } from "./parts.js";

const readConfig = (): Promise<{ version: number; text: string; config: Record<string, unknown> }> =>
  dataOf(api.GET("/v1/config"));

/** The whole configuration is replaced, so one that was set meanwhile would be lost. */
async function apply({ text, version }: Draft): Promise<void> {
  if ((await readConfig()).version !== version) {
    const detail =
      "Someone else has changed the configuration. Keep a copy of your text, and start again from theirs.";
    throw new ApiError({ type: "about:blank", title: detail, status: 409, code: "version_conflict", detail });
  }
  await dataOf(
    api.PUT("/v1/config", {
      body: text,
      bodySerializer: String,
      headers: { "content-type": "application/yaml" },
    }),
  );
}

interface Draft {
  text: string;
  /** Of the configuration that it started from. */
  version: number;
}

export function Mapping({ source }: { source: string }): ReactElement {
  const [isAdmin, mayDecide] = [useIsAdmin(), useMayDecide()];
  const path = { source };
  const inForce = useQuery({ queryKey: ["config"], queryFn: readConfig });
  const [draft, setDraft] = useState<Draft>();
  const [entity, setEntity] = useState("");
  const editor = useRef<HTMLTextAreaElement>(null);
  const tryOut = useMutation({
    mutationFn: (config: string) =>
      dataOf(api.POST("/v1/sources/{source}/dry-run", { params: { path }, body: { config, limit: 5 } })),
  });
  const suggest = useMutation({
    mutationFn: async () => {
      const { version } = await readConfig();
      const query = { entity: entity || undefined };
      return {
        version,
        ...(await dataOf(api.GET("/v1/sources/{source}/suggestion", { params: { path, query } }))),
      };
    },
    onSuccess: ({ config, version }) => {
      setDraft({ text: config, version });
      if (mayDecide) tryOut.mutate(config);
      const lines = config.split("\n");
      const entry = lines.findLastIndex((line) => line.trim() === `${source}:`);
      requestAnimationFrame(() =>
        editor.current?.scrollTo({ top: (editor.current.scrollHeight * (entry - 1)) / lines.length }),
      );
    },
  });
  const save = useAction(apply);
  return (
    <Loaded query={inForce}>
      {(stored) => {
        const current = draft && draft.text !== stored.text ? draft : stored;
        const isChanged = current !== stored;
        return (
          <div className="cards wide top">
            <Card
              title="Configuration"
              note={isChanged ? "A draft, not yet applied." : `Version ${stored.version}, in force.`}
              actions={
                <>
                  <Filter
                    name="Entity type to map to"
                    value={entity}
                    onChange={setEntity}
                    options={[["", "Best fit"], ...namesOf(stored.config.entities as object)]}
                  />
                  <button type="button" disabled={suggest.isPending} onClick={() => suggest.mutate()}>
                    Suggest a mapping
                  </button>
                </>
              }
            >
              <div className="stack">
                <textarea
                  ref={editor}
                  className="editor"
                  aria-label="Configuration, as YAML"
                  spellCheck={false}
                  readOnly={!mayDecide}
                  value={current.text}
                  onChange={({ target }) => setDraft({ text: target.value, version: current.version })}
                />
                <Refused error={suggest.error ?? save.error} />
                <div className="row end">
                  <button type="button" disabled={!isChanged} onClick={() => setDraft(undefined)}>
                    Start again
                  </button>
                  <button
                    type="button"
                    disabled={!mayDecide || tryOut.isPending}
                    onClick={() => tryOut.mutate(current.text)}
                  >
                    Dry run
                  </button>
                  {isAdmin && (
                    <Ask
                      className="primary"
                      button="Apply"
                      disabled={!isChanged || save.isPending}
                      title="Apply this configuration?"
                      action="Apply"
                      onConfirm={() => save.mutate(current)}
                    >
                      <p className="muted">
                        Every record is read again from its raw form and resolved again; nothing needs to be
                        re-sent. Stewards’ decisions stay.
                      </p>
                    </Ask>
                  )}
                </div>
                {isChanged && <Sentences texts={suggest.data?.notes ?? []} tone="plain" />}
              </div>
            </Card>
            <div className="stack">
              <Refused error={tryOut.error} />
              {tryOut.isPending && <Loading />}
              {tryOut.data && <DryRun result={tryOut.data} />}
              {tryOut.isIdle && (
                <Empty Icon={FlaskConical} title="Try before you apply">
                  <p>A dry run shows what a few records would become, and whom they would match.</p>
                </Empty>
              )}
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}
