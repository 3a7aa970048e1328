import { setTimeout as delay } from 'node:timers/promises';
import type { App } from './app.ts';

/** Under the 30 s after which orchestrators kill a process. */
const GRACE_MS = 25_000;
/** For the last answers to be written. A client that has stopped reading gets no longer. */
export const FLUSH_MS = 1000;

/** Resolves at the next SIGINT or SIGTERM. */
export const nextSignal = () =>
  new Promise<void>((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));

const after = (ms: number) => delay(ms, undefined, { ref: false });

/** Waits for the open calls to be answered. Those that outlast the grace time, or `hurried`, end with a coded error. */
export async function drain(app: App, answered: () => Promise<unknown>, hurried: Promise<void>): Promise<void> {
  await Promise.race([answered(), after(GRACE_MS), hurried]);
  app.interruptCalls();
  await Promise.race([answered(), after(FLUSH_MS)]);
}
