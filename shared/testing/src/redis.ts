import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { freePort } from './loopback.ts';
import { scratchFolder } from './scratch.ts';

/** A real redis-server on loopback, stopped after the test. */
export async function startRedis(port?: number, settings: string[] = []) {
  port ??= await freePort();
  const child = spawn('redis-server', [
    '--bind',
    '127.0.0.1',
    '--port',
    `${port}`,
    '--save',
    '',
    '--dir',
    scratchFolder(),
    ...settings,
  ]);
  const exited = once(child, 'exit');
  const stop = async () => {
    child.kill('SIGKILL');
    await exited;
  };
  onTestFinished(stop);
  await new Promise((resolve, reject) => {
    child.stdout.on('data', (chunk) => `${chunk}`.includes('Ready to accept') && resolve(port));
    exited.then(() => reject(new Error('redis-server ended')), reject);
  });
  return { port, stop, child, env: { MARKETGLASS_REDIS_URL: `redis://127.0.0.1:${port}` } };
}
