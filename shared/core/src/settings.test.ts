import { join } from 'node:path';
import { connect } from '@marketglass/testing/connect';
import { sampleVenueServer } from '@marketglass/testing/sample-venue';
import { scratchFolder } from '@marketglass/testing/scratch';
import { expect, test } from 'vitest';

const withKeyFile = (content) =>
  connect(sampleVenueServer, {
    env: { SAMPLE_KEY: undefined, SAMPLE_KEY_FILE: join(scratchFolder({ key: content }), 'key') },
  });

test('a key is read from a file as Notepad saves it', async () => {
  const { call, requests } = await withKeyFile('\uFEFFmy-sample-key\r\n');
  await call('get_value');
  expect(requests[0].headers.key).toBe('my-sample-key');
});

test.each([
  ['nothing', '\n', 'is empty'],
  ['a comment', '# mine\nmy-sample-key', 'the key alone'],
  ['its name', 'SAMPLE_KEY=my-sample-key', 'the key alone'],
  ['quotation marks', '"my-sample-key"', 'the key alone'],
  ['curly ones', '“my-sample-key”', 'the key alone'],
  ['UTF-16', Buffer.from('\uFEFFmy-sample-key', 'utf16le'), 'UTF-8'],
])('a key file with %s is named as the cause, and nothing is sent', async (_, content, cause) => {
  const { failure, requests } = await withKeyFile(content);
  const { code, message } = await failure('get_value');
  expect([code, requests]).toEqual(['not_configured', []]);
  expect(message).toMatch(new RegExp(`SAMPLE_KEY_FILE.*${cause}`));
  expect(message).not.toContain('my-sample-key');
});
