import { records } from '@marketglass/testing/results';
import { scratchFolder } from '@marketglass/testing/scratch';
import { BACKTEST_EXAMPLE, PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { expect, test } from 'vitest';
import { ok, quantconnect, withFiles } from './support.ts';

const TIME = '2024-01-02 09:30:00';

function logOf(length, special) {
  return Array.from({ length }, (_, index) => `${TIME} ${special[index + 1] ?? 'nothing to do'}`);
}

const LINES = logOf(450, { 7: 'password=Fake!Pass#1', 41: 'Margin call', 420: 'margin call' });

/** Serves the lines as QuantConnect does, which searches them itself when it is sent a query. */
function serving(lines) {
  const venue = ({ path, body }) => {
    if (!/log/.test(path)) return undefined;
    const { query = '', startLine, endLine, start = startLine, end = endLine } = JSON.parse(body);
    const matching = lines.filter((line) => line.toLowerCase().includes(query.toLowerCase()));
    return ok({ logs: matching.slice(start, end), length: matching.length });
  };
  return quantconnect({ venue });
}

const SOURCES = {
  async 'a cloud backtest'() {
    const { call } = await serving(LINES);
    return (args) => call('read_backtest_logs', { ...BACKTEST_EXAMPLE, ...args });
  },
  async 'a live project'() {
    const { call } = await serving(LINES);
    return (args) => call('read_live_logs', { ...PROJECT_EXAMPLE, ...args });
  },
  async 'a file'() {
    const { call, folder } = await withFiles({ 'log.txt': LINES.join('\n') });
    return (args) => call('read_backtest_logs', { path: `${folder}/log.txt`, ...args });
  },
};

const numbersIn = ({ logs }) => records(logs).map(({ line }) => line);

test.each(Object.keys(SOURCES))('a search of %s gives true line numbers, and finds no hidden value', async (source) => {
  const read = await SOURCES[source]();
  const first = await read({ query: 'MARGIN', limit: 1 });
  const second = await read({ query: 'MARGIN', limit: 1, cursor: first.next_cursor });
  expect([numbersIn(first), first.total, numbersIn(second), second.next_cursor]).toEqual([[41], 2, [420], undefined]);
  expect(numbersIn(await read({ query: 'margin', tail: true, limit: 1 }))).toEqual([420]);

  const guess = async (query) => ({ ...(await read({ query })), as_of: null });
  expect(await guess('password=F')).toEqual(await guess('password=X'));
  expect(records((await read({ query: 'password' })).logs)).toEqual([{ line: 7, text: `${TIME} password=[hidden]` }]);
});

test("a search cannot spell out the server's own token", async () => {
  const token = 'my-own-quantconnect-credential';
  const folder = scratchFolder({ 'log.txt': `${TIME} sent ${token}` });
  const { call } = await quantconnect({ args: ['--allow-dir', folder], env: { QUANTCONNECT_API_TOKEN: token } });
  const totalOf = async (query) => (await call('read_backtest_logs', { path: `${folder}/log.txt`, query })).total;
  expect([await totalOf('sent'), await totalOf('sent my-own')]).toEqual([1, 0]);
});

test('the last matches in a long log are sought from its end', async () => {
  const { call, requests } = await serving(logOf(20_000, { 5: 'error', 19500: 'error', 19990: 'error' }));
  const page = await call('read_live_logs', { ...PROJECT_EXAMPLE, query: 'error', tail: true, limit: 2 });
  expect([numbersIn(page), page.complete, page.total]).toEqual([[19_500, 19_990], true, null]);
  expect(requests.slice(1).map(({ body }) => JSON.parse(body).startLine)).toEqual([0, 19_800, 19_600, 19_400]);
});

test('a log format other than json is refused', async () => {
  const { failure } = await quantconnect();
  expect(await failure('read_live_logs', { ...PROJECT_EXAMPLE, format: 'csv' })).toMatchObject({
    code: 'invalid_input',
  });
});

test('a page of the log that is sent twice ends the search, and is not kept', async () => {
  let isRepeating = true;
  const venue = ({ path, body }) => {
    const start = isRepeating ? 0 : JSON.parse(body).start;
    return /log/.test(path)
      ? ok({ logs: LINES.map((line, at) => `${line} ${at}`).slice(start, start + 200), length: 450 })
      : undefined;
  };
  const { call } = await quantconnect({ venue });
  const search = () => call('read_backtest_logs', { ...BACKTEST_EXAMPLE, query: 'margin' });
  const broken = await search();
  isRepeating = false;
  expect([numbersIn(broken), broken.complete, numbersIn(await search())]).toEqual([[41], false, [41, 420]]);
});
