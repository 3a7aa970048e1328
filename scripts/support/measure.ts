import { execFileSync } from 'node:child_process';

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** In units of 2^20 bytes. Needs `ps`, so Linux or macOS. */
export function residentMegabytes(pid: number | null | undefined): number {
  return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' })) / 1024;
}

/** User and system time so far. */
export function cpuSeconds(pid: number | null | undefined): number {
  const clock = execFileSync('ps', ['-o', 'time=', '-p', String(pid)], { encoding: 'utf8' });
  return clock.split(':').reduce((seconds, part) => seconds * 60 + Number(part), 0);
}
