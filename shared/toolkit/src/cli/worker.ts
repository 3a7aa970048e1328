import { invalidInput } from '@marketglass/core/errors';
import type { App } from '../app.ts';

export async function run(app: App): Promise<number> {
  const stopped = new Promise<void>((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
  if (!app.options.redisUrl) throw invalidInput("A worker needs MARKETGLASS_REDIS_URL, set to its servers' Redis.");
  const { whole, runtime } = await app.load();
  const { definition } = await whole();
  const serveQueue = definition.tools.find((tool) => tool.serveQueue)?.serveQueue;
  if (!serveQueue) throw invalidInput(`${definition.name} runs no sweeps, so it has no work for a worker.`);
  await serveQueue(runtime, stopped);
  return 0;
}
