import type { Endpoint } from '@marketglass/gate/api';
import { KEEP } from '@marketglass/store/cache';
import { z } from 'zod';
import { SUCCESS } from './failures.ts';

const KEY_HEADERS = ['ACCESS-KEY', 'ACCESS-SIGN', 'ACCESS-PASSPHRASE'];

/** A GET under `/api/` that needs no key. `data` is the schema of what Bitget's envelope holds. */
export function publicEndpoint<Data>(
  path: string,
  data: z.ZodType<Data>,
  options: Pick<Endpoint<Data>, 'perSecond' | 'keepMs' | 'isPlausible'> = {},
): Endpoint<Data> {
  const reply = z.object({ code: z.literal(SUCCESS), data }).transform((body) => body.data as Data);
  return { api: 'bitget', method: 'GET', path: `/api/${path}`, perSecond: 20, reply, ...options };
}

/** A GET that is signed with the account's key. */
export function accountEndpoint<Data>(path: string, perSecond: number, data: z.ZodType<Data>): Endpoint<Data> {
  return { ...publicEndpoint(path, data, { perSecond, keepMs: KEEP.live }), signed: true, secretFields: KEY_HEADERS };
}
