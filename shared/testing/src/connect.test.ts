import { expect, test } from 'vitest';
import { connect } from './connect.ts';
import { outputValidator } from './output-validator.ts';
import { sampleServer, sampleTool } from './sample-server.ts';

test('each schema checks its own results', () => {
  const isText = outputValidator.getValidator({ type: 'string' });
  const isNumber = outputValidator.getValidator({ type: 'number' });
  expect([isText('a'), isNumber('a'), isText(1), isNumber(1)].map(({ valid }) => valid)).toEqual([
    true,
    false,
    false,
    true,
  ]);
});

test("the client refuses a result that does not fit the tool's listed output schema", async () => {
  const { client, call } = await connect(sampleServer(sampleTool()));
  expect(await call('echo')).toMatchObject({ args: {} });

  const deliver = client.transport.onmessage;
  client.transport.onmessage = (reply) => deliver({ ...reply, result: { ...reply.result, structuredContent: {} } });
  await expect(call('echo')).rejects.toThrow(/output schema/);
});
