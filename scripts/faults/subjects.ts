import { isRecord } from '@marketglass/core/collections';
import { DEFAULT_TIMING } from '@marketglass/core/runtime';
import { fillExample } from '@marketglass/testing/examples';
import { textOf } from '@marketglass/toolkit/result';
import type { ServerDefinition } from '@marketglass/toolkit/server';
import type { RawArguments } from '@marketglass/toolkit/tool';
import type { Exchange } from './faults.ts';
import { type Answer, readAnswer, type Truth } from './judge/answer.ts';
import { openSession, type Session } from './session.ts';
import { type Stage, stageOf } from './stage.ts';
import { EXAMPLE_CHANGES, VARIANTS, type Variant } from './variants.ts';

interface Call {
  name: string;
  example: RawArguments;
}

interface Plan extends Call {
  label: string;
  stage: Stage;
  /** The call whose result the example refers to. */
  needs: Call | undefined;
}

/** A tool's example, with what it gives and asks for when all is well. */
export interface Subject extends Plan {
  truth: Truth;
  exchanges: Exchange[];
}

/** No wait then outlasts the cache, so that later pages are cut from the same replies. */
const UNTHROTTLED = { ...DEFAULT_TIMING, throttleWindowMs: 0 };
const LONG_PAGE = 200;

export async function argumentsFor({ example, needs }: Plan, session: Session) {
  const earlier = needs && (await session.call(needs.name, needs.example)).structuredContent;
  return fillExample(example, isRecord(earlier) ? [earlier] : []);
}

/** Follows the cursor to the end, since rows from later pages move up when earlier ones are lost. */
async function readAllPages(call: (cursor?: string) => Promise<Answer>): Promise<Truth> {
  const first = await call();
  const allRows = new Map(first.tables);
  for (let page = first; page.cursor !== undefined; ) {
    page = await call(page.cursor);
    for (const [name, rows] of page.tables) {
      const isPaged = JSON.stringify(rows) !== JSON.stringify(first.tables.get(name));
      if (isPaged) allRows.set(name, [...(allRows.get(name) ?? []), ...rows]);
    }
  }
  return { ...first, allRows };
}

/** BTSE's overview shows only the first of these, and without their distance from the market. */
async function allOpenOrders(session: Session) {
  const { allRows } = await readAllPages(async (cursor) =>
    readAnswer(await session.call('btse_get_open_orders', { cursor })),
  );
  return (allRows.get('orders') ?? []).map(({ distance_pct: _, ...order }) => order);
}

async function runHealthy(plan: Plan): Promise<Subject> {
  const session = await openSession(plan.stage, { timing: UNTHROTTLED });
  const args = await argumentsFor(plan, session);
  const hasLimit = plan.stage.server.tools.some(({ name, input }) => name === plan.name && 'limit' in input.shape);
  const exchanges = new Map<string, Exchange>();
  async function call(cursor?: string) {
    const paging = cursor && { cursor, ...(hasLimit && { limit: LONG_PAGE }) };
    const result = await session.call(plan.name, { ...args, ...paging }, (exchange) => {
      if (!cursor) exchanges.set(exchange.request, exchange);
      return undefined;
    });
    if (result.isError) throw new Error(`${plan.label} fails on a healthy venue: ${textOf(result)}`);
    return readAnswer(result);
  }
  const truth = await readAllPages(call);
  if (truth.tables.has('open_orders')) truth.allRows.set('open_orders', await allOpenOrders(session));
  await session.close();
  return { ...plan, truth, exchanges: [...exchanges.values()].sort((a, b) => a.request.localeCompare(b.request)) };
}

/** The examples come first, since a later one may refer to an earlier result. */
function variantsOf({ name: server, tools }: ServerDefinition): Variant[] {
  // No fault can strike a tool that reads neither a venue nor the store.
  const exposed = tools.filter(({ name, routes }) => routes.length > 0 || name.endsWith('backtest_trades'));
  const examples = exposed.map(({ name }) => ({ tool: name, label: 'example' }));
  return [...examples, ...(VARIANTS[server] ?? [])];
}

/** The subjects whose label fits `only`. The others are run too only where one of those refers to an earlier result. */
export async function subjectsOf(server: ServerDefinition, only: RegExp): Promise<Subject[]> {
  const calls = variantsOf(server).map(({ tool: name, label, environment, args }) => {
    const example = { ...server.tools.find((tool) => tool.name === name)?.example, ...EXAMPLE_CHANGES[name], ...args };
    const key = /"<(\w+)>"/.exec(JSON.stringify(example))?.[1];
    return { environment, name, label: `${server.name} ${name} (${label})`, example, key };
  });
  const isWanted = ({ label }: { label: string }) => only.test(label);
  const lastToRefer = calls.findLastIndex((call) => call.key && isWanted(call));
  const subjects: Subject[] = [];
  let usual: Stage | undefined;
  for (const { key, environment, ...call } of calls.filter((call, index) => index < lastToRefer || isWanted(call))) {
    usual ??= await stageOf(server);
    const stage = environment ? await stageOf(server, environment) : usual;
    const needs = subjects.findLast((earlier) => key && !earlier.needs && earlier.truth.fields.has(key));
    subjects.push(await runHealthy({ ...call, stage, needs }));
  }
  return subjects.filter(isWanted);
}
