import type { JsonSchemaType, JsonSchemaValidator, jsonSchemaValidator } from '@modelcontextprotocol/client';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/client/validators/ajv';
import { perProcess } from './per-process.ts';

const ajv = perProcess('ajv', () => new AjvJsonSchemaValidator());
const compiled = perProcess('compiled schemas', () => new Map<string, JsonSchemaValidator<unknown>>());

/** The client's usual check of results against output schemas, with each schema compiled once, when first used. */
export const outputValidator: jsonSchemaValidator = {
  getValidator<Data>(schema: JsonSchemaType) {
    return (result: unknown) => {
      const key = JSON.stringify(schema);
      const validate = compiled.get(key) ?? ajv.getValidator(schema);
      compiled.set(key, validate);
      return (validate as JsonSchemaValidator<Data>)(result);
    };
  },
};
