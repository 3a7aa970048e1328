import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { listen } from '@marketglass/testing/loopback';
import { httpSession, runCommand, serveHttp } from '@marketglass/testing/programs';
import { scratchFolder } from '@marketglass/testing/scratch';
import { loadDefinition } from '@marketglass/testing/servers';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { describe, expect, test, vi } from 'vitest';
import { BACKTEST, MARKETGLASS_TOKENS, TOKENS } from './support/team.ts';

const LIST = { jsonrpc: '2.0', id: 1, method: 'tools/list' };
const callOf = (name, args = {}) => ({
  jsonrpc: '2.0',
  id: 1,
  method: 'tools/call',
  params: { name, arguments: args },
});
const bearer = (token) => ({ authorization: `Bearer ${token}` });

/** Sends with node:http, since fetch will not send a Host header of our choosing. */
function post(url, body, headers = {}) {
  const all = { 'content-type': 'application/json', accept: 'application/json, text/event-stream', ...headers };
  return new Promise((resolve, reject) => {
    request(url, { method: 'POST', headers: all }, async (response) => {
      resolve({ status: response.statusCode, headers: response.headers, text: (await response.toArray()).join('') });
    })
      .on('error', reject)
      .end(typeof body === 'string' ? body : JSON.stringify(body));
  });
}

const toolNames = async ({ client }) => (await client.listTools()).tools.map(({ name }) => name);

describe('requests', () => {
  test('are checked for Host, Origin, path, size and syntax', async () => {
    const { url } = await serveHttp('btse', [
      '--demo',
      '--allow-host',
      'mcp.example',
      '--allow-origin',
      'https://app.example',
    ]);
    const statusWith = async (headers) => (await post(url, LIST, headers)).status;
    expect(await statusWith({})).toBe(200);
    expect(await statusWith({ host: 'mcp.example:443', origin: 'https://app.example' })).toBe(200);
    expect(await statusWith({ host: 'other.example' })).toBe(403);
    expect(await statusWith({ origin: 'https://other.example' })).toBe(403);
    expect(await statusWith({ 'content-length': 17e6 })).toBe(413);
    expect((await post(new URL('/', url), LIST)).status).toBe(404);
    expect((await post(url, '{')).status).toBe(400);
    for (const headers of [{ host: 'other.example' }, { 'content-length': 17e6 }, { accept: 'text/plain' }]) {
      const error = { code: -32600, message: expect.any(String) };
      expect(JSON.parse((await post(url, LIST, headers)).text)).toEqual({ jsonrpc: '2.0', error });
    }
    expect(await (await fetch(new URL('/healthz', url))).json()).toEqual({ status: 'ok' });
  });

  test('of the 2025 era must match their Mcp-Name, in a batch too', async () => {
    const { url } = await serveHttp('bitget', ['--demo']);
    const headers = { 'mcp-name': 'list_indicators' };
    expect((await post(url, callOf('list_indicators'), headers)).status).toBe(200);
    for (const body of [callOf('backtest'), [callOf('list_indicators'), callOf('backtest')]]) {
      const { status, text } = await post(url, body, headers);
      expect([status, JSON.parse(text).error.code]).toEqual([400, -32020]);
    }
  });
});

