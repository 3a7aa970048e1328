import { checked } from '@marketglass/core/checked';
import { parseTime } from '@marketglass/core/time';
import type { Endpoint } from '@marketglass/gate/api';
import { KEEP } from '@marketglass/store/cache';
import { z } from 'zod';
import { IST } from './market-hours.ts';

export const API_ID = 'blinkx';

const wrapper = z.object({ status: z.literal('success'), data: z.unknown() });

/** BlinkX publishes no limit for reads; `perSecond` follows the API that it copies. The wrapper may be left out. */
export function endpoint<Data>(
  path: string,
  data: z.ZodType<Data>,
  options: Partial<Endpoint<Data>> = {},
): Endpoint<Data> {
  const reply = z.preprocess((body) => wrapper.safeParse(body).data?.data ?? body, data);
  return { api: API_ID, method: 'GET', path, perSecond: 10, signed: true, reply, keepMs: KEEP.live, ...options };
}

export const istTime = z.string().transform(checked((text) => parseTime(text, IST)));
export const optionalIstTime = z.preprocess((value) => value || null, istTime.nullable());
