import { join } from 'node:path';
import { bareCopy, run } from '@marketglass/testing/checkout';
import { startHttpProgram } from '@marketglass/testing/http-program';
import { httpSession } from '@marketglass/testing/programs';
import { scratchFolder } from '@marketglass/testing/scratch';
import { SERVERS } from '@marketglass/testing/servers';
import { expect, onTestFinished, test } from 'vitest';
import { heaviestCall } from './support/installs.ts';

test.each(SERVERS)("%s builds and serves by the Dockerfile's steps", async (server) => {
  const folder = scratchFolder();
  run(bareCopy(), 'sh', 'scripts/pack/image-files.sh', server, folder);
  const program = await startHttpProgram([join(folder, 'server')], { MARKETGLASS_HTTP: '0', MARKETGLASS_DEMO: '1' });
  onTestFinished(async () => void (await program.stop()));
  const { name, args, expected } = await heaviestCall(server);
  expect(await (await httpSession(program.url)).call(name, args)).toMatchObject(expected);
});