describe('named tokens', () => {
  test('are needed for MCP and metrics, but not for health, nor for the preflight of a named origin', async () => {
    const { url } = await serveHttp('btse', ['--demo', '--allow-origin', 'app.example'], { MARKETGLASS_TOKENS });
    expect(await post(url, LIST)).toMatchObject({
      status: 401,
      headers: { 'www-authenticate': 'Bearer realm="marketglass"' },
    });
    expect((await post(url, LIST, bearer(`${TOKENS.ann}x`))).status).toBe(401);
    expect((await post(url, LIST, bearer(TOKENS.ann))).status).toBe(200);
    expect((await fetch(new URL('/metrics', url))).status).toBe(401);
    expect((await fetch(new URL('/healthz', url))).status).toBe(200);

    const asked = {
      'access-control-request-method': 'POST',
      'access-control-request-headers': 'authorization, mcp-name',
    };
    const preflight = async (origin) => {
      const { status, headers } = await fetch(url, { method: 'OPTIONS', headers: { origin, ...asked } });
      return [status, headers.get('access-control-allow-origin'), headers.get('access-control-allow-headers')];
    };
    expect(await preflight('https://app.example')).toEqual([204, 'https://app.example', 'authorization, mcp-name']);
    expect(await preflight('https://other.example')).toEqual([403, null, null]);
    expect(await preflight('http://localhost:5173')).toEqual([401, null, null]);
    for (const token of [TOKENS.ann, 'wrong']) {
      expect((await post(url, LIST, { origin: 'https://app.example', ...bearer(token) })).headers).toMatchObject({
        'access-control-allow-origin': 'https://app.example',
        'access-control-expose-headers': expect.stringContaining('WWW-Authenticate'),
      });
    }
  });

  test('each have their own risk, counters and runs, and every call is audited and counted', async () => {
    const folder = scratchFolder({ tokens: `# the team\r\n${MARKETGLASS_TOKENS.replaceAll(',', '\r\n\r\n')}\r\n` });
    const auditLog = join(folder, 'audit.jsonl');
    const env = { MARKETGLASS_TOKENS_FILE: join(folder, 'tokens') };
    const { url } = await serveHttp('bitget', ['--demo', '--audit-log', auditLog], env);
    const [ann, bob, viewer] = await Promise.all(Object.values(TOKENS).map((token) => httpSession(url, token)));

    expect(await toolNames(ann)).toContain('backtest');
    expect(await toolNames(viewer)).not.toContain('backtest');
    expect((await viewer.failure('backtest', BACKTEST)).code).toBe('policy_denied');
    for (let count = 0; count < 10; count++) await ann.call('backtest', BACKTEST);
    expect(await ann.failure('backtest', BACKTEST)).toMatchObject({
      code: 'rate_limited',
      retry_after_ms: expect.any(Number),
    });
    const { run_id } = await bob.call('backtest', BACKTEST);
    expect((await ann.failure('get_backtest_trades', { run_id })).code).toBe('not_found');

    const audit = readFileSync(auditLog, 'utf8');
    const lines = audit
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(lines.map(({ caller, decision, outcome }) => `${caller} ${decision} ${outcome}`)).toEqual([
      'viewer deny policy_denied',
      ...Array(10).fill('ann allow ok'),
      'ann deny rate_limited',
      'bob allow ok',
      'ann allow not_found',
    ]);
    expect(lines[1]).toMatchObject({
      server: 'bitget',
      tool: 'backtest',
      risk: 'execute',
      duration_ms: expect.any(Number),
    });
    expect(lines[1].venue_requests).toBeGreaterThan(0);
    expect(lines[2]).toMatchObject({ venue_requests: 0, cache_hits: expect.toSatisfy((hits) => hits > 0) });
    expect(audit).not.toMatch(/-token-|rsi/);

    const metrics = await (await fetch(new URL('/metrics', url), { headers: bearer(TOKENS.viewer) })).text();
    expect(metrics).toContain(
      'marketglass_calls_total{tool="backtest",risk="execute",outcome="ok",server="bitget"} 11',
    );
  });

  test.each([
    [['--host', '0.0.0.0'], {}, /callers need a token/],
    [[], { MARKETGLASS_TOKENS: TOKENS.ann }, /entry 1 is not NAME:read:TOKEN/],
    [[], { MARKETGLASS_TOKENS: 'ann:read:short' }, /under 16 characters/],
    [[], { MARKETGLASS_TOKENS: `a:read:${TOKENS.ann},b:execute:${TOKENS.ann}` }, /same token/],
    [[], { MARKETGLASS_TOKENS: `a:read:"${TOKENS.ann}"` }, /quotation marks/],
    [[], { MARKETGLASS_TOKENS_FILE: devNull }, /there is no entry/],
    [['--jwt-issuer', 'https://issuer.invalid'], {}, /--jwt-audience/],
    [['--jwt-issuer', 'http://issuer.invalid', '--jwt-audience', 'https://mcp.invalid'], {}, /must be an https URL/],
  ])('the server will not start with %j %j', (args, env, message) => {
    const { status, stderr } = runCommand('btse', ['--demo', '--http', '0', ...args], env);
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
    expect(stderr).not.toContain(TOKENS.ann);
  });
});

