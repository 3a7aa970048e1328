import { z } from 'zod';
import { CodedError } from './errors.ts';

/** Makes a reader that throws `CodedError` into a zod transform, so that its fault is reported under the field's name. */
export function checked<From, To>(read: (value: From) => To) {
  return (value: From, context: z.RefinementCtx): To => {
    try {
      return read(value);
    } catch (error) {
      if (!(error instanceof CodedError)) throw error;
      context.addIssue({ code: 'custom', message: error.message });
      return z.NEVER;
    }
  };
}
