import { z } from 'zod';
import { type JsonSchema, toJsonSchema } from '../json-schema.ts';

const MAX_WAIT_SECONDS = 900;

export const jobInput = z.object({
  wait_seconds: z.number().min(0).max(MAX_WAIT_SECONDS).optional().describe('Past it, gives a job_id'),
  job_id: z.string().optional().describe('Alone: progress or result'),
  cancel: z.boolean().optional(),
});

/** What a call gives in place of its result while its job has none. */
export const jobOutput = z.object({
  job_id: z.string(),
  status: z.enum(['running', 'cancelled']),
  progress: z.number(),
  total: z.number().optional(),
  message: z.string().optional(),
});

/** Nothing can be required of a call that may be `job_id` alone. */
export function withJobInput({ required: _required, ...own }: JsonSchema): JsonSchema {
  return { ...own, properties: { ...own.properties, ...toJsonSchema(jobInput, 'input').properties } };
}

export function withJobOutput({ required = [], ...own }: JsonSchema): JsonSchema {
  const job = toJsonSchema(jobOutput, 'output');
  return {
    ...own,
    properties: { ...job.properties, ...own.properties },
    anyOf: [required, job.required ?? []].map((keys) => ({ type: 'object', required: keys })),
  };
}
