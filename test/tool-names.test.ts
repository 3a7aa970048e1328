import { invalidInput } from '@marketglass/core/errors';
import { connect } from '@marketglass/testing/connect';
import { sampleServer, sampleTool } from '@marketglass/testing/sample-server';
import { policyFile } from '@marketglass/testing/scratch';
import { loadDefinition, SERVERS } from '@marketglass/testing/servers';
import { expect, test } from 'vitest';
import { z } from 'zod';

const PREFIXED = { args: ['--prefix-tools'] };

/** Words that are shaped like the name of one of our tools. */
const TOOL_LIKE = /\b(?:[a-z]+_)?(?:get|list|read|run|stop|analyze|compare)_[a-z_]+\b|(?<=`)\w*backtest(?=`)/g;

/** A function of a Python strategy, and a tool that the Pine guide offers only "where the server has it". */
const NOT_PROMISED = ['get_token', 'get_indicators'];

async function everythingSaidBy({ client }) {
  const { prompts } = await client.listPrompts();
  const filled = prompts.map(({ name, arguments: wanted }) =>
    client.getPrompt({ name, arguments: Object.fromEntries(wanted.map((one) => [one.name, 'x'])) }),
  );
  const { resources } = await client.listResources();
  const guides = resources
    .filter(({ mimeType }) => mimeType === 'text/markdown')
    .map(({ uri }) => client.readResource({ uri }));
  const { tools } = await client.listTools();
  const texts = [client.getInstructions(), tools.map(({ description }) => description), prompts];
  return { tools, text: JSON.stringify([texts, await Promise.all([...filled, ...guides])]) };
}

test.each(SERVERS)(
  'descriptions, prompts and guides of %s name only tools that it lists, with or without the prefix',
  async (server) => {
    const definition = await loadDefinition(server);
    for (const setup of [{}, PREFIXED]) {
      const session = await connect(definition, setup);
      const { tools, text } = await everythingSaidBy(session);
      const names = tools.map(({ name }) => name);
      const schemas = JSON.stringify(tools.map(({ inputSchema, outputSchema }) => [inputSchema, outputSchema]));
      const mentioned = text.match(TOOL_LIKE).filter((word) => !schemas.includes(`"${word}"`));
      expect(mentioned.filter((word) => ![...names, ...NOT_PROMISED].includes(word))).toEqual([]);
      const { contents } = await session.client.readResource({ uri: 'marketglass://catalogue' });
      expect(JSON.parse(contents[0].text).tools.map(({ name }) => name)).toEqual(names);
    }
  },
);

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
  const { call, failure, raw } = await connect(server, PREFIXED);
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

test('the prompts for the main jobs keep what the user wrote, and are listed only where their tools are', async () => {
  const bitget = await loadDefinition('bitget');
  const namesOn = async ({ client }) => (await client.listPrompts()).prompts.map(({ name }) => name);
  const session = await connect(bitget, PREFIXED);
  expect(await namesOn(session)).toEqual(['morning_check', 'review_backtest', 'test_pine_script']);
  expect(await namesOn(await connect(bitget, { args: ['--max-risk', 'read'] }))).toEqual(['morning_check']);

  const script = 'strategy("{symbol}") // for run_parameter_sweep';
  const { messages } = await session.client.getPrompt({ name: 'test_pine_script', arguments: { script } });
  expect(messages[0].content.text).toMatch(
    /^Call `bitget_backtest` .* symbol BTC\/USDT, .* bitget_run_parameter_sweep /,
  );
  expect(messages[0].content.text.split('\n').at(-1)).toBe(script);
});

test('a missing resource and a list cursor that is not ours are invalid params', async () => {
  const { client } = await connect(await loadDefinition('btse'));
  for (const uri of ['btse://nothing', 'btse://price/NOSUCH-PERP', 'btse://account/nobody/summary']) {
    await expect(client.readResource({ uri }), uri).rejects.toMatchObject({ code: -32602 });
  }
  for (const list of ['listTools', 'listPrompts', 'listResources', 'listResourceTemplates']) {
    await expect(client[list]({ cursor: 'stale' }), list).rejects.toMatchObject({ code: -32602 });
  }
});
