import { serve } from '@marketglass/jobs/thread';
import { tools } from '../tools.ts';
import { callRoutines } from './thread-call.ts';

export const run = serve(callRoutines(tools));
