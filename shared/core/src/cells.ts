/** Cells that are written the same way, such as one column. An array will do, but a long file can be read lazily. */
export interface Cells {
  some(test: (cell: string) => boolean): boolean;
}

/** The first answer that `ask` gives for any cell. */
export function firstAnswer<T>(cells: Cells, ask: (cell: string) => T | undefined): T | undefined {
  let answer: T | undefined;
  cells.some((cell) => {
    answer = ask(cell);
    return answer !== undefined;
  });
  return answer;
}

const BLANK = /^\s*(?:(?:-+|nan|nat|null|none|#?n\/?a)\s*)?$/i;

/** A quick test that spares most cells of a long file from a regular expression. */
export const startsWithDigit = (cell: string) => cell.charCodeAt(0) >= 48 && cell.charCodeAt(0) <= 57;

/** Whether a cell says that there is no value, in the words of pandas, Yahoo or a spreadsheet. */
export function isBlank(cell: unknown): boolean {
  if (typeof cell === 'string') return !startsWithDigit(cell) && BLANK.test(cell);
  return cell === null || cell === undefined || Number.isNaN(cell);
}
