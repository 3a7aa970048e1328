import type { Row } from '@marketglass/toolkit/table';
import { expect } from 'vitest';
import type { Read } from '../read.ts';

/** Venues round their figures, while a wrong unit is out by far more than this share. */
const TOLERANCE = 1e-4;

function isClose(actual: Row[string], expected: Row[string]): boolean {
  if (typeof actual !== 'number' || typeof expected !== 'number') return (actual ?? null) === (expected ?? null);
  return Math.abs(actual - expected) <= Math.abs(expected) * TOLERANCE;
}

function checkValues({ value, quantity, mark_price: markPrice, volume, quote_volume, low, high }: Row): void {
  if (typeof value === 'number' && typeof quantity === 'number' && typeof markPrice === 'number') {
    expect(isClose(value, quantity * markPrice), `value ${value} is not ${quantity} times ${markPrice}`).toBe(true);
  }
  if (volume && quote_volume && low && high) {
    const meanPrice = Number(quote_volume) / Number(volume);
    const problem = 'quote_volume over volume must lie between low and high';
    expect(meanPrice, problem).toBeGreaterThanOrEqual(Number(low) * (1 - TOLERANCE));
    expect(meanPrice, problem).toBeLessThanOrEqual(Number(high) * (1 + TOLERANCE));
  }
}

export async function checkFigures(read: Read): Promise<void> {
  const { rows, expected } = await read.normal();
  for (const stated of expected) {
    expect(stated, 'the spec must state the figure').toHaveProperty(read.spec.figure);
    const candidates = read.rowsLike(stated, rows);
    const fits = (row: Row) => Object.keys(stated).every((column) => isClose(row[column], stated[column]));
    const problem = `no row has the figures ${JSON.stringify(stated)}. The nearest is ${JSON.stringify(candidates[0])}`;
    expect(candidates.some(fits), problem).toBe(true);
  }
  rows.forEach(checkValues);
}

/** The kinds of market in which the base itself changes hands, or nothing does. */
const UNSETTLED = ['spot', 'equity', 'index'];

export async function checkMarketTerms(read: Read): Promise<void> {
  const asset = expect.stringMatching(/\S/);
  for (const market of (await read.normal()).rows) {
    const terms = UNSETTLED.includes(String(market.market))
      ? { settle: null, contract_size: 1 }
      : { settle: asset, contract_size: expect.toSatisfy((size) => size > 0) };
    const problem = `${market.symbol} lacks its terms`;
    expect({ settle: null, ...market }, problem).toMatchObject({ base: asset, quote: asset, ...terms });
  }
}
