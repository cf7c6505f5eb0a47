/** Bytes become text in the stated encoding or not at all: nothing is guessed, and nothing replaced. */

import { TextDecoder } from "node:util";
import { Problem } from "../../core/errors.js";
import type { Bytes } from "./bytes.js";

/** Keeps batches small when a caller hands over a whole body as one chunk. */
const MAX_PIECE_BYTES = 64 * 1024;

export async function* decodeText(bytes: Bytes, encoding = "utf-8"): AsyncGenerator<string> {
  const decoder = decoderFor(encoding);
  for await (const chunk of bytes) {
    for (let start = 0; start < chunk.length; start += MAX_PIECE_BYTES) {
      yield decode(decoder, chunk.subarray(start, start + MAX_PIECE_BYTES));
    }
  }
  yield decode(decoder);
}

/** Whether the text takes more than `maxBytes` as UTF-8. Most texts are too short to need counting. */
export function exceedsBytes(text: string, maxBytes: number): boolean {
  return text.length * 3 > maxBytes && Buffer.byteLength(text) > maxBytes;
}

export function wrongEncoding(fault: string): Problem {
  return new Problem(
    "malformed_file",
    `${fault}. State its encoding, such as windows-1252 or utf-16le, or save it as UTF-8.`,
  );
}

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new Problem(
      "unsupported_media_type",
      `"${encoding}" is not a known encoding. Use a name such as utf-8, windows-1252 or utf-16le.`,
    );
  }
}

function decode(decoder: TextDecoder, piece?: Uint8Array): string {
  try {
    // Every piece is streamed: outside that mode, Node 20 reads windows-1252 as Latin-1 and loses € and ’.
    return decoder.decode(piece, { stream: piece !== undefined });
  } catch {
    throw wrongEncoding(`The text is not valid ${decoder.encoding}`);
  }
}
