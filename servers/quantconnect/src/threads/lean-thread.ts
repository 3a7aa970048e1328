import { constants, getPriority, setPriority } from 'node:os';
import { serve } from '@marketglass/jobs/thread';
import { tools } from '../tools.ts';
import { callRoutines } from './thread-call.ts';

// On a busy machine the main thread should go first. Only Linux gives each thread a priority of its own.
if (process.platform === 'linux') setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

export const run = serve(callRoutines(tools));
