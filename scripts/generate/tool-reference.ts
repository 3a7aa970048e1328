import type { JsonSchema } from '@marketglass/toolkit/json-schema';
import type { Manifest, ToolEntry } from '@marketglass/toolkit/manifest';

const code = (text: unknown) => `\`${text}\``;
const cell = (text: string) => text.replace(/[|<]/g, '\\$&').replace(/\s+/g, ' ');

function table(header: string[], rows: string[][]): string {
  const lines = [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`);
  return lines.join('\n');
}

function typeOf({ type, enum: values, anyOf, minimum, maximum }: JsonSchema): string {
  const range = minimum !== undefined && maximum !== undefined ? `, ${minimum} to ${maximum}` : '';
  return values?.map(code).join(', ') ?? anyOf?.map(typeOf).join(' or ') ?? `${type ?? 'any'}${range}`;
}

function argumentRows({ properties = {}, required = [], items }: JsonSchema, prefix = ''): string[][] {
  if (typeof items === 'object' && !Array.isArray(items)) return argumentRows(items, `${prefix.slice(0, -1)}[].`);
  return Object.entries(properties).flatMap(([name, schema]) => {
    if (typeof schema === 'boolean') return [];
    const fallback = 'default' in schema ? code(JSON.stringify(schema.default)) : '';
    const row = [code(prefix + name), typeOf(schema), required.includes(name) ? 'required' : fallback];
    return [[...row, cell(schema.description ?? '')], ...argumentRows(schema, `${prefix}${name}.`)];
  });
}

function toolSection({ name, risk, description, inputSchema, outputSchema, example }: ToolEntry): string[] {
  const rows = argumentRows(inputSchema);
  const keys = Object.keys(outputSchema.properties ?? {}).filter((key) => key !== 'demo');
  return [
    `## ${code(name)} (${risk})`,
    cell(description),
    ...(rows.length > 0 ? [table(['Argument', 'Type', 'Default', 'Meaning'], rows)] : []),
    `Result: ${keys.map(code).join(', ')}.`,
    `\`\`\`json\n${JSON.stringify(example)}\n\`\`\``,
  ];
}

export function toolReference({ name, title, variables, tools }: Manifest): string {
  const settings = variables.map((variable) => [code(variable.name), cell(variable.description)]);
  return `${[
    `# ${title}: tool reference`,
    `Written by \`npm run generate\`; do not edit. Each example works under \`--demo\`, and \`<key>\` in one stands for that key of an earlier result. The venue routes that each tool may reach are in [catalogue.json](../../servers/${name}/catalogue.json).`,
    table(['Variable', 'Meaning'], settings),
    ...tools.flatMap(toolSection),
  ].join('\n\n')}\n`;
}
