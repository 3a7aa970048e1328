import { groupBy } from '@marketglass/core/collections';
import type { Cell } from '@marketglass/toolkit/table';
import type { Row } from '../judge/answer.ts';

/** Results keep about ten digits, and venues eight decimals. */
const EXACT = 1e-6;
const MAX_PROBLEMS = 3;

type Value = Cell | undefined;

function agrees(given: Value, held: Value, tolerance: number): boolean {
  if (typeof given !== 'number' || typeof held !== 'number') return given === held;
  return Math.abs(given - held) <= Math.abs(held) * tolerance + 1e-8;
}

/** Compares a healthy answer with the books, and keeps count. A tolerance is a share of the true value. */
export class Check {
  readonly problems: string[] = [];
  figures = 0;

  value(name: string, given: Value, held: Value, tolerance = EXACT): void {
    this.figures++;
    if (!agrees(given, held, tolerance)) this.#fail(`${name} is ${given ?? null}, and the venue holds ${held ?? null}`);
  }

  /** Checks the columns that `held` has. */
  row(name: string, given: Row | undefined, held: Row, tolerance = EXACT): void {
    for (const column in held) this.value(`${name} ${column}`, given?.[column], held[column], tolerance);
  }

  /** Each row must be another of those held, in any order. Unless `isPart`, none may be left over. */
  rows(name: string, given: Row[] | undefined, held: Row[], isPart = false): void {
    const left = groupBy(held, ({ time }) => time);
    for (const row of given ?? []) {
      const fits = (one: Row) => Object.keys(one).every((column) => agrees(row[column], one[column], EXACT));
      const candidates = left.get(row.time) ?? left.get(undefined) ?? [];
      const index = candidates.findIndex(fits);
      if (index < 0) this.#fail(`${name} has ${JSON.stringify(row)}, which the venue does not hold`);
      else this.figures += Object.keys(candidates.splice(index, 1)[0] ?? {}).length;
    }
    const [missing] = isPart ? [] : [...left.values()].flat();
    if (missing) this.#fail(`${name} lacks ${JSON.stringify(missing)}`);
    if (held.length === 0) this.figures++;
  }

  #fail(problem: string): void {
    if (this.problems.length < MAX_PROBLEMS) this.problems.push(problem);
  }
}

export const total = (rows: Row[], amountOf: (row: Row) => unknown) =>
  rows.reduce((sum, row) => sum + Number(amountOf(row) ?? 0), 0);
