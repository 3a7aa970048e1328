import { bundleWorkerThreads } from '@marketglass/testing/worker-threads';
import { Piscina } from 'piscina';
import { atRealPace } from './clock.ts';

/** A thread takes ten times as long to start as a backtest to run, so the run's many servers share theirs. */
export function shareThreads(): void {
  bundleWorkerThreads();
  const { run } = Piscina.prototype;
  const shared = new Piscina({ name: 'run', minThreads: 0, maxThreads: 1, idleTimeout: Infinity, atomics: 'disabled' });
  Piscina.prototype.run = (task, options) => atRealPace(run.call(shared, task, options));
}
