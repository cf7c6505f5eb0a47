/** Sends a file as a load. `fetch` cannot report an upload's progress, so this is the one call made without it. */
import { ApiError, authorization, type Schemas } from "../app/api.js";

const MEDIA_TYPES: [RegExp, string][] = [
  [/\.json(\.gz)?$/i, "application/json"],
  [/\.(ndjson|jsonl)(\.gz)?$/i, "application/x-ndjson"],
  [/\.(csv|tsv|txt)(\.gz)?$/i, "text/csv"],
  [/\.xlsx(\.gz)?$/i, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"],
];

export function mediaTypeOf({ name }: File): string | undefined {
  return MEDIA_TYPES.find(([pattern]) => pattern.test(name))?.[1];
}

export function isTable(file: File): boolean {
  return !mediaTypeOf(file)?.includes("json");
}

export interface Sending {
  file: File;
  source: string;
  query: Record<string, string>;
  onProgress(share: number): void;
}

export function sendFile({ file, source, query, onProgress }: Sending): Promise<Schemas["LoadReport"]> {
  const params = new URLSearchParams(
    Object.entries({ ...query, file: file.name.slice(-200) }).filter(([, value]) => value),
  );
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", `/v1/sources/${encodeURIComponent(source)}/records?${params}`);
    request.responseType = "json";
    request.setRequestHeader("authorization", authorization());
    request.setRequestHeader("content-type", mediaTypeOf(file) ?? "");
    if (/\.gz$/i.test(file.name)) request.setRequestHeader("content-encoding", "gzip");
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onloadend = () => {
      const { status, response } = request;
      if (status === 200 || status === 202) resolve(response);
      else reject(response?.code ? new ApiError(response) : new TypeError("The upload was cut off."));
    };
    request.send(file);
  });
}
