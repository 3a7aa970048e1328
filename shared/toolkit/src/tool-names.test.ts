import { invalidInput } from '@marketglass/core/errors';
import { connect } from '@marketglass/testing/connect';
import { sampleServer, sampleTool } from '@marketglass/testing/sample-server';
import { policyFile } from '@marketglass/testing/scratch';
import { expect, test } from 'vitest';
import { z } from 'zod';

const HINT = 'The backtest "get_rows" in runs/get_rows.json is cut. Call get_rows or `backtest`.';
const RENAMED = 'The backtest "get_rows" in runs/get_rows.json is cut. Call sample_get_rows or `sample_backtest`.';

const server = sampleServer(
  sampleTool({
    name: 'get_rows',
    output: z.object({ name: z.string(), warnings: z.array(z.string()) }),
    run: async () => ({ name: 'get_rows', warnings: [HINT] }),
  }),
  sampleTool({ name: 'backtest', run: () => Promise.reject(invalidInput(HINT)) }),
  sampleTool({ name: 'sample_echo' }),
);

test("hints in results and errors follow the prefix, and users' own text does not", async () => {
  const { call, failure, raw } = await connect(server, { args: ['--prefix-tools'] });
  expect(await call('sample_get_rows')).toEqual({ name: 'get_rows', warnings: [RENAMED] });
  expect((await failure('sample_backtest')).message).toBe(RENAMED);
  await expect(raw('get_rows')).rejects.toMatchObject({ code: -32602 });
  expect((await (await connect(server)).call('get_rows')).warnings).toEqual([HINT]);
});

test('a policy goes by the prefixed names, and one that does not is refused', async () => {
  const hiding = (name) => ({
    args: ['--prefix-tools', '--policy', policyFile({ version: '1', default: 'allow', hide: [name] })],
  });
  const { tools } = await (await connect(server, hiding('sample_backtest'))).client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(['sample_get_rows', 'sample_echo']);
  await expect(connect(server, hiding('backtest'))).rejects.toThrow('Did you mean "sample_backtest"');
});
