import { isRecord } from '@marketglass/core/collections';
import { seededRandom } from '@marketglass/core/random';
import { parseJson } from '@marketglass/gate/reply';
import { KEEP } from '@marketglass/store/cache';
import { passTime } from '../clock.ts';
import { readAnswer } from '../judge/answer.ts';
import { openSession, type Saboteur } from '../session.ts';
import type { Subject } from '../subjects.ts';
import { inMemory } from '../wire.ts';
import { callAndJudge, type Trial, withAftermath } from './trial.ts';

/** A venue's full page, which must stay full or it would read as the last. */
const FULL_PAGE_ROWS = 100;

function without(ids: unknown[]): Saboteur {
  const isShown = (row: unknown) => isRecord(row) && Object.values(row).some((value) => ids.includes(String(value)));
  const dropShown = (_: string, value: unknown) =>
    Array.isArray(value) && value.length !== FULL_PAGE_ROWS ? value.filter((row) => !isShown(row)) : value;
  return ({ status, body }) => ({
    reply: { status, body: JSON.stringify(parseJson(body), dropShown) },
    wire: inMemory,
  });
}

/** The orders on a first page are filled before the second is asked for. The second must still start after them. */
export async function churnTrial({ name: tool, example, stage, truth }: Subject, seed: string): Promise<Trial> {
  const orders = truth.allRows.get('orders') ?? [];
  const limit = 1 + Math.floor(seededRandom(seed)() * Math.min(orders.length - 1, 50));
  const session = await openSession(stage);
  const { cursor } = readAnswer(await session.call(tool, { ...example, limit }));
  const rest = orders.slice(limit);
  const secondPage = {
    ...truth,
    tables: new Map([['orders', rest.slice(0, limit)]]),
    allRows: new Map([['orders', rest]]),
    // How many of the shown orders the venue still lists depends on which of its pages were full.
    ignored: 'total',
  };
  passTime(KEEP.live + 1);
  const saboteur = without(orders.slice(0, limit).map(({ id }) => id));
  const verdict = await callAndJudge(session, {
    tool,
    args: { ...example, limit, cursor },
    truth: secondPage,
    saboteur,
  });
  passTime(KEEP.live + 1);
  const afterwards = await callAndJudge(session, { tool, args: example, truth }).finally(session.close);
  return { fault: 'orders change between pages', detail: `after ${limit} rows`, ...withAftermath(verdict, afterwards) };
}
