import { readFileSync } from 'node:fs';
import { ROOT, SERVERS } from '@marketglass/testing/servers';
import { describe, expect, test } from 'vitest';
import { unannouncedBreaks } from './changelog.ts';
import { generatedFor } from './files.ts';
import { releasedServers } from './released.ts';

test('no released server is gone without a changelog entry', () => {
  const gone = releasedServers(ROOT).filter((server) => !SERVERS.includes(server));
  expect(gone.flatMap((server) => unannouncedBreaks(ROOT, server, {}))).toEqual([]);
});

describe.each(SERVERS)('%s', (server) => {
  test('removes and narrows nothing that was released, unless the changelog gives the upgrade step', async () => {
    expect((await generatedFor(server)).breaks).toEqual([]);
  });

  test('has a current catalogue, surface and tool reference', async () => {
    for (const [path, text] of Object.entries((await generatedFor(server)).files)) {
      expect(readFileSync(path, 'utf8'), `${path} is stale: npm run generate`).toBe(text);
    }
  });
});
