/** Lines rows up under a header. Every filled cell ends under a name of its own, or its row is a Problem. */

import type { Problem } from "../../core/errors.js";
import { isFilled, problemAt, type Row, spillsOver } from "./row.js";

export class Columns {
  readonly names: string[];
  private readonly headings: string[];
  /** Positions that have a name or, in the sample, data. */
  private readonly kept: number[];
  private readonly isKept: boolean[];
  private readonly widths: Set<number>;
  /** The header has a space after each separator, so that space is no part of any cell. */
  private readonly spaced: boolean;

  constructor(header: Row, sample: Row[]) {
    this.headings = header.cells.map((cell) => cell.trim());
    const width = this.headings.length;
    this.spaced = width > 1 && header.cells.every((cell, at) => cell.startsWith(" ") === at > 0);
    // Spare separators are accepted only as the file's habit. On a lone row they suggest shifted cells.
    const habit = usualWidth(sample, width) ?? width;
    const aligned = sample.filter((row) => row.cells.length === habit);
    this.isKept = this.headings.map(
      (heading, at) => heading !== "" || aligned.some((row) => isFilled(row.cells[at] ?? "")),
    );
    this.kept = [...this.headings.keys()].filter((at) => this.isKept[at]);
    const needed = this.kept[this.kept.length - 1] + 1;
    this.widths = new Set([needed, width, Math.max(needed, habit)]);

    const unnamed = this.kept.filter((at) => this.headings[at] === "").length;
    if (2 * unnamed > this.kept.length) {
      const fault = "most columns have no name. Name them or, if this is a title, remove it";
      throw problemAt(header, fault, "malformed_file");
    }
    this.names = distinctNames(this.kept.map((at) => this.headings[at] || `column_${at + 1}`));
  }

  repeatsHeader(row: Row): boolean {
    return (
      this.kept.every((at) => row.cells[at]?.trim() === this.headings[at]) &&
      !spillsOver(row, this.headings.length)
    );
  }

  /** One cell for each name. */
  cellsOf(row: Row): string[] | Problem {
    const cells = this.spaced ? row.cells.map((cell) => cell.replace(/^ /, "")) : row.cells;
    if (!this.widths.has(cells.length)) {
      const width = this.headings.length;
      const advice = cells.length > width ? ". A cell that holds the separator needs quotes around it" : "";
      const count = cells.length === 1 ? "1 cell" : `${cells.length} cells`;
      return problemAt(row, `the row has ${count}, but the header has ${width}${advice}`, "invalid_record");
    }
    if (cells.length === this.kept.length) return cells;
    const stray = cells.findIndex((cell, at) => !this.isKept[at] && isFilled(cell));
    if (stray === -1) return this.kept.map((at) => cells[at]);
    return problemAt(row, `column ${stray + 1} has a value, but no name in the header`, "invalid_record");
  }
}

/** The width that most rows have, with no value beyond the header, if there is one. */
function usualWidth(rows: Row[], headerWidth: number): number | undefined {
  const widths = rows.filter((row) => !spillsOver(row, headerWidth)).map((row) => row.cells.length);
  return widths.find((width) => 2 * widths.filter((other) => other === width).length > rows.length);
}

/** A second `email` becomes `email_2`, or the next number that no other column has taken. */
function distinctNames(names: string[]): string[] {
  const taken = new Set(names);
  const lastNumber = new Map<string, number>();
  return names.map((name) => {
    let number = (lastNumber.get(name) ?? 0) + 1;
    while (number > 1 && taken.has(`${name}_${number}`)) number++;
    lastNumber.set(name, number);
    return number === 1 ? name : `${name}_${number}`;
  });
}
