import { normalizeName } from '@marketglass/core/names';
import type { RawArguments } from '../tool.ts';

const JOB_ARGUMENTS = ['wait_seconds', 'job_id', 'cancel'];

export const isGiven = (value: unknown) => value !== null && value !== undefined && value !== '';

/** Parts the arguments about a job, in any spelling, from the tool's own. */
export function splitJobArguments(raw: RawArguments): { job: RawArguments; own: RawArguments } {
  const entries = Object.entries(raw).map(([name, value]) => {
    const jobName = JOB_ARGUMENTS.find((candidate) => normalizeName(candidate) === normalizeName(name));
    return { name, jobName, value };
  });
  return {
    job: Object.fromEntries(
      entries.flatMap(({ jobName, value }) => (jobName && isGiven(value) ? [[jobName, value]] : [])),
    ),
    own: Object.fromEntries(entries.flatMap(({ name, jobName, value }) => (jobName ? [] : [[name, value]]))),
  };
}

/** Such a call asks about work that has been counted already, and can begin no other. */
export const namesJob = (raw: RawArguments) => 'job_id' in splitJobArguments(raw).job;
