import { epochMs } from '@marketglass/gate/reply-fields';
import { z } from 'zod';
import { publicEndpoint } from '../endpoint.ts';

export const serverTime = publicEndpoint(
  'v2/public/time',
  z.object({ serverTime: epochMs }).transform((data) => data.serverTime),
);
