import { setTimeout } from 'node:timers/promises';
import { cacheOf, KEEP } from '@marketglass/store/cache';
import { connect } from '@marketglass/testing/connect';
import { sampleServer, sampleTool } from '@marketglass/testing/sample-server';
import { scratchFolder } from '@marketglass/testing/scratch';
import { expect, test } from 'vitest';
import { z } from 'zod';

/** A tool that reads one cached value and answers with how many times it has run. */
async function countingRuns({ keepMs = KEEP.forever, alsoRead = async (_runtime) => {}, parts = {}, args = [] } = {}) {
  let runs = 0;
  const tool = sampleTool({
    routes: [{ api: 'sample', method: 'GET', path: '/value' }],
    input: z.object({ page: z.int().optional() }),
    async run(_, { runtime }) {
      await cacheOf(runtime).load('value', keepMs, async () => 1);
      await alsoRead(runtime);
      return { args: ++runs };
    },
    ...parts,
  });
  const { call } = await connect(sampleServer(tool), { args });
  const run = async (given?) => (await call('echo', given)).args;
  return { run, firstThree: [await run(), await run(), await run()] };
}

test('a result made wholly from the cache answers the same call again, and no other', async () => {
  const { run, firstThree } = await countingRuns();
  expect(firstThree).toEqual([1, 2, 2]);
  expect(await run({ page: 2 })).toBe(3);
});

test.each([
  ['the data under it', 700, 750],
  ['2 s, even when its data stays for ever', KEEP.forever, 2050],
])('it does not outlive %s', async (_, keepMs, waitMs) => {
  const { run, firstThree } = await countingRuns({ keepMs });
  await setTimeout(waitMs);
  expect(await run()).toBe(firstThree[2] + 1);
});

test('a result with a failed part is never reused', async () => {
  const failing = () => Promise.reject(new Error('no'));
  const alsoRead = (runtime) => cacheOf(runtime).load('other', KEEP.live, failing).catch(String);
  expect((await countingRuns({ alsoRead })).firstThree).toEqual([1, 2, 3]);
});

test('nor is one that looked at a file', async () => {
  const args = ['--allow-dir', scratchFolder({ 'a.txt': 'a' })];
  const alsoRead = (runtime) => runtime.files.locate('a.txt');
  expect((await countingRuns({ alsoRead, args })).firstThree).toEqual([1, 2, 3]);
});

test('nor is that of an execute tool', async () => {
  const parts = { risk: 'execute', riskReason: 'It counts.' };
  expect((await countingRuns({ parts })).firstThree).toEqual([1, 2, 3]);
});
