import { join } from 'node:path';
import { run } from '@marketglass/testing/checkout';
import { scratchFolder } from '@marketglass/testing/scratch';
import { ROOT } from '@marketglass/testing/servers';
import { test } from 'vitest';
import { expectInstallsAlone } from './support/installs.ts';

// Bitget's backtest needs a worker thread, WebAssembly and a font from the bundle. The release tries every server.
test('bitget installs alone from its tarball, with its notices', async () => {
  const folder = scratchFolder();
  const tarball = run(ROOT, 'npm', 'pack', '--silent', '--workspace', 'servers/bitget', '--pack-destination', folder);
  await expectInstallsAlone('bitget', join(folder, tarball.trim()));
});
