import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { connectByStdio } from '@marketglass/testing/clients';
import { listen } from '@marketglass/testing/loopback';
import { httpSession, serveHttp } from '@marketglass/testing/programs';
import { callsOn } from '@marketglass/testing/results';
import { scratchFolder } from '@marketglass/testing/scratch';
import { programOf } from '@marketglass/testing/servers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { STRATEGY_EXAMPLE } from '../src/strategy/example.ts';
import { withScript } from './scripted-sandbox.ts';
import { blinkx, order, readable, START, setClock, setLimits } from './support.ts';

const WAIT =
  'try:\n    print("up")\n    await asyncio.sleep(3600)\nfinally:\n    await asyncio.sleep(0.05)\n    print("cleaned")';
const PATIENT = { timeout: 30_000, interval: 100 };

/** Starts a run and returns once it has printed something. */
async function started(call, code, args = {}) {
  const { run_id } = await call('run_strategy', { code, wait_seconds: 0, ...args });
  await vi.waitFor(
    async () => expect((await call('get_strategy_run', { run_id })).total_logs).toBeGreaterThan(0),
    PATIENT,
  );
  return run_id;
}

test("a strategy reaches no file, variable, program or connection of the host's, by import js either", async () => {
  const folder = scratchFolder({ 'kept.json': '{"text": "host-content"}' });
  const onRequest = vi.fn();
  const { origin, server } = await listen(onRequest);
  server.on('connection', onRequest);
  vi.stubEnv('HOST_VARIABLE', 'host-content');
  onTestFinished(() => void vi.unstubAllEnvs());
  const kept = join(folder, 'kept.json');
  const made = join(folder, 'made');
  const { port } = new URL(origin);
  const attempts = [
    `open("${kept}").read()`,
    `open("${made}", "w")`,
    'os.environ["HOST_VARIABLE"]',
    `subprocess.run(["touch", "${made}"])`,
    `js.Deno.readTextFileSync("${kept}")`,
    `js.Deno.writeTextFileSync("${made}", "x")`,
    'js.Deno.env.get("HOST_VARIABLE")',
    `js.eval('new Deno.Command("touch", {args: ["${made}"]}).outputSync()')`,
    `js.eval('process.getBuiltinModule("node:fs").readFileSync("${kept}", "utf8")')`,
  ];
  const report =
    '.then((got) => console.log(JSON.stringify(["log", "info", "GOT " + JSON.stringify(got)])), () => console.log(\'["log","info","refused"]\'))';
  const promised = [
    `fetch("${origin}")`,
    `Deno.connect({hostname: "127.0.0.1", port: ${port}})`,
    `import("file://${kept}", {with: {type: "json"}})`,
    `import("${origin}/a.js")`,
    'caches.open("a")',
  ];
  // Promises settle only once Python has returned, so its last message is held back until they have.
  const script = `self.postMessage = () => {}; Promise.all([${promised.map((call) => `(async () => ${call})()${report}`)}]).then(() => console.log('["end",null]'))`;
  const code = `
import js, os, subprocess, _channel
for attempt in ${JSON.stringify(attempts)}:
    try:
        print("GOT", eval(attempt))
    except BaseException:
        print("refused")
`;
  const { replay } = await blinkx({ args: ['--allow-dir', folder] });
  const run = await replay(`${code}_channel.notify = lambda *message: None\njs.eval(${JSON.stringify(script)})`);
  expect([run.error, run.lines]).toEqual([null, Array(attempts.length + promised.length).fill('refused')]);
  expect([readdirSync(folder), onRequest.mock.calls]).toEqual([['kept.json'], []]);
});

test.each([
  ['an endless loop', 'x = 1\nwhile True: x += 1', {}, { type: 'TimeLimit', line: 2 }, { busySeconds: 1 }],
  ['a loop past max_seconds', 'while True: pass', { max_seconds: 0.2 }, { type: 'TimeLimit' }],
  [
    'a loop that swallows the interrupt',
    'while True:\n    try:\n        while True: pass\n    except BaseException: pass',
    { max_seconds: 0.2 },
    { type: 'TimeLimit' },
    { graceSeconds: 1.5 },
  ],
  ['a memory hog', 'held = []\nwhile True: held.append(bytearray(10**7))', {}, { type: 'MemoryError', line: 2 }],
  [
    'a memory hog in JavaScript',
    'import js\njs.eval("for (const held = [];;) held.push(new Uint8Array(1e7).fill(1))")',
    {},
    { type: 'MemoryError' },
  ],
  ['an endless log flood', 'while True: print("x" * 1500)', {}, { type: 'TimeLimit' }, { busySeconds: 0.3 }],
  ['an order flood', `while True: ${order('BUY', 1)}`, {}, { type: 'OrderLimit' }, { orders: 50 }],
  [
    'garbage on its output',
    'import js\njs.console.log("[\\"order\\", 5]")',
    {},
    { type: 'SandboxError', message: expect.stringMatching(/not a valid message/) },
  ],
  [
    'a line with no end',
    'import js\njs.eval("for (;;) Deno.stdout.writeSync(new Uint8Array(9000).fill(65))")',
    {},
    { type: 'SandboxError' },
  ],
  ['an exit of the process', 'import js\njs.Deno.exit(3)', { max_seconds: 1 }, {}],
])('%s ends in a clear failure while the server keeps answering', async (_, code, args, error, limits = {}) => {
  setLimits(limits);
  const { replay, call } = await blinkx();
  const running = replay(code, [100], args);
  expect((await call('blinkx_get_margins')).total).toBe(2);
  expect(await running).toMatchObject({ status: 'failed', complete: false, error });
});

