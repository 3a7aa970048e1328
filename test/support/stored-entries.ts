import { readFileSync } from 'node:fs';
import { connect, type TestSetup } from '@marketglass/testing/connect';
import { records } from '@marketglass/testing/results';
import { loadDefinition } from '@marketglass/testing/servers';
import { expect, test } from 'vitest';

/** A Redis, or what stands in for one, with its keys as the server names them. */
export interface StoreUnderTest {
  setup: TestSetup;
  entries(): Promise<Record<string, string>>;
  put(key: string, value: string): Promise<unknown>;
  /** Leaves a value of another Redis type under the key. */
  putList(key: string): Promise<unknown>;
}

/** For each kind: a call on the simulated venue, and the entries and the result that the format 1 release made of it. */
const RECORDED = JSON.parse(readFileSync(new URL('format-1-entries.json', import.meta.url), 'utf8'));

const DATA_ROUTES = /candles|klines|fund-rate|backtests/;
const TABLES = ['candles', 'funding', 'trades', 'orders', 'logs'];

async function callOnce(store: StoreUnderTest, kind: string) {
  const { server, tool, args } = RECORDED[kind];
  const { raw, requests } = await connect(await loadDefinition(server), store.setup);
  const { structuredContent, content } = await raw(tool, args);
  const { as_of: _, ...result } = (structuredContent ?? { error: content }) as Record<string, unknown>;
  return { result, fetches: requests.filter(({ path }) => DATA_ROUTES.test(path)).length };
}

async function putRecorded(store: StoreUnderTest, kind: string, change = (text: string) => text) {
  const put = (entries: Record<string, string>, convert: typeof change) =>
    Promise.all(Object.entries(entries).map(([key, text]) => store.put(key, convert(text))));
  if (kind.startsWith('lean')) await put(RECORDED.leanSummary.entries, (text) => text);
  await put(RECORDED[kind].entries, change);
}

function expectAsRecorded(result: Record<string, unknown>, kind: string): void {
  const recorded = RECORDED[kind].result;
  const table = TABLES.find((name) => name in recorded);
  if (!table) {
    expect(result).toMatchObject(recorded);
    return;
  }
  const rows = records(recorded[table]);
  // BTSE's entries hold the volume in the quote coin.
  const expected = kind === 'btseCandles' ? rows.map(({ volume, ...row }) => ({ ...row, quote_volume: volume })) : rows;
  expect(result.complete).toBe(true);
  expect(records(result[table] as never)).toMatchObject(expected);
}

const flipDigit = (text: string) => text.replace(/\.(\d)/, (_, digit) => `.${(Number(digit) + 1) % 10}`);

/** The same tests run on a stand-in and on a real Redis. */
export function testStoredEntries(openStore: () => Promise<StoreUnderTest>): void {
  test.each(Object.keys(RECORDED))('%s in format 1 opens whole, with no fetch', async (kind) => {
    const store = await openStore();
    await putRecorded(store, kind);
    const { result, fetches } = await callOnce(store, kind);
    expectAsRecorded(result, kind);
    expect(fetches).toBe(0);
  });

  test.each([
    ['candles', 'a cut', (text: string) => text.slice(0, -9)],
    ['candles', 'a close above its high', (text: string) => text.replace('85496.1,292', '95496.1,292')],
    ['candles', 'a time off the grid', (text: string) => text.replace('1735693200000', '1735693300000')],
    ['candles', "funding's value", () => Object.values<string>(RECORDED.funding.entries)[0] ?? ''],
    ['btseCandles', 'null', () => 'null'],
    ['funding', 'a lost payment', (text: string) => text.replace(/\{"time":1736092800000[^}]*\},/, '')],
    ['funding', 'a rate as text', (text: string) => text.replace('0.000143', '"0.000143"')],
    ['leanSummary', 'a lost key', (text: string) => text.replace('"statistics"', '"statistict"')],
    ['leanOrders', 'a changed id', (text: string) => text.replace('"id":2,', '"id":3,')],
    ['leanLogs', 'a lost line', (text: string) => text.replace(/\["[^"]*",/, '[')],
  ])('%s in format 1 with %s is fetched once more', async (kind, _, damage) => {
    const store = await openStore();
    await putRecorded(store, kind, damage);
    const first = await callOnce(store, kind);
    const second = await callOnce(store, kind);
    const { result } = await callOnce(await openStore(), kind);
    expect(first.fetches).toBeGreaterThan(0);
    expect([first.result, second]).toEqual([result, { result, fetches: 0 }]);
  });

  test.each([
    ['a flipped digit', flipDigit],
    ['a changed trade', (text: string) => text.replace('"trades":"AAAA', '"trades":"AAAB')],
    ['a cut curve', (text: string) => text.replace(/"equity":"[^"]{32}/, '"equity":"')],
    ["another run's value", () => Object.values<string>(RECORDED.fetchedRun.entries)[0] ?? ''],
  ])('a run in format 1 with %s is not found', async (_, damage) => {
    const store = await openStore();
    await putRecorded(store, 'suppliedRun', damage);
    expect(JSON.stringify((await callOnce(store, 'suppliedRun')).result.error)).toMatch(
      /no run.*Run the backtest again/,
    );
  });

  test.each(['candles', 'leanOrders'])('any damage to checked %s costs a fetch that mends it', async (kind) => {
    const store = await openStore();
    const other = await openStore();
    const { result } = await callOnce(store, kind);
    const [key = '', sound = ''] =
      Object.entries(await store.entries()).find(([, text]) => !text.includes('"statistics"')) ?? [];
    await callOnce(other, 'btseCandles');
    const [foreign] = Object.values(await other.entries());
    const bare = flipDigit(sound.slice(sound.indexOf('{')));
    expect(foreign).toContain('candles');
    for (const damaged of [flipDigit(sound), sound.slice(0, -1), bare, `{"value":${bare}}`, foreign, null]) {
      await (typeof damaged === 'string' ? store.put(key, damaged) : store.putList(key));
      expect(await callOnce(store, kind)).toEqual({ result, fetches: expect.toSatisfy((count) => count > 0) });
    }
    expect(await callOnce(store, kind)).toEqual({ result, fetches: 0 });
  });
}
