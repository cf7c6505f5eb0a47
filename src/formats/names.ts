/** Finds a column however its name is spelled, but never picks between two that fit equally. */

export function foldName(name: string): string {
  return name
    .normalize("NFC")
    .toLowerCase()
    .replace(/[\s_-]+/g, "");
}

/** The index of the column, or -1 if there is none or several. */
export function findColumn(columns: readonly string[], wanted: string): number {
  const exact = columns.indexOf(wanted);
  if (exact !== -1) return exact;
  const folded = columns.map(foldName);
  const name = foldName(wanted);
  return folded.indexOf(name) === folded.lastIndexOf(name) ? folded.indexOf(name) : -1;
}