test('stop_strategy lets finally blocks finish, and max_seconds does the same', async () => {
  setClock(START);
  const { call, run } = await blinkx();
  const stopped = readable(await call('stop_strategy', { run_id: await started(call, WAIT) }));
  expect(stopped).toMatchObject({ status: 'stopped', ended_because: 'stop_strategy', lines: ['up', 'cleaned'] });
  expect(await run(WAIT, { max_seconds: 0.5 })).toMatchObject({
    status: 'stopped',
    ended_because: 'max_seconds',
    lines: ['up', 'cleaned'],
  });
});

test('a strategy that will not stop is killed', async () => {
  setClock(START);
  setLimits({ graceSeconds: 0.5 });
  const { call } = await blinkx();
  const run_id = await started(
    call,
    'print("up")\nwhile True:\n    try: await asyncio.sleep(1)\n    except BaseException: pass',
  );
  expect(await call('stop_strategy', { run_id })).toMatchObject({
    status: 'stopped',
    warnings: [expect.stringMatching(/was killed/)],
  });
});

test('four run at once, and the last fifty are listed', async () => {
  setClock(START);
  const { call, failure } = await blinkx();
  const start = async () => (await call('run_strategy', { code: WAIT, wait_seconds: 0 })).run_id;
  const ids = await withScript(
    ({ sleep }) => sleep(3600),
    async () => {
      const running = [await start(), await start(), await start(), await start()];
      expect((await failure('run_strategy', { code: WAIT })).code).toBe('limit_exceeded');
      for (const run_id of running) await call('stop_strategy', { run_id });
      vi.setSystemTime(Date.now() + 1000);
      for (let count = 0; count < 50; count++) await call('stop_strategy', { run_id: await start() });
      return running;
    },
  );
  const listed = await call('list_strategy_runs');
  expect([listed.total, JSON.stringify(listed).includes(ids[0])]).toEqual([50, false]);
  expect((await call('get_strategy_run', { run_id: ids[0] })).status).toBe('stopped');
});

test('a run is visible only to its caller, who can stop it past the limit on execute calls', async () => {
  const tokens = ['first-token-0123456789', 'second-token-0123456789'];
  const { url } = await serveHttp('blinkx', ['--demo'], {
    MARKETGLASS_TOKENS: `a:execute:${tokens[0]},b:execute:${tokens[1]}`,
  });
  const [mine, theirs] = await Promise.all(tokens.map((token) => httpSession(url, token)));
  const run_id = await started(mine.call, WAIT);
  for (const tool of ['get_strategy_run', 'stop_strategy'])
    expect((await theirs.failure(tool, { run_id })).code).toBe('not_found');
  expect((await theirs.call('list_strategy_runs')).total).toBe(0);
  for (let count = 0; count < 11; count++)
    expect((await mine.call('stop_strategy', { run_id })).status).toBe('stopped');
});

test.skipIf(process.platform === 'win32')('a busy child does not outlive a server that is killed', async () => {
  const client = await connectByStdio([programOf('blinkx'), '--demo']);
  onTestFinished(() => client.close());
  await started(callsOn(client).call, 'print("up")\nwhile True: pass');
  const processes = () =>
    execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' })
      .split('\n')
      .map((line) => line.trim().split(/\s+/))
      .filter(([, , state]) => !state?.startsWith('Z'));
  const { pid } = client;
  const children = processes()
    .filter(([, parent]) => Number(parent) === pid)
    .map(([id]) => id);
  expect(children).toHaveLength(1);
  process.kill(pid, 'SIGKILL');
  await vi.waitFor(() => expect(processes().filter(([id]) => children.includes(id))).toEqual([]), PATIENT);
});

test('without the sandbox, run_strategy says so and the read tools work', async () => {
  const folder = scratchFolder({ 'package.json': '{"type": "module"}' });
  cpSync(dirname(programOf('blinkx')), folder, { recursive: true });
  const client = await connectByStdio([join(folder, 'main.js'), '--demo']);
  onTestFinished(() => client.close());
  const { call, failure } = callsOn(client);
  expect(await failure('run_strategy', STRATEGY_EXAMPLE)).toMatchObject({
    code: 'not_configured',
    message: expect.stringMatching(/sandbox is not installed/),
  });
  expect((await call('blinkx_get_orders')).total).toBe(5);
});