describe('JWTs', () => {
  const audience = 'https://mcp.example/mcp';

  /** `pagesOf` gives the issuer's JSON by path, for each request. */
  async function withIssuer(pagesOf = (keys) => ({ '/.well-known/jwks.json': keys }), path = '') {
    const { publicKey, privateKey } = await generateKeyPair('ES256');
    const keys = { keys: [await exportJWK(publicKey)] };
    const { origin } = await listen(({ url }, response) => {
      const page = pagesOf(keys, origin)[url];
      response.writeHead(page ? 200 : 404).end(JSON.stringify(page));
    });
    const issuer = origin + path;
    const { url, stderr } = await serveHttp('bitget', ['--demo', '--jwt-issuer', issuer, '--jwt-audience', audience]);
    const usual = { iss: issuer, aud: audience, sub: 'ann', exp: Date.now() / 1000 + 600, scope: 'marketglass:read' };
    const sign = (claims = {}, key = privateKey) =>
      new SignJWT({ ...usual, ...claims }).setProtectedHeader({ alg: 'ES256' }).sign(key);
    return { url, issuer, sign, stderr };
  }

  test('are checked for key, issuer, audience, expiry and scope', async () => {
    const { url, sign } = await withIssuer();
    const statusOf = async (token) => (await post(url, LIST, bearer(await token))).status;
    for (const claims of [
      { iss: 'https://x.example' },
      { aud: 'x' },
      { exp: 1 },
      { exp: undefined },
      { sub: undefined },
    ]) {
      expect(await statusOf(sign(claims)), JSON.stringify(claims)).toBe(401);
    }
    expect(await statusOf(sign({}, (await generateKeyPair('ES256')).privateKey))).toBe(401);
    expect(await statusOf('not-a-jwt')).toBe(401);
    expect(await statusOf(sign({ scope: 'openid' }))).toBe(403);
    expect(await toolNames(await httpSession(url, await sign()))).not.toContain('backtest');
    expect(await toolNames(await httpSession(url, await sign({ scp: ['marketglass:execute'] })))).toContain('backtest');
  });

  test('a refusal leads a client to the issuer, and names the scope that it needs', async () => {
    const { url, issuer, sign, stderr } = await withIssuer();
    const path = '/.well-known/oauth-protected-resource/mcp';
    const metadata = `resource_metadata="https://mcp.example${path}"`;
    expect((await post(url, LIST)).headers['www-authenticate']).toContain(`scope="marketglass:read", ${metadata}`);
    expect(await post(url, callOf('backtest'), bearer(await sign()))).toMatchObject({
      status: 403,
      headers: { 'www-authenticate': `Bearer error="insufficient_scope", scope="marketglass:execute", ${metadata}` },
    });
    await vi.waitUntil(() => stderr().includes('"tool":"backtest","risk":"execute","decision":"deny"'), 9000);
    expect((await post(url, callOf('list_indicators'), bearer(await sign()))).status).toBe(200);
    const script = { symbol: 'BTC/USDT', timeframe: '1h', pine: 'indicator("x")' };
    expect((await post(url, callOf('bitget_get_indicators', script), bearer(await sign()))).status).toBe(403);
    expect(await (await fetch(new URL(path, url))).json()).toMatchObject({
      resource: audience,
      authorization_servers: [issuer],
    });
  });

  test.each(['/.well-known/oauth-authorization-server/team', '/team/.well-known/openid-configuration'])(
    'the keys are found through %s, and until then nobody is admitted and the token is not blamed',
    async (place) => {
      let named = '/other';
      const pagesOf = (keys, origin) => ({
        [place]: { issuer: origin + named, jwks_uri: `${origin}/certs` },
        '/certs': keys,
      });
      const { url, sign, stderr } = await withIssuer(pagesOf, '/team');
      expect((await post(url, LIST, bearer(await sign()))).status).toBe(503);
      await vi.waitUntil(() => /cannot be fetched.*is for the issuer/.test(stderr()), 9000);
      named = '/team';
      expect((await post(url, LIST, bearer(await sign()))).status).toBe(200);
    },
  );

  test('an issuer that is down admits nobody, and the log says why', async () => {
    const { url, sign, stderr } = await withIssuer(() => ({}));
    expect((await post(url, LIST, bearer(await sign()))).status).toBe(503);
    await vi.waitUntil(() => stderr().includes('jwks.json answered HTTP 404'), 9000);
  });
});

test('calls beyond the bound are refused, and those under way get an answer or a coded error as the server stops', async () => {
  const waiting = [];
  const { origin } = await listen((_, response) => waiting.push(response));
  const { environment } = (await (await loadDefinition('btse')).loadSimulator()).createSimulator();
  const server = await serveHttp('btse', ['--max-calls', '2'], { ...environment, BTSE_API_BASE_URL: origin });
  const { call, failure } = await httpSession(server.url);
  const slow = call('btse_get_open_orders', { market: 'spot' });
  await vi.waitUntil(() => waiting[0], { timeout: 9000 });
  const stuck = failure('btse_get_price', { symbol: 'BTC-PERP' });
  await vi.waitUntil(() => waiting[1], { timeout: 9000 });
  expect(await failure('btse_get_open_orders')).toMatchObject({ code: 'rate_limited', retry_after_ms: 1000 });

  const exitCode = server.stop();
  await vi.waitUntil(
    () =>
      fetch(new URL('/healthz', server.url)).then(
        ({ ok }) => !ok,
        () => true,
      ),
    { timeout: 9000 },
  );
  waiting[0].end('[]');
  expect(await slow).toMatchObject({ total: 0, complete: true });
  // A second signal ends the grace time at once.
  void server.stop();
  expect(await stuck).toMatchObject({ code: 'not_ready', retryable: true });
  expect(await exitCode).toBe(0);
  expect(server.stderr()).toContain('"tool":"btse_get_open_orders","risk":"read","decision":"allow","outcome":"ok"');
});
