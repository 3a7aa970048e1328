import type { App } from '../app.ts';
import type { ToolEntry } from '../manifest.ts';
import { toTable } from '../table.ts';
import { commandsOf } from './commands.ts';
import { FLAGS, SECRET_VARIABLES, variableOf } from './flags.ts';
import { formatTable } from './print.ts';
import { print } from './stdout.ts';

function toolHelp({ name, description, inputSchema, example }: ToolEntry): string[][] {
  const rows = Object.entries(inputSchema.properties ?? {}).flatMap(([argument, schema]) => {
    if (typeof schema !== 'object') return [];
    const given = inputSchema.required?.includes(argument) ? 'required' : JSON.stringify(schema.default);
    return {
      argument,
      type: schema.enum?.join('|') ?? String(schema.type ?? 'any'),
      default: given,
      meaning: schema.description,
    };
  });
  return [[description], formatTable(toTable(rows)), [`Example: call ${name} '${JSON.stringify(example)}'`]];
}

function programHelp(app: App): string[][] {
  const { manifest } = app;
  const commands = [...commandsOf(manifest).values()].map(({ usage, help }) => [usage, help]);
  const flags = Object.entries(FLAGS).map(([name, flag]) => [
    `--${name}${'value' in flag ? ` ${flag.value}` : ''}`,
    variableOf(name),
    flag.help,
  ]);
  const variables = [...manifest.variables, ...SECRET_VARIABLES].map(({ name, description }) => [name, description]);
  return [
    [`${manifest.title} ${manifest.version}`, `Usage: marketglass ${manifest.name} [COMMAND] [FLAGS]`],
    formatTable({ columns: ['Command', ''], rows: [['(none)', 'Serve MCP'], ...commands] }),
    formatTable({ columns: ['Flag', 'Variable', ''], rows: [...flags, ['--version', '', 'Print the version']] }),
    formatTable({ columns: ['Setting', ''], rows: variables }),
  ];
}

export async function run(app: App): Promise<number> {
  const { manifest, options } = app;
  const tool = manifest.tools.find(({ name }) => options.words.includes(name));
  const sections = tool ? toolHelp(tool) : programHelp(app);
  print(options.version ? manifest.version : sections.map((lines) => lines.join('\n')).join('\n\n'));
  return 0;
}
