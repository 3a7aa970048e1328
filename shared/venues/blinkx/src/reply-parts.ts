import { checked } from '@marketglass/core/checked';
import { parseTime } from '@marketglass/core/time';
import type { Endpoint } from '@marketglass/gate/api';
import { KEEP } from '@marketglass/store/cache';
import { z } from 'zod';
import { IST } from './market-hours.ts';

export const API_ID = 'blinkx';

/** What every route that carries the access token has in common. */
export const SIGNED = { api: API_ID, signed: true, secretFields: ['authorization'] } as const;

const wrapper = z.object({ status: z.literal('success'), data: z.unknown() });

/**
 * A signed route whose reply may come with or without the `{status, data}` wrapper.
 * BlinkX publishes no limit for reads, so `perSecond` follows Kite Connect, the API that it copies.
 */
export function endpoint<Data>(
  path: string,
  data: z.ZodType<Data>,
  options: Partial<Endpoint<Data>> = {},
): Endpoint<Data> {
  const reply = z.preprocess((body) => wrapper.safeParse(body).data?.data ?? body, data);
  return { ...SIGNED, method: 'GET', path, perSecond: 10, reply, keepMs: KEEP.live, ...options };
}

export const istTime = z.string().transform(checked((text) => parseTime(text, IST)));
export const optionalIstTime = z.preprocess((value) => value || null, istTime.nullable());
