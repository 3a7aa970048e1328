import { serve } from '@marketglass/jobs/thread';
import { render } from './render.ts';

export const run = serve({ render });
