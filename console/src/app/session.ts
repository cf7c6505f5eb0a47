/** The steward's key. It stays in this browser, and never in the address bar. */
import { Cell } from "./cell.js";

const STORED = "onefold.key";

export interface Session {
  key: string | null;
  /** Why the last key stopped working. */
  refusal?: string;
}

export const session = new Cell<Session>({ key: localStorage.getItem(STORED) });

export function signIn(key: string): void {
  // A header can carry nothing else, and `fetch` would report that as a lost connection.
  if (!/^[ -~]+$/.test(key)) {
    signOut("That is not a key: it holds characters that no key has.");
    return;
  }
  localStorage.setItem(STORED, key);
  session.set({ key });
}

export function signOut(refusal?: string): void {
  localStorage.removeItem(STORED);
  session.set({ key: null, refusal });
}

function takeKeyFromLink(): void {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key === null) return;
  history.replaceState(null, "", location.pathname + location.search);
  signIn(key);
}

takeKeyFromLink();
addEventListener("hashchange", takeKeyFromLink);
addEventListener("storage", ({ key, newValue }) => {
  if (key === STORED) session.set({ key: newValue });
});
