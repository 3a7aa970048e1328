import { serve } from '@marketglass/jobs/thread';
import { ROUTINES } from './routines.ts';

export const run = serve(ROUTINES);
