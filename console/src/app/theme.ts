import { Cell } from "./cell.js";

const STORED = "onefold.theme";
const system = matchMedia("(prefers-color-scheme: dark)");

export const theme = new Cell<"light" | "dark">("light");

function apply(): void {
  const chosen = localStorage.getItem(STORED) ?? (system.matches ? "dark" : "light");
  document.documentElement.style.colorScheme = chosen;
  theme.set(chosen === "dark" ? "dark" : "light");
}

/** Choosing the system's own theme goes back to following the system. */
export function toggleTheme(): void {
  const dark = theme.get() === "light";
  if (dark === system.matches) localStorage.removeItem(STORED);
  else localStorage.setItem(STORED, dark ? "dark" : "light");
  apply();
}

apply();
system.addEventListener("change", apply);
