// The Markdown tables that the benchmarks print.

export const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];
export const p99 = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length * 0.99)];

export const printRow = (...cells) => console.log(`| ${cells.join(' | ')} |`);

export function printHead(...columns) {
  console.log();
  printRow(...columns);
  console.log(`|${'---|'.repeat(columns.length)}`);
}
