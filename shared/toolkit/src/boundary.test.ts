import { join } from 'node:path';
import { connect } from '@marketglass/testing/connect';
import { sampleServer, sampleTool } from '@marketglass/testing/sample-server';
import { scratchFolder } from '@marketglass/testing/scratch';
import { expect, test, vi } from 'vitest';

const running = (run, setup = {}) => connect(sampleServer(sampleTool({ run })), setup);

test('the text is the structured result, compact, without keys that the schema lacks', async () => {
  const { raw } = await running(async () => ({ args: [1], stray: true }));
  expect(await raw('echo')).toEqual({
    content: [{ type: 'text', text: '{"args":[1]}' }],
    structuredContent: { args: [1] },
  });
});

test('a key is redacted from data, and a number that spells one stays a number', async () => {
  const { call } = await running(async () => ({ args: ['key 12345678', 12345678] }), {
    env: { SAMPLE_KEY: '12345678' },
  });
  expect(await call('echo')).toEqual({ args: ['key [redacted]', 12345678] });
});

test("a further account's key is redacted before any account is opened, and other variables are not", async () => {
  const env = { SAMPLE_MY_BOT_KEY: ' bot-key-1234 ', SAMPLE_BOT_LABEL: 'bot-label', OTHER_BOT_KEY: 'other-words' };
  const { call } = await running(async () => ({ args: ['bot-key-1234', 'bot-label', 'other-words'] }), { env });
  expect(await call('echo')).toEqual({ args: ['[redacted]', 'bot-label', 'other-words'] });
});

test('a key in a file is redacted before any request has read it, and a missing file stops no other call', async () => {
  const folder = scratchFolder({ key: 'filed-key-1234\n' });
  const env = { SAMPLE_BOT_KEY_FILE: join(folder, 'key'), SAMPLE_OLD_KEY_FILE: join(folder, 'missing') };
  const { call } = await running(async () => ({ args: ['filed-key-1234'] }), { env });
  expect(await call('echo')).toEqual({ args: ['[redacted]'] });
});

test('an unexpected failure is coded and redacted', async () => {
  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const { failure } = await running(() => Promise.reject(new Error('lost sample/key+1234')));
  expect(await failure('echo')).toMatchObject({
    code: 'internal',
    message: expect.stringContaining('lost [redacted]'),
  });
  expect(stderr.mock.calls.join()).toContain('lost [redacted]');
  stderr.mockRestore();
});

test('an answer over 40,000 characters is refused, not cut', async () => {
  const { failure } = await running(async () => ({ args: 'x'.repeat(40_000) }));
  expect((await failure('echo')).code).toBe('limit_exceeded');
});

test('a tool that ignores its signal still ends at the deadline', async () => {
  const { failure } = await running(() => new Promise(() => {}), { timing: { callMs: 20 } });
  expect(await failure('echo')).toMatchObject({ code: 'timeout', retryable: true });
});

test('progress reaches the client, and its cancellation reaches the tool', async () => {
  let toolSignal: AbortSignal;
  const { client } = await running((_, { reportProgress, signal }) => {
    toolSignal = signal;
    for (const progress of [1, 1, 2]) reportProgress({ progress, total: 3 });
    return new Promise(() => {});
  });
  const seen = [];
  const cancel = new AbortController();
  const onprogress = ({ progress }) => seen.push(progress) === 2 && cancel.abort();
  await expect(client.callTool({ name: 'echo' }, { onprogress, signal: cancel.signal })).rejects.toThrow();
  await vi.waitUntil(() => toolSignal.aborted);
  expect(seen).toEqual([1, 2]);
});

test('demo results and demo errors are labelled', async () => {
  const { call, failure } = await running(async () => ({ args: 1 }), { args: ['--demo'] });
  expect(await call('echo')).toEqual({ demo: true, args: 1 });
  expect((await failure('echo', { stray: 1 })).message).toMatch(/^\[demo\] /);
});
