import { nameField } from '@marketglass/toolkit/fields';
import { defineTool } from '@marketglass/toolkit/tool';
import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { runsOf } from '../strategy/runs.ts';
import { MAX_WAIT_SECONDS, presentRun, runOutput } from './run-result.ts';

export const stopStrategy = defineTool({
  name: 'stop_strategy',
  title: 'Stop a strategy',
  description: `Ends a paper run, giving its finally blocks ${LIMITS.graceSeconds} s, and returns its result.`,
  risk: 'execute',
  riskReason: "Ends one of the caller's own runs, which lets its finally blocks run.",
  neverLimited: true,
  routes: [],
  input: z.object({ run_id: nameField }),
  output: runOutput,
  example: { run_id: '<run_id>' },
  async run({ run_id }, { runtime, caller }) {
    const runs = runsOf(runtime);
    runs.stop(caller, run_id);
    await runs.waitForEnd(caller, run_id, MAX_WAIT_SECONDS);
    return presentRun(await runs.find(caller, run_id));
  },
});
