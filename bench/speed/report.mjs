/** @param {number} value */
const figure = (value) => Number(value.toPrecision(3)).toLocaleString("en");

export function printHeader() {
  console.log("| Work | Size | Onefold | Baseline | Ratio |\n| --- | --: | --: | --: | --: |");
}

/**
 * @param {string} work
 * @param {string | number} size
 * @param {string} unit
 * @param {number} value
 * @param {number} [baseline]
 */
export function report(work, size, unit, value, baseline) {
  const against =
    baseline === undefined ? " | " : `${figure(baseline)} ${unit} | ${(value / baseline).toFixed(2)}`;
  console.log(
    `| ${work} | ${Number(size) ? Number(size).toLocaleString("en") : size} | ${figure(value)} ${unit} | ${against} |`,
  );
}
