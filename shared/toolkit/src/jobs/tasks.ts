// The tasks extension of MCP. A task is a job under another name, so each method is a call of the job's own tool.
import { DAY, isoTime } from '@marketglass/core/time';
import { jobsOf } from '@marketglass/jobs/jobs';
import { type CallToolResult, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { App, Call } from '../app.ts';
import type { ToolEntry } from '../manifest.ts';
import { textOf } from '../result.ts';
import type { RawArguments } from '../tool.ts';
import { splitJobArguments } from './job-arguments.ts';
import { jobOutput } from './job-schemas.ts';

const TERMS = { ttlMs: 30 * DAY, pollIntervalMs: 500 };

/** Begins a task, unless the arguments ask for a job in the other way or are refused. */
export async function callAsTask(app: App, tool: ToolEntry, args: RawArguments, call: Call): Promise<CallToolResult> {
  const { job, own } = splitJobArguments(args);
  if ('job_id' in job || 'wait_seconds' in job) return await app.callTool(tool, args, call);
  const result = await app.callTool(tool, { ...own, ...job, wait_seconds: 0 }, call);
  const { data: started } = jobOutput.safeParse(result.structuredContent);
  if (!started) return result;
  const now = isoTime(Date.now());
  const task = { taskId: started.job_id, status: 'working', createdAt: now, lastUpdatedAt: now, ...TERMS };
  return { resultType: 'task', ...task, content: [] };
}

async function findTask(app: App, id: string, { caller }: Call) {
  const jobs = jobsOf((await app.load()).runtime);
  const key = { server: app.manifest.name, caller: caller.name, id };
  const request = await jobs.find(key);
  const tool = app.manifest.tools.find(({ name }) => name === request?.tool);
  if (!request || !tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'Task not found');
  return { tool, createdAt: request.createdAt, readEnding: () => jobs.endingOf(key) };
}

async function getTask(app: App, taskId: string, call: Call) {
  const { tool, createdAt, readEnding } = await findTask(app, taskId, call);
  const result = await app.callTool(tool, { job_id: taskId }, call);
  const task = { taskId, createdAt, lastUpdatedAt: isoTime(Date.now()), ...TERMS };
  const { data: job } = jobOutput.safeParse(result.structuredContent);
  if (job?.status === 'running') {
    const statusMessage = job.message ?? (job.total && `${job.progress} of ${job.total}`);
    return { ...task, status: 'working', ...(statusMessage && { statusMessage }) };
  }
  const ending = await readEnding();
  // It was this look at the task that failed, and not the task.
  if (!ending || (result.isError && ending.status !== 'failed')) {
    throw new ProtocolError(ProtocolErrorCode.InternalError, textOf(result));
  }
  const ended = { ...task, lastUpdatedAt: ending.endedAt };
  // A tool's error is a result too. The status "failed" is for errors of the protocol.
  if (job?.status === 'cancelled') return { ...ended, status: 'cancelled' };
  return { ...ended, status: 'completed', result: { resultType: 'complete', ...result } };
}

async function cancelTask(app: App, taskId: string, call: Call) {
  const { tool, readEnding } = await findTask(app, taskId, call);
  const result = await app.callTool(tool, { job_id: taskId, cancel: true }, call);
  if (!(await readEnding())) throw new ProtocolError(ProtocolErrorCode.InternalError, textOf(result));
  return {};
}

/** No task of ours asks for input, and answers to what was not asked are ignored. */
async function updateTask(app: App, taskId: string, call: Call) {
  await findTask(app, taskId, call);
  return {};
}

export const TASK_METHODS = { 'tasks/get': getTask, 'tasks/cancel': cancelTask, 'tasks/update': updateTask };
