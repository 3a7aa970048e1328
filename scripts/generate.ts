// Rewrites each server's catalogue, public surface and tool reference. It will not write over a break.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { generatedFor } from './generate/files.ts';
import { SERVERS } from './support/servers.ts';

for (const server of SERVERS) {
  const { breaks, files } = await generatedFor(server);
  if (breaks.length > 0) {
    console.error([`${server} would break programs written against its last release:`, ...breaks].join('\n  '));
    process.exitCode = 1;
    continue;
  }
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}
