import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export function bareNodeMs(): number {
  const start = performance.now();
  execFileSync(process.execPath, ['-e', '0'], { env: getDefaultEnvironment() });
  return performance.now() - start;
}

/** In units of 2^20 bytes. Needs `ps`, so Linux or macOS. */
export function residentMegabytes(pid: number | null | undefined): number {
  return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' })) / 1024;
}

/** User and system time so far, of all threads. Needs Linux, which counts it in ticks of 10 ms. */
export function cpuMs(pid: number | null | undefined): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
    .replace(/^.*\) /, '')
    .split(' ');
  return 10 * (Number(fields[11]) + Number(fields[12]));
}

/** The process's peak resident memory so far. Needs Linux. */
export function peakMegabytes(pid: number | null | undefined): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}

export async function timed<T>(work: () => T | Promise<T>): Promise<{ ms: number; value: T }> {
  const start = performance.now();
  const value = await work();
  return { ms: performance.now() - start, value };
}

/** The median time of `rounds` runs, one after another. */
export async function medianMs(rounds: number, work: () => unknown): Promise<number> {
  const times = [];
  for (let round = 0; round < rounds; round++) times.push((await timed(work)).ms);
  return median(times);
}

/** If the target is missed, says so and makes the benchmark exit with 1. */
export function requireTarget(isMet: boolean, target: string): void {
  if (isMet) return;
  console.error(`Missed the target: ${target}.`);
  process.exitCode = 1;
}
