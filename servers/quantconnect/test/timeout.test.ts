import { expect, test } from 'vitest';
import { quantconnect } from './support.ts';

test('a reply may take three times as long as on other venues, which by default is 30 s', async () => {
  const { failure } = await quantconnect({ venue: () => new Promise(() => {}), timing: { requestMs: 10 } });
  expect(await failure('read_account')).toMatchObject({
    code: 'timeout',
    message: expect.stringContaining('in 0.03 s'),
  });
});
