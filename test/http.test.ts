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
const callOf = (name) => ({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: {} } });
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
  test('are needed for MCP and metrics, but not for health', async () => {
    const { url } = await serveHttp('btse', ['--demo'], { MARKETGLASS_TOKENS });
    expect(await post(url, LIST)).toMatchObject({
      status: 401,
      headers: { 'www-authenticate': 'Bearer realm="marketglass"' },
    });
    expect((await post(url, LIST, bearer(`${TOKENS.ann}x`))).status).toBe(401);
    expect((await post(url, LIST, bearer(TOKENS.ann))).status).toBe(200);
    expect((await fetch(new URL('/metrics', url))).status).toBe(401);
    expect((await fetch(new URL('/healthz', url))).status).toBe(200);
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

  async function withIssuer(keysStatus = 200) {
    const { publicKey, privateKey } = await generateKeyPair('ES256');
    const keys = JSON.stringify({ keys: [await exportJWK(publicKey)] });
    const { origin: issuer } = await listen((_, response) => response.writeHead(keysStatus).end(keys));
    const { url } = await serveHttp('bitget', ['--demo', '--jwt-issuer', issuer, '--jwt-audience', audience]);
    const usual = { iss: issuer, aud: audience, sub: 'ann', exp: Date.now() / 1000 + 600, scope: 'marketglass:read' };
    const sign = (claims = {}, key = privateKey) =>
      new SignJWT({ ...usual, ...claims }).setProtectedHeader({ alg: 'ES256' }).sign(key);
    return { url, issuer, sign };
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

  test('a refusal leads a client to the issuer', async () => {
    const { url, issuer } = await withIssuer();
    const path = '/.well-known/oauth-protected-resource/mcp';
    expect((await post(url, LIST)).headers['www-authenticate']).toContain(
      `resource_metadata="https://mcp.example${path}"`,
    );
    expect(await (await fetch(new URL(path, url))).json()).toMatchObject({
      resource: audience,
      authorization_servers: [issuer],
    });
  });

  test('an issuer that is down admits nobody, and does not blame the token', async () => {
    const { url, sign } = await withIssuer(500);
    expect((await post(url, LIST, bearer(await sign()))).status).toBe(503);
  });
});

test('calls beyond the bound are refused, and one under way is answered before the server stops', async () => {
  const waiting = [];
  const { origin } = await listen((_, response) => waiting.push(response));
  const { environment } = (await (await loadDefinition('btse')).loadSimulator()).createSimulator();
  const server = await serveHttp('btse', ['--max-calls', '1'], { ...environment, BTSE_API_BASE_URL: origin });
  const { call, failure } = await httpSession(server.url);
  const slow = call('btse_get_open_orders', { market: 'spot' });
  await vi.waitUntil(() => waiting[0], { timeout: 9000 });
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
  expect(await exitCode).toBe(0);
  expect(server.stderr()).toContain('"tool":"btse_get_open_orders","risk":"read","decision":"allow","outcome":"ok"');
});
