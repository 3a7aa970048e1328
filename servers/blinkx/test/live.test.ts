import { once } from 'node:events';
import { HOUR, MINUTE } from '@marketglass/core/time';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import { blinkx, reply, START, setClock } from './support.ts';

const KEY = '2885_NSE';
/** The real pace: any quicker, and a stream that is merely quiet would be polled over. */
const timing = { backoffMs: 250 };
const symbols = [KEY];
/** A strategy that waits for a price, and then does the rest. */
const until =
  (price, rest = async () => {}) =>
  async (names) => {
    while (names.store[KEY] !== price) await names.sleep(0.02);
    await rest(names);
  };
const polled =
  (price) =>
  ({ path }) =>
    path.endsWith('/quote/ltp') ? reply({ 'NSE:RELIANCE-EQ': { last_price: price } }) : undefined;
const noPolling = ({ path }) => (path.endsWith('/quote/ltp') ? new Response('', { status: 503 }) : undefined);

beforeEach(() => setClock(START));

/** A loopback stream. `onSubscribe` is given a way to send, the socket, and the connection's number. */
async function stream(onSubscribe, options = {}) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0, ...options });
  const received = [];
  const urls = [];
  server.on('connection', (socket, { url }) => {
    const number = urls.push(url);
    socket.on('message', (text) => {
      received.push(JSON.parse(text));
      onSubscribe((message) => socket.send(JSON.stringify(message)), socket, number);
    });
  });
  await once(server, 'listening');
  onTestFinished(() => server.close());
  return { received, urls, env: { BLINKX_STREAM_URL: `ws://127.0.0.1:${server.address().port}/ws` } };
}

test('ticks are merged, a dropped stream is subscribed again, and only subscriptions go out', async () => {
  const { env, received, urls } = await stream((send, socket, number) => {
    send({ a: 'Subscribe', p: { Status: ['successfully subscribed 2885_NSE'] } });
    send({ ik: KEY, ltp: number === 1 ? 100 : '101', v: 5 });
    if (number === 1) socket.close();
    else
      send([
        { ik: KEY, ltp: 102.5 },
        { ik: KEY, v: 6 },
        { ik: '1_NSE', ltp: 7 },
      ]);
  });
  const { run, environment } = await blinkx({ env, timing, venue: polled(100) });
  const result = await run(
    until(102.5, async ({ order, request, log, store }) => {
      await order('BUY', { quantity: 2 });
      await request('unsubscribe', '2885', 'NSE');
      log(JSON.stringify(store));
    }),
    { symbols },
  );
  expect(result).toMatchObject({
    status: 'finished',
    mode: 'live',
    orders: [{ average_price: 102.5 }],
    lines: ['{"2885_NSE":102.5}'],
  });
  expect(result.warnings).toEqual([expect.stringMatching(/stream dropped/)]);
  expect(received).toEqual(Array(2).fill({ a: 's', p: [KEY] }));
  expect(urls[0]).toBe(`/ws?api_key=${environment.BLINKX_API_KEY}&access_token=${environment.BLINKX_ACCESS_TOKEN}`);
});

test('a snapshot with no price names its fields and falls back to polling, until the field is set', async () => {
  const { env } = await stream((send) => send({ ik: KEY, lp: 55 }));
  const code = async ({ store, log }) => log(store[KEY]);
  expect(await (await blinkx({ env, timing, venue: polled(77) })).run(code, { symbols })).toMatchObject({
    lines: ['77'],
    warnings: [expect.stringMatching(/"ik, lp".*BLINKX_STREAM_PRICE_FIELD/)],
  });
  const named = await blinkx({ env: { ...env, BLINKX_STREAM_PRICE_FIELD: 'lp' }, timing, venue: polled(77) });
  expect(await named.run(code, { symbols })).toMatchObject({ lines: ['55'], warnings: [] });
});

test('a price that nothing renews is reported as stale, and fills no order', async () => {
  const { env } = await stream((send) => send({ ik: KEY, ltp: 100 }));
  const { run } = await blinkx({ env, timing: { backoffMs: 4 }, venue: noPolling });
  const result = await run(
    until(100, ({ sleep, order }) => sleep(1).then(() => order('BUY'))),
    { symbols },
  );
  expect(result).toMatchObject({
    complete: false,
    orders: [{ status: 'open', message: expect.stringMatching(/out of date/) }],
  });
  expect(result.warnings.join()).toMatch(/price of 2885_NSE is stale/);
});

test.each([
  ['a frame', {}],
  ['the handshake', { verifyClient: () => false }],
])('a dead session, refused in %s, fails the run and says to log in', async (_, options) => {
  const { env } = await stream((send) => send({ code: 401, error: 'Please login again.' }), options);
  const result = await (await blinkx({ env: { ...env, BLINKX_ACCESS_TOKEN: 'expired-token' }, timing })).run(until(1), {
    symbols,
  });
  expect(result).toMatchObject({
    status: 'failed',
    error: { type: 'auth', message: expect.stringMatching(/blinkx login/) },
  });
  expect(JSON.stringify(result)).not.toContain('expired-token');
});

