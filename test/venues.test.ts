import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lazy } from '@marketglass/core/lazy';
import { routeLabel } from '@marketglass/core/route';
import { connect } from '@marketglass/testing/connect';
import { fillExample } from '@marketglass/testing/examples';
import { unlimited } from '@marketglass/testing/scratch';
import { loadDefinition, ROOT, SERVERS } from '@marketglass/testing/servers';
import { routesThatMayWrite } from '@marketglass/venue-contract';
import { describe, expect, test } from 'vitest';

const BAD_REPLIES = {
  '{}': () => Response.json({}),
  null: () => Response.json(null),
  'an empty body': () => new Response(''),
  HTML: () => new Response('<html><body>Maintenance</body></html>', { headers: { 'content-type': 'text/html' } }),
  'a cut-off body': async (simulated) => new Response(`{"data":[${(await (await simulated()).text()).slice(0, 20)}`),
  'success: false': () => Response.json({ success: false, code: -1, msg: 'No', errors: ['No'], data: [] }),
};

/** The examples that reach a venue, with their requests. Each has a server to itself, so that no cache hides one. */
async function recordExamples(definition) {
  const session = await connect(definition, { args: unlimited() });
  const earlier = [];
  const calls = [];
  for (const { name, example } of definition.tools) {
    const args = fillExample(example, earlier);
    earlier.push(await session.call(name, args));
    const alone = await connect(definition);
    await alone.raw(name, args);
    calls.push({ name, args, requests: alone.requests });
  }
  return calls.filter(({ requests }) => requests.length > 0);
}

describe('the check of an allow-list', () => {
  test.each([
    ['binance', 'POST', '/api/v3/order'],
    ['binance', 'DELETE', '/api/v3/openOrders'],
    ['bybit', 'POST', '/v5/order/create'],
    ['okx', 'POST', '/api/v5/trade/order'],
    ['hyperliquid', 'POST', '/exchange'],
    ['kraken', 'POST', '/0/private/AddOrder'],
    ['kraken', 'POST', '/derivatives/api/v3/sendorder'],
    ['quantconnect', 'POST', '/live/auth0/read'],
    ['blinkx', 'POST', '/session/token'],
  ])('fails %s %s %s, which is not a reviewed read', (api, method, path) => {
    expect(routesThatMayWrite([{ api, method, path }])).toEqual([`${api} ${method} ${path}`]);
  });

  test.each(['/api/v2/private/buy', '/api/v2/private/cancel_all', '/api/v2/private/withdraw'])(
    'fails GET %s by its words, since some venues trade on a GET',
    (path) => expect(routesThatMayWrite([{ api: 'deribit', method: 'GET', path }])).toHaveLength(1),
  );

  test('passes a GET on the path of an order, and a reviewed POST', () => {
    const order = { api: 'binance', method: 'GET', path: '/api/v3/order' };
    expect(routesThatMayWrite([order, { api: 'quantconnect', method: 'POST', path: '/live/read' }])).toEqual([]);
  });
});

describe.each(SERVERS)('%s', (server) => {
  const examples = lazy(async () => recordExamples(await loadDefinition(server)));

  test('sends nothing outside the committed allow-list, which holds only reads', async () => {
    const { tools } = JSON.parse(readFileSync(join(ROOT, 'servers', server, 'catalogue.json'), 'utf8'));
    const declared = (await loadDefinition(server)).tools.flatMap(({ routes }) => routes);
    expect(new Set(tools.flatMap(({ routes }) => routes))).toEqual(new Set(declared.map(routeLabel)));
    expect(routesThatMayWrite(declared)).toEqual([]);
    expect((await examples()).length).toBeGreaterThan(0);
    for (const { name, requests } of await examples()) {
      const listed = (await loadDefinition(server)).tools
        .find((tool) => tool.name === name)
        .routes.map(({ method, path }) => new RegExp(`^${method} .*${path.replace(/\{\w+\}/g, '[^/]+')}$`));
      const sent = requests.map(({ method, path }) => `${method} ${path}`);
      const unlisted = sent.filter((request) => !listed.some((route) => route.test(request)));
      expect(unlisted, name).toEqual([]);
    }
  });

  test.each(Object.keys(BAD_REPLIES))('turns %s inside a 200 into a coded error on every tool', async (kind) => {
    const venue = (_, simulated) => BAD_REPLIES[kind](simulated);
    const { failure } = await connect(await loadDefinition(server), { venue, args: unlimited() });
    // A replay of the caller's own prices only looks up lots and ticks. BlinkX's tests cover a bad list there.
    for (const { name, args } of (await examples()).filter(({ args }) => !args.replay_json)) {
      expect
        .soft((await failure(name, args).catch(String)).code ?? 'an answer', name)
        .not.toMatch(/internal|an answer/);
    }
  });

  test.each([200, 400, 401, 500])('leaks no key or signature that the venue echoes with status %i', async (status) => {
    const definition = await loadDefinition(server);
    const venue = ({ headers }) => {
      const echo = Object.values(headers).join(' ');
      return Response.json(
        { success: false, code: '1', msg: echo, message: echo, error: echo, errors: [echo] },
        { status },
      );
    };
    const { raw, requests, environment } = await connect(definition, { venue, args: unlimited() });
    let shown = '';
    for (const { name, args } of await examples()) shown += JSON.stringify(await raw(name, args));
    const keys = definition.variables.filter(({ secret }) => secret).flatMap(({ name }) => environment[name] ?? []);
    const credentials = requests
      .flatMap(({ headers }) => Object.entries(headers))
      .filter(([name]) => /sign|authorization|key|passphrase|request-api/.test(name))
      .map(([, value]) => value.split(' ').at(-1));
    expect(shown).toContain('[redacted]');
    expect([...keys, ...credentials].filter((secret) => shown.includes(secret))).toEqual([]);
  });
});
