import { isRecord } from '@marketglass/core/collections';
import { messageOf } from '@marketglass/core/errors';
import { seededRandom } from '@marketglass/core/random';
import { parseJson } from '@marketglass/gate/reply';
import type { RawArguments } from '@marketglass/toolkit/tool';
import { FAULT_DRAW, FAULTS } from './faults.ts';
import { factsOf, judge, type Verdict } from './judge.ts';
import type { Loopback } from './loopback-venue.ts';
import { pick } from './mutations.ts';
import { HEALTHY_TIMING, openSession, type Saboteur } from './session.ts';
import { argumentsFor, type Subject } from './subjects.ts';

export interface Trial extends Verdict {
  fault: string;
  /** Where it struck. */
  detail: string;
}

const SHORT_TIMING = { ...HEALTHY_TIMING, requestMs: 1500, longestWaitMs: 1000 };
const WITHHOLDING = ['wrong type', 'missing field'];

const hung = (error: unknown): Verdict => ({ outcome: 'wrong', problem: `no answer: ${messageOf(error)}` });

/** One call with a fault in one of its requests, then a healthy call that the first must not have spoilt. */
export async function faultTrial(subject: Subject, loopback: Loopback, seed: string): Promise<Trial> {
  const random = seededRandom(seed);
  const fault = pick(FAULT_DRAW, random) ?? '';
  const target = pick(subject.requests, random);
  const strikesRetriesToo = random() < 0.5;
  let detail: string | undefined;
  const sabotage: Saboteur = (request, exchange) => {
    if (request !== target || (detail !== undefined && !strikesRetriesToo)) return false;
    const place = FAULTS[fault]?.({ ...exchange, random: seededRandom(`${seed} place`) });
    if (place !== undefined) detail = `${new URL(request.split(' ')[0] ?? '').pathname} ${place}`;
    return place !== undefined;
  };

  const session = await openSession(subject, loopback, fault === 'stall' ? SHORT_TIMING : HEALTHY_TIMING);
  const args = await argumentsFor(subject, session);
  const verdictOf = (saboteur?: Saboteur) =>
    session
      .call(subject.name, args, saboteur)
      .then((result) => judge(result, subject.truth, session.keys, WITHHOLDING.includes(fault)), hung);
  const verdict = await verdictOf(sabotage);
  const afterwards = await verdictOf();
  await session.close();
  const struck = { fault: detail === undefined ? 'none' : fault, detail: detail ?? '' };
  if (verdict.outcome === 'wrong') return { ...struck, ...verdict };
  if (afterwards.outcome === 'wrong') return { ...struck, ...afterwards, problem: `afterwards, ${afterwards.problem}` };
  if (struck.fault === 'new fields' && verdict.outcome !== 'right') {
    return { ...struck, outcome: 'wrong', problem: `a new field gave "${verdict.outcome}"` };
  }
  return { ...struck, ...verdict };
}

/** A venue's full page, which must stay full or it would read as the last. */
const FULL_PAGE_ROWS = 100;

function without(ids: unknown[]): Saboteur {
  const isShown = (row: unknown) => isRecord(row) && Object.values(row).some((value) => ids.includes(String(value)));
  const dropShown = (_: string, value: unknown) =>
    Array.isArray(value) && value.length !== FULL_PAGE_ROWS ? value.filter((row) => !isShown(row)) : value;
  return (_, { response, body }) => Boolean(response.end(JSON.stringify(parseJson(body), dropShown)));
}

/** The orders on a first page are filled before the second is asked for. The second must still start after them. */
export async function churnTrial(subject: Subject, loopback: Loopback, seed: string): Promise<Trial> {
  async function page(args: RawArguments, saboteur?: Saboteur) {
    // A server for each page, so that none is answered from the cache.
    const session = await openSession(subject, loopback, HEALTHY_TIMING);
    return session.call(subject.name, { ...subject.example, ...args }, saboteur).finally(session.close);
  }
  const total = Number(subject.truth.facts.get('.total'));
  const limit = 1 + Math.floor(seededRandom(seed)() * Math.min(total - 1, 50));
  const first = factsOf(await page({ limit }));
  const shown = Array.from({ length: limit }, (_, row) => first.get(`.orders.${row}.id`));
  const next = { limit, cursor: first.get('.next_cursor') };
  const truth = { facts: factsOf(await page(next)), varying: ['.total'] };
  const verdict = judge(await page(next, without(shown)), truth, [], false);
  return { fault: 'orders change between pages', detail: `after ${limit} rows`, ...verdict };
}
