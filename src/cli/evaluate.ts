import { Command, InvalidArgumentError } from "commander";
import { type Evaluation, evaluate, type Mistake, type Scores } from "../batch/evaluate.js";
import { readMembers } from "../batch/members-file.js";

interface EvaluateOptions {
  truth: string;
  worst: number;
  json?: boolean;
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(text);
}

function scoreLine(name: string, { precision, recall, f1 }: Scores): string {
  return name.padEnd(10) + [precision, recall, f1].map((score) => score.toFixed(4).padStart(10)).join("");
}

function mistakeLines(title: string, mistakes: Mistake[], partName: string): string[] {
  const lines = mistakes.flatMap(({ entity, wrongPairs, parts }) => [
    `  ${entity}: ${wrongPairs} ${wrongPairs === 1 ? "pair" : "pairs"}`,
    ...parts.map(({ entity: part, size, examples }) => {
      const records = examples.map(({ source, externalId }) => `${source}/${externalId}`);
      return `    ${size} of ${partName} ${part}: ${records.join(", ")}${size > examples.length ? ", ..." : ""}`;
    }),
  ]);
  return lines.length === 0 ? [] : ["", title, ...lines];
}

function report(result: Evaluation): string {
  const { records, trueEntities, foundEntities, unlabelled } = result;
  return [
    `${records} records, ${trueEntities} true entities, ${foundEntities} found.`,
    ...(unlabelled > 0 ? [`${unlabelled} more records have no label, and are left out.`] : []),
    "",
    ["", "precision", "recall", "F1"].map((heading) => heading.padStart(10)).join(""),
    scoreLine("pairwise", result.pairwise),
    scoreLine("B-cubed", result.bCubed),
    ...mistakeLines("Worst false merges", result.falseMerges, "true entity"),
    ...mistakeLines("Worst misses", result.misses, "found entity"),
  ].join("\n");
}

export const evaluateCommand = new Command("evaluate")
  .description("measure accuracy against a truth file")
  .argument("<members>", "what was found: a table of source, id and entity")
  .requiredOption("--truth <file>", "the true entities, in the same columns")
  .option("--worst <count>", "how many false merges and misses to list", wholeNumber, 5)
  .option("--json", "print JSON")
  .action(async (members: string, { truth, worst, json }: EvaluateOptions) => {
    const result = evaluate(await readMembers(truth), await readMembers(members), worst);
    console.log(json ? JSON.stringify(result) : report(result));
  });
