import { checked } from '@marketglass/core/checked';
import { isoOrNull } from '@marketglass/core/time';
import type { Endpoint } from '@marketglass/gate/api';
import { identifier, optionalNumeric } from '@marketglass/gate/reply-fields';
import { KEEP } from '@marketglass/store/cache';
import { z } from 'zod';
import { timeOrNull } from '../lean/fields.ts';
import { readTextMap } from '../lean/summary.ts';
import { hideSecretsIn } from '../typed-secrets/data.ts';

export const API_ID = 'quantconnect';
/** QuantConnect publishes no general limit, so this one is our own. */
export const PER_SECOND = 10;

/** Every QuantConnect route is a POST, writes included, so each read lists the `fields` that its body may hold. */
export function endpoint<Data>(
  path: string,
  fields: string[],
  reply: z.ZodType<Data>,
  keepMs: number = KEEP.live,
): Endpoint<Data> {
  const withoutSecrets = z.preprocess(hideSecretsIn, reply);
  return {
    api: API_ID,
    method: 'POST',
    path,
    body: { format: 'json', fields },
    perSecond: PER_SECOND,
    signed: true,
    reply: withoutSecrets,
    keepMs,
  };
}

export const LOADING = 'loading';
export type Loading = typeof LOADING;

/** A route that may say "loading" while QuantConnect prepares its answer. Such a reply must never be kept. */
export function slowEndpoint<Data>(path: string, fields: string[], reply: z.ZodType<Data>): Endpoint<Data | Loading> {
  const either = z.unknown().transform((body, context): Data | Loading => {
    if (z.object({ status: z.literal(LOADING) }).safeParse(body).success) return LOADING;
    const parsed = reply.safeParse(body);
    if (parsed.success) return parsed.data;
    for (const { path, message } of parsed.error.issues) context.addIssue({ code: 'custom', path, message });
    return z.NEVER;
  });
  return endpoint(path, fields, either, 0);
}

export interface Page<Row> {
  rows: Row[];
  length: number | null;
  /** In a live log, the number of lines before the deployment's own. */
  offset: number | null;
}

export type PagedEndpoint<Row> = Endpoint<Page<Row> | Loading>;

/** A route that serves a long list by row numbers, under the key `key`. */
export function pagedEndpoint<Row>(
  path: string,
  fields: string[],
  key: string,
  rows: z.ZodType<Row[]>,
): PagedEndpoint<Row> {
  const reply = z.object({ [key]: rows, length: optionalNumeric, deploymentOffset: optionalNumeric });
  return slowEndpoint(
    path,
    fields,
    reply.transform((body) => ({ rows: body[key], length: body.length, offset: body.deploymentOffset }) as Page<Row>),
  );
}

/** Makes a schema from one of the readers that also parse LEAN's files. */
export const readBy = <Value>(read: (value: unknown) => Value) => z.unknown().optional().transform(checked(read));

const isEmptyList = (value: unknown) => Array.isArray(value) && value.length === 0;

/** QuantConnect's backend writes an empty map as `[]`. */
export const orEmptyList = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (isEmptyList(value) ? {} : value), schema);

export const mapOf = <Value extends z.ZodType>(value: Value) => orEmptyList(z.record(z.string(), value));

/** Null when it is not sent, which is not the same as empty. */
export const textMap = readBy((value) => (value === undefined ? null : readTextMap(value, 'the map')));

export const optionalTime = readBy((value) => isoOrNull(timeOrNull(value)));

export const optionalId = z.preprocess((value) => (value === '' ? null : (value ?? null)), identifier.nullable());

/** Some flags are `true` in one reply and `"true"` in another. */
export const optionalFlag = z
  .union([z.boolean(), z.stringbool(), z.number().transform(Boolean)])
  .nullish()
  .transform((flag) => flag ?? null);

/** Turns `RuntimeError`, `In Queue...` and `Running: 40%` into `runtime_error`, `in_queue` and `running`. */
export function statusWord(status: string | number | null | undefined): string | null {
  if (status === null || status === undefined || status === '') return null;
  const text = String(status).slice(0, 40);
  const words = /^[a-z ]+/i.exec(text)?.[0].trim();
  return words ? words.replace(/([a-z]) ?([A-Z])| /g, '$1_$2').toLowerCase() : `unknown_${text}`;
}

export const optionalWord = z.union([z.string(), z.number()]).nullish().transform(statusWord);
