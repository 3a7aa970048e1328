import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { seededRandom } from '@marketglass/core/random';
import { DEFAULT_TIMING } from '@marketglass/core/runtime';
import { textOf } from '@marketglass/toolkit/result';
import type { CallToolResult } from '@modelcontextprotocol/client';
import { type WebSocket, WebSocketServer } from 'ws';
import { FAULT_DRAW, FAULTS } from '../faults.ts';
import { readAnswer } from '../judge/answer.ts';
import type { Verdict } from '../judge/judge.ts';
import { pick } from '../mutations.ts';
import { openSession, type Saboteur, type Session } from '../session.ts';
import type { Subject } from '../subjects.ts';
import { inMemory } from '../wire.ts';
import { type Trial, withAftermath } from './trial.ts';

const KEY = '2885_NSE';
/** The market moves through these, and then stays at the last. */
const PRICES = [1500.1, 1501.2, 1499.3, 1502.4, 1503.5];
const LAST = PRICES.at(-1);
const STEP_MS = 40;
/** Polls and reconnections come five times as soon as they would. */
const TIMING = { ...DEFAULT_TIMING, backoffMs: 50 };
const QUANTITY = 3;

/** The strategy subscribes to this when it is ready, and only then does the market move. */
const READY_CODE = 3045;

/** Its first order rests below every true price, and so must never fill. */
const STRATEGY = `
await func_place_order("RELIANCE", transaction_type="BUY", quantity=1, order_type="LIMIT", price=1450)
await subscribe(${READY_CODE}, "NSE")
seen = None
while seen != ${LAST}:
    if LTP_STORE.get("${KEY}", seen) != seen:
        seen = LTP_STORE["${KEY}"]
        print(seen)
    await asyncio.sleep(0.01)
await func_place_order("RELIANCE", transaction_type="BUY", quantity=${QUANTITY})`;

interface StreamFault {
  /** Whether moves are lost by it, which the run must then say. */
  isOutage?: boolean;
  strike(socket: WebSocket): void;
}

const sending = (message: unknown): StreamFault => ({ strike: (socket) => socket.send(JSON.stringify(message)) });

const STREAM_FAULTS: Record<string, StreamFault> = {
  'stream reset': { isOutage: true, strike: (socket) => socket.terminate() },
  'stream closed': { isOutage: true, strike: (socket) => socket.close(1011) },
  'stream sends a cut frame': { strike: (socket) => socket.send(`{"ik":"${KEY}","ltp":15`) },
  'stream sends a huge frame': sending({ ik: KEY, ltp: 7, padding: ' '.repeat(2e6) }),
  'stream sends a wrong type': sending([true, 'n/a', {}, [[]], -1, 0, null].map((ltp) => ({ ik: KEY, ltp }))),
  'stream sends no price': sending({ ik: KEY, v: 6 }),
  "stream sends another's price": sending({ ik: '1594_NSE', ltp: 7 }),
};

/** BlinkX's stream on loopback. The price starts to move when the strategy is ready, and `fault` follows one step. */
async function openMarket() {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const market = { step: 0, hasStarted: false, strikeAt: 0, fault: undefined as StreamFault | undefined };
  const sendPrice = (socket: WebSocket) => socket.send(JSON.stringify({ ik: KEY, ltp: PRICES[market.step] }));
  function move(): void {
    for (const socket of market.step === market.strikeAt ? server.clients : []) market.fault?.strike(socket);
    if (market.step === PRICES.length - 1) return;
    setTimeout(() => {
      market.step++;
      server.clients.forEach(sendPrice);
      move();
    }, STEP_MS);
  }
  server.on('connection', (socket) => {
    socket.on('error', () => {});
    socket.on('message', (subscription) => {
      sendPrice(socket);
      if (!String(subscription).includes(`${READY_CODE}_NSE`)) return;
      socket.send(JSON.stringify({ ik: `${READY_CODE}_NSE`, ltp: 800 }));
      if (!market.hasStarted) setTimeout(move, STEP_MS);
      market.hasStarted = true;
    });
  });
  return { market, server, url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}/ws` };
}

function problemOf(result: CallToolResult, keys: string[], isOutage: boolean | undefined): string | undefined {
  if (keys.some((key) => textOf(result).includes(key))) return 'leaks a key';
  if (result.isError) return `fails: ${textOf(result)}`;
  const { fields, tables, warnings } = readAnswer(result);
  if (fields.get('status') !== 'finished') return `is ${fields.get('status')}: ${fields.get('error.message')}`;
  const seen = (tables.get('logs') ?? []).map(({ message }) => Number(message));
  const steps = seen.map((price) => PRICES.indexOf(price));
  if (steps.some((step, index) => step <= (steps[index - 1] ?? -1)))
    return `saw ${seen}, and the market went ${PRICES}`;
  const orders = (tables.get('orders') ?? [])
    .filter(({ filled }) => filled !== 0)
    .map((order) => `${order.side} ${order.filled} at ${order.average_price}`);
  if (orders.join() !== `buy ${QUANTITY} at ${LAST}`) return `has the fills "${orders}"`;
  const isWarned = warnings.some((warning) => /stream/.test(warning));
  return isWarned === Boolean(isOutage) ? undefined : `has the warnings ${JSON.stringify(warnings)}`;
}

async function runAndJudge(session: Session, saboteur: Saboteur, isOutage?: boolean): Promise<Verdict> {
  const problem = problemOf(
    await session.call('run_strategy', { code: STRATEGY, symbols: [KEY], max_seconds: 120 }, saboteur),
    session.keys,
    isOutage,
  );
  return problem ? { outcome: 'wrong', problem } : { outcome: isOutage ? 'warned' : 'right' };
}

/**
 * A strategy follows the stream in its sandbox, and buys at the last price. The stream fails once, and so does the first
 * poll that stands in for it. The strategy may miss a move, but must see no price that never was, and none out of order.
 */
export async function liveTrial({ stage }: Subject, seed: string): Promise<Trial> {
  const random = seededRandom(seed);
  const [name = '', fault] = pick(Object.entries(STREAM_FAULTS), random) ?? [];
  const pollFault =
    pick(
      FAULT_DRAW.filter((one) => !/ban|stall|huge/.test(one)),
      random,
    ) ?? 'reset';
  const { market, server, url } = await openMarket();
  Object.assign(market, { fault, strikeAt: Math.floor(random() * (PRICES.length - 1)) });
  let polls = 0;
  const answerPolls: Saboteur = (exchange) => {
    if (!exchange.request.includes('/quote')) return undefined;
    const body = exchange.body.replace(/(?<="last_price":)[\d.]+/, String(PRICES[market.step]));
    const spoilt =
      market.fault && exchange.request.includes('/ltp') && polls++ === 0
        ? FAULTS[pollFault].spoil({ ...exchange, body }, random)
        : undefined;
    return { reply: spoilt ?? { status: 200, body }, wire: inMemory };
  };
  const session = await openSession(stage, { environment: { BLINKX_STREAM_URL: url }, timing: TIMING });
  const verdict = await runAndJudge(session, answerPolls, fault?.isOutage);
  const detail = `at step ${market.strikeAt}${polls > 0 ? `, and ${pollFault} in a poll` : ''}`;
  Object.assign(market, { step: 0, hasStarted: false, fault: undefined });
  const afterwards = await runAndJudge(session, answerPolls);
  await session.close();
  server.close();
  return { fault: name, detail, isOverSocket: true, ...withAftermath(verdict, afterwards) };
}
