import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { generatedFor } from '../scripts/generate/files.ts';
import { SERVERS } from '../scripts/support/servers.ts';

describe.each(SERVERS)('%s', (server) => {
  test('removes and narrows nothing that was released', async () => {
    expect((await generatedFor(server)).breaks).toEqual([]);
  });

  test('has a current catalogue, surface and tool reference', async () => {
    for (const [path, text] of Object.entries((await generatedFor(server)).files)) {
      expect(readFileSync(path, 'utf8'), `${path} is stale: npm run generate`).toBe(text);
    }
  });
});
