import { CodedError, invalidInput } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { quote } from '@marketglass/core/secrets';
import { SECOND } from '@marketglass/core/time';
import { type JobState, jobsOf, newJobId, type Work } from '@marketglass/jobs/jobs';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { argumentReader } from '../arguments.ts';
import type { GuardedTool, Invocation } from '../boundary.ts';
import { log } from '../log.ts';
import { asCodedError, successResult } from '../result.ts';
import type { RawArguments, Tool } from '../tool.ts';
import { isGiven, splitJobArguments } from './job-arguments.ts';
import { jobInput, jobOutput } from './job-schemas.ts';

interface LongTool {
  server: string;
  tool: Tool;
  /** The tool as it is without jobs. */
  guarded: GuardedTool;
  runtime: Runtime;
}

function present(id: string, state: JobState, { demo }: Runtime): CallToolResult {
  if (state.status === 'completed') return state.result as CallToolResult;
  if (state.status === 'failed') throw new CodedError(state.code, state.message, state);
  return successResult({ ...(demo && { demo }), ...jobOutput.parse({ ...state, job_id: id }) }, undefined);
}

function noSuchJob(id: string, { disk, sharedStore }: Runtime): CodedError {
  const life = disk || sharedStore ? 'for up to 30 days' : 'until the server restarts';
  const advice = `Only your own jobs are kept, ${life}. Make the call again.`;
  return new CodedError('not_found', `There is no job ${quote(id, 40)}. ${advice}`);
}

function refuseOwnArguments(own: RawArguments): void {
  const names = Object.keys(own).filter((name) => isGiven(own[name]));
  if (names.length === 0) return;
  throw invalidInput(`job_id goes alone, or with wait_seconds or cancel. Leave out ${quote(names.join(', '), 200)}.`);
}

/** Adds `wait_seconds`, `job_id` and `cancel` to a tool. */
export function withJobs({ server, tool, guarded, runtime }: LongTool): GuardedTool {
  const jobs = jobsOf(runtime);
  const readOwnArguments = argumentReader(tool);
  const readJobArguments = argumentReader({ ...tool, input: jobInput, translate: (raw) => raw });

  function workFor(invocation: Invocation): Work {
    return async (args, controls) => {
      const reportProgress: Invocation['reportProgress'] = (update) => {
        controls.reportProgress(update);
        invocation.reportProgress(update);
      };
      try {
        return await guarded(args, { ...invocation, ...controls, reportProgress });
      } catch (error) {
        const isBug = !(error instanceof CodedError) && !controls.signal.aborted;
        if (isBug) log(`${tool.name} failed: ${error instanceof Error ? error.stack : error}`);
        throw asCodedError(error);
      }
    };
  }

  async function stateOf(raw: RawArguments, invocation: Invocation): Promise<[id: string, state: JobState]> {
    const { job, own } = splitJobArguments(raw);
    const { job_id: id, wait_seconds: seconds, cancel } = jobInput.parse(readJobArguments(job));
    const { caller, signal } = invocation;
    const waitMs = (seconds ?? 0) * SECOND;
    if (!('job_id' in job)) {
      if (cancel) throw invalidInput('cancel goes with the job_id of an earlier call.');
      // A mistake in the arguments is refused at once, and does not become a job.
      readOwnArguments(own);
      const key = { server, caller, id: newJobId() };
      return [key.id, await jobs.start(key, { tool: tool.name, args: own }, workFor(invocation), waitMs, signal)];
    }
    refuseOwnArguments(own);
    const key = { server, caller, id: id?.trim() ?? '' };
    const request = await jobs.find(key);
    if (!request) throw noSuchJob(key.id, runtime);
    if (request.tool !== tool.name) throw invalidInput(`That is a job of ${request.tool}. Pass job_id to that tool.`);
    if (cancel) return [key.id, await jobs.cancel(key, request)];
    return [key.id, await jobs.follow(key, request, workFor(invocation), waitMs, signal)];
  }

  return async (raw, invocation) => {
    const { job, own } = splitJobArguments(raw);
    const waitsToTheEnd = !('job_id' in job || 'wait_seconds' in job || readJobArguments(job).cancel);
    if (waitsToTheEnd) return await jobs.inQueue(invocation.caller, () => guarded(own, invocation));
    let isOpen = true;
    // A job goes on after its call, and no notification may follow a call's result.
    const reportProgress: Invocation['reportProgress'] = (update) => isOpen && invocation.reportProgress(update);
    try {
      return present(...(await stateOf(raw, { ...invocation, reportProgress })), runtime);
    } finally {
      isOpen = false;
    }
  };
}
