// Rewrites each server's catalogue, public surface and tool reference.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { SERVERS } from '@marketglass/testing/servers';
import { generatedFor } from './generate/files.ts';

for (const server of SERVERS) {
  const { breaks, files } = await generatedFor(server);
  if (breaks.length > 0) {
    const advice = 'Undo that or, where users gain, put these lines in a CHANGELOG.md entry with an **Upgrade:** step:';
    console.error([`${server} would break programs written against a release. ${advice}`, ...breaks].join('\n  '));
    process.exitCode = 1;
    continue;
  }
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}
