import { COMMON_COMMANDS } from '@marketglass/toolkit/cli/commands';
import { FLAGS, SECRET_VARIABLES, variableOf } from '@marketglass/toolkit/cli/flags';
import { CLIENT_CONFIGS } from '@marketglass/toolkit/gateways/client-configs';
import { POLICY_FORMATS } from '@marketglass/toolkit/gateways/policy-formats';
import { jobInput } from '@marketglass/toolkit/jobs/job-schemas';
import { type JsonSchema, toJsonSchema } from '@marketglass/toolkit/json-schema';
import type { ServerDefinition } from '@marketglass/toolkit/server';

/** What a program may rely on about one argument or result key. */
export interface Terms {
  types?: string[];
  values?: unknown[];
  least?: number;
  most?: number;
  required?: true;
}

/** Every public name of a server, such as `argument backtest.fill` or `flag --demo`. */
export type Surface = Record<string, Terms>;

const isSchema = (value: unknown): value is JsonSchema => typeof value === 'object' && value !== null;

function* entriesOf(name: string, schema: JsonSchema, required = false): Generator<[string, Terms]> {
  const forms = schema.anyOf ?? schema.oneOf ?? [schema];
  const types = forms.every((form) => form.type) ? forms.flatMap((form) => form.type ?? []) : undefined;
  const least = schema.minimum ?? schema.minLength ?? schema.minItems;
  const most = schema.maximum ?? schema.maxLength ?? schema.maxItems;
  yield [name, { types, values: schema.enum, least, most, required: required || undefined }];
  for (const form of forms) {
    for (const [key, inner] of Object.entries(form.properties ?? {})) {
      if (isSchema(inner)) yield* entriesOf(`${name}.${key}`, inner, form.required?.includes(key));
    }
    if (isSchema(form.items)) yield* entriesOf(`${name}.*`, form.items);
  }
}

/** A table's inner keys are left out: they are the same in every tool, and test/contract.test.ts checks them. */
const isInsideTable = (name: string) => /^result .*\.(columns|rows)(\.|$)/.test(name);

export function surfaceOf(server: ServerDefinition): Surface {
  const names = [
    ...server.tools.map(({ name, risk }) => `tool ${name} (${risk})`),
    ...Object.keys(FLAGS).flatMap((flag) => [`flag --${flag}`, `variable ${variableOf(flag)}`]),
    ...[...SECRET_VARIABLES, ...server.variables].map(({ name }) => `variable ${name}`),
    ...[...Object.keys(COMMON_COMMANDS), ...(server.commands ?? []).map(({ name }) => name)].map(
      (name) => `command ${name}`,
    ),
    ...Object.keys(POLICY_FORMATS).map((format) => `policy format ${format}`),
    ...Object.keys(CLIENT_CONFIGS).map((client) => `config client ${client}`),
    ...(server.resources ?? []).map(({ uri }) => `resource ${uri}`),
    ...(server.prompts ?? []).map(({ name }) => `prompt ${name}`),
  ];
  const fields = server.tools.flatMap(({ name, input, output, isLong }) => [
    ...(isLong ? entriesOf(`argument ${name}`, toJsonSchema(jobInput, 'input')) : []),
    ...entriesOf(`argument ${name}`, toJsonSchema(input, 'input')),
    ...entriesOf(`result ${name}`, toJsonSchema(output, 'output')),
  ]);
  return Object.fromEntries([...names.map((name) => [name, {}]), ...fields.filter(([name]) => !isInsideTable(name))]);
}

/** One name a line, so that a change reads well in a diff. */
export function writeSurface(surface: Surface): string {
  const lines = Object.entries(surface).map(([name, terms]) => `  ${JSON.stringify(name)}: ${JSON.stringify(terms)}`);
  return `{\n${lines.join(',\n')}\n}\n`;
}
