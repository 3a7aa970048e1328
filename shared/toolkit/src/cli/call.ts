import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isRecord } from '@marketglass/core/collections';
import { invalidInput } from '@marketglass/core/errors';
import { suggest } from '@marketglass/core/names';
import type { App } from '../app.ts';
import { log } from '../log.ts';
import { LOCAL_CALLER } from '../policy/enforcer.ts';
import { ERROR_META_KEY, textOf } from '../result.ts';
import type { Progress } from '../tool.ts';
import { readCallArguments } from './call-arguments.ts';
import { print } from './stdout.ts';

/** The result tells an agent to follow the run, which a terminal cannot do. */
const RUN_ENDS_HERE = 'The run ends unfinished with this command. Raise wait_seconds, or run it from an MCP client.';

async function saveImage(tool: string, base64: string): Promise<string> {
  const path = join(await mkdtemp(join(tmpdir(), 'marketglass-')), `${tool}.png`);
  await writeFile(path, base64, 'base64');
  return path;
}

function reportProgress({ message }: Progress): void {
  if (message && process.stderr.isTTY) log(message);
}

/** A job runs in the process that began it, which therefore stays until the job's result is stored. */
async function finishJobs(app: App): Promise<void> {
  const jobs = (await import('@marketglass/jobs/jobs')).jobsOf((await app.load()).runtime);
  if (jobs.count > 0) log('This process goes on with the job, and exits when it ends.');
  await jobs.whenIdle();
}

export async function run(app: App, [name = '', ...operands]: string[]): Promise<number> {
  const tool = app.manifest.tools.find((candidate) => candidate.name === name);
  const names = app.visibleTools(LOCAL_CALLER).map((visible) => visible.name);
  if (!tool) throw invalidInput(`There is no tool "${name}". ${suggest(name, names)}`);
  const given = await readCallArguments(tool, operands);
  const { report: path } = app.options;
  const report =
    path === undefined
      ? undefined
      : (await import('./report.ts')).planReport(path, tool, app.visibleTools(LOCAL_CALLER));

  const { signal } = new AbortController();
  const call = { caller: LOCAL_CALLER, signal, reportProgress, showsPages: report !== undefined };
  const result = await app.callTool(tool, report?.argumentsFor(given) ?? given, call);
  const text = textOf(result);
  const failure = result._meta?.[ERROR_META_KEY];
  if (isRecord(failure)) {
    log(`${failure.code}: ${text}`);
    if (app.options.json) print(JSON.stringify({ error: { ...failure, message: text } }));
    return 1;
  }
  const data: Record<string, unknown> = JSON.parse(text);
  // The layout loads Intl's data, which a script that reads JSON need not wait for.
  print(app.options.json ? text : (await import('./result-layout.ts')).formatResult(data).join('\n'));
  const tell = app.options.json ? log : print;
  for (const block of result.content) {
    if (block.type === 'image') tell(`image: ${await saveImage(tool.name, block.data)}`);
  }
  if (tool.isLong && data.status === 'running') await finishJobs(app);
  else if (tool.risk === 'execute' && data.status === 'running') log(RUN_ENDS_HERE);
  if (report) tell(`report: ${await report.save(result)}`);
  // A strategy that crashed is a result for an agent, but a failure for a shell script.
  return tool.risk === 'execute' && data.status === 'failed' ? 1 : 0;
}