test("the simulated feed moves, and an order's symbol is followed by itself", async () => {
  const result = await (await blinkx({ timing })).run(async ({ order, request, log }) => {
    await order('BUY', { tradingsymbol: 'TCS' });
    log(JSON.stringify(await request('subscribe', '999', 'NSE')));
  });
  expect(result.orders).toMatchObject([{ status: 'filled', price_key: '11536_NSE' }]);
  expect(result).toMatchObject({ complete: false, lines: [expect.stringMatching(/"error".*no price for 999_NSE/)] });
});

test('on a holiday, a stream and polls that disagree about the close fill no order', async () => {
  const { env } = await stream((send) => send({ ik: KEY, ltp: 100 }));
  const quote = { last_price: 100.5, last_trade_time: '2026-01-02 15:29:59', ohlc: {} };
  const venue = ({ path }) => (path.includes('/quote') ? reply({ 'NSE:RELIANCE': quote }) : undefined);
  const { run, requests } = await blinkx({ env, timing: { backoffMs: 10 }, venue });
  expect((await run(({ order, sleep }) => order('BUY').then(() => sleep(1)))).orders).toMatchObject([
    { status: 'open' },
  ]);
  expect(requests.map(({ path }) => path)).toContain('/SmartApi/quote/ltp');
});

test.each([
  ['behind, in the session', START, -3 * HOUR, 'filled', []],
  ['ahead, in the session', START + 4 * HOUR, 3 * HOUR, 'filled', []],
  ['behind, after the close', START + 7 * HOUR, -3 * HOUR, 'rejected', [/rejected/, /outside the hours/]],
  ['ahead, before the open', START - 2 * HOUR, 3 * HOUR, 'rejected', [/rejected/, /outside the hours/]],
])(
  "a run follows the venue's clock when this machine's is three hours %s",
  async (_, now, errorMs, status, warnings) => {
    vi.setSystemTime(now + errorMs);
    // The price moves and comes only by the stream, so no quote is there to show the venue's clock.
    const { env } = await stream((send) => send([100, 101].map((ltp) => ({ ik: KEY, ltp }))));
    const venue = async (_request, simulated) => {
      const response = await simulated();
      response.headers.set('date', new Date(Date.now() - errorMs).toUTCString());
      return response;
    };
    const { run } = await blinkx({ env, timing, venue });
    const code = `
import time
while LTP_STORE.get("${KEY}") != 101: await asyncio.sleep(0.02)
await func_place_order("2885", transaction_type="BUY", quantity=1)
print(time.time() * 1000)`;
    // Python applies the correction in the same way in every case, so it runs in one of them.
    const script = until(101, async ({ order, log, replies }) => {
      await order('BUY');
      log(vi.getRealSystemTime() + replies[0].result.clock_offset_ms);
    });
    const result = await run(now === START ? code : script, { symbols });
    expect(result).toMatchObject({
      complete: true,
      orders: [{ status }],
      warnings: warnings.map((pattern) => expect.stringMatching(pattern)),
    });
    for (const time of [result.clock, result.orders[0].created_at, result.logs[0].time]) {
      expect(Math.abs(Date.parse(time) - now)).toBeLessThan(5 * MINUTE);
    }
    // The sandbox's process has the real date, so only the correction can be compared.
    expect(Math.abs(Number(result.lines[0]) - (vi.getRealSystemTime() - errorMs))).toBeLessThan(5 * MINUTE);
  },
);

test("a run that cannot read the venue's clock says so, and is incomplete", async () => {
  const { env } = await stream((send) => send({ ik: KEY, ltp: 100 }));
  const { run } = await blinkx({ env, timing, venue: () => new Response('', { status: 404 }) });
  expect(await run(until(100), { symbols })).toMatchObject({
    status: 'finished',
    complete: false,
    warnings: [expect.stringMatching(/clock could not be read/)],
  });
});

test('a resting limit and a resting stop fill when a streamed price reaches them', async () => {
  let sendPrice;
  const { env } = await stream((send) => {
    sendPrice = (ltp) => send({ ik: KEY, ltp });
    sendPrice(100);
  });
  const { orders } = await (await blinkx({ env, timing, venue: polled(100) })).run(
    async (names) => {
      const moveTo = async (price) => {
        sendPrice(price);
        await until(price)(names);
      };
      await names.order('BUY', { price: 95 });
      await moveTo(101);
      await names.order('BUY', { price: 98 });
      await names.order('BUY', { trigger_price: 102 });
      await names.order('BUY', { price: 90 });
      await moveTo(94);
      await moveTo(103);
    },
    { symbols },
  );
  expect(orders.map(({ average_price, status }) => average_price ?? status)).toEqual([95, 98, 103, 'open']);
});
