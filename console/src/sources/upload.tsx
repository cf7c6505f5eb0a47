/** Drop a file anywhere on the page to load it. */
import { Upload as UploadIcon } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import { Link } from "wouter";
import { ApiError, messageOf, type Schemas, useAction, useIsAdmin, useStatus } from "../app/api.js";
import { Confirm } from "../ui/controls.js";
import { count, percent } from "../ui/format.js";
import { Card } from "../ui/page.js";
import { Counts, Rejections, Sentences, sourcePath } from "./parts.js";
import { isTable, mediaTypeOf, type Sending, sendFile } from "./send-file.js";

type Destination = Pick<Sending, "source" | "query">;

function useDroppedFile(onFile: (file: File) => void): boolean {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover");
      const [file] = event.type === "drop" ? event.dataTransfer.files : [];
      if (file) onFile(file);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const)
      addEventListener(type, onDrag, { signal: listening.signal });
    return () => listening.abort();
  }, [onFile]);
  return isOver;
}

interface DetailsProps {
  file: File;
  source?: string;
  /** Where this file went last time, if that failed. */
  before?: Destination;
  onSend(destination: Destination): void;
  onClose(): void;
}

function Details({ file, source: known, before, onSend, onClose }: DetailsProps): ReactElement {
  const status = useStatus().data;
  const [form, setForm] = useState({
    source: before?.source ?? known ?? file.name.split(".")[0],
    type: before?.query.type ?? "",
    id: before?.query.id || "id",
  });
  const [isSnapshot, setSnapshot] = useState(false);
  const input = (name: keyof typeof form, text: string, options: object = {}): ReactElement => (
    <label className="field">
      {text}
      <input
        required
        list={`${name}-options`}
        value={form[name]}
        onChange={({ target }) => setForm({ ...form, [name]: target.value })}
      />
      <datalist id={`${name}-options`}>
        {Object.keys(options).map((option) => (
          <option key={option} value={option} />
        ))}
      </datalist>
    </label>
  );
  const needsType = isTable(file) || isSnapshot;
  const query = {
    type: needsType ? form.type : "",
    id: isTable(file) ? form.id : "",
    snapshot: isSnapshot ? "true" : "",
  };
  return (
    <Confirm
      title={`Load ${file.name}`}
      action="Load"
      onClose={onClose}
      onConfirm={() => onSend({ source: form.source, query })}
    >
      {input("source", "Source", status?.sources)}
      {needsType && input("type", "What each record is, such as Contact or Company", status?.types)}
      {isTable(file) && input("id", "The column that identifies a row")}
      <label className="row">
        <input type="checkbox" checked={isSnapshot} onChange={({ target }) => setSnapshot(target.checked)} />
        The file is the whole list: remove records that it lacks
      </label>
    </Confirm>
  );
}

function Outcome({ report, source }: { report: Schemas["LoadReport"]; source: string }): ReactElement {
  const backlog = useStatus().data?.backlog;
  return (
    <div className="stack">
      <p className="row" role="status">
        <Counts counts={{ ...report, rejected: report.rejectedCount }} />
        <span className="muted">
          {backlog
            ? `Resolving: ${count(backlog, "change")} to go.`
            : report.held > 0
              ? "A check has held it."
              : "All is resolved."}
        </span>
        {report.unmapped.length > 0 ? (
          <Link href={`${sourcePath(source)}/mapping`}>Map its fields</Link>
        ) : (
          <Link href={sourcePath(source)}>See its loads</Link>
        )}
      </p>
      <Sentences
        texts={[
          ...report.failures.map(({ message }) => message),
          ...report.warnings,
          ...report.unmapped.map(
            (type) => `No entity type takes records of type ${type}, so they are kept but not matched.`,
          ),
        ]}
        tone="warn"
      />
      <Rejections rejected={report.rejected} />
    </div>
  );
}

export function Upload({ source }: { source?: string }): ReactElement {
  const isAdmin = useIsAdmin();
  const [file, setFile] = useState<File>();
  const [share, setShare] = useState(0);
  const load = useAction(sendFile);
  const isOver = useDroppedFile(setFile);
  const { data, error, variables, isPending } = load;
  const refusal = !isAdmin
    ? "Loading a file takes an admin key."
    : file && !mediaTypeOf(file) && `${file.name} is not CSV, Excel, JSON or NDJSON.`;
  return (
    <>
      {isAdmin && (
        <label className={`drop ${isOver ? "over" : ""}`}>
          <UploadIcon />
          <span>
            <strong>Drop a file on the page</strong> or click to choose one.{" "}
            <span className="muted">CSV, Excel, JSON or NDJSON.</span>
          </span>
          <input
            type="file"
            className="unseen"
            onChange={({ target }) => {
              setFile(target.files?.[0]);
              target.value = "";
            }}
          />
        </label>
      )}
      {file && refusal && (
        <p className="banner bad" role="alert">
          {refusal}
        </p>
      )}
      {file && !refusal && !isPending && (
        <Details
          file={file}
          before={variables?.file === file ? variables : undefined}
          source={source}
          onClose={() => setFile(undefined)}
          onSend={(destination) => {
            setShare(0);
            setFile(undefined);
            load.mutate({ ...destination, file, onProgress: setShare });
          }}
        />
      )}
      {variables && (
        <Card title={`${variables.file.name}, into ${variables.source}`}>
          {isPending && (
            <label className="field">
              {share < 1 ? `Sending: ${percent(share)}` : "Sent. Storing the last records…"}
              <progress value={share} />
            </label>
          )}
          {error && (
            <div className="banner bad" role="alert">
              <p>
                {error instanceof ApiError
                  ? messageOf(error)
                  : "The connection was lost. It is safe to load the file again."}
              </p>
              <button type="button" onClick={() => setFile(variables.file)}>
                Try again
              </button>
            </div>
          )}
          {data && <Outcome report={data} source={variables.source} />}
        </Card>
      )}
    </>
  );
}
