import type { App } from '../app.ts';
import { commandsOf } from './commands.ts';
import { FLAGS, SECRET_VARIABLES, variableOf } from './flags.ts';
import { formatTable, print } from './print.ts';

export async function run(app: App): Promise<number> {
  const { manifest, options } = app;
  const commands = [...commandsOf(app).values()].map(({ usage, help }) => [usage, help]);
  const flags = Object.entries(FLAGS).map(([name, flag]) => [
    `--${name}${'value' in flag ? ` ${flag.value}` : ''}`,
    variableOf(name),
    flag.help,
  ]);
  const variables = [...manifest.variables, ...SECRET_VARIABLES].map(({ name, description }) => [name, description]);
  const sections = [
    [`${manifest.title} ${manifest.version}`, `Usage: marketglass ${manifest.name} [COMMAND] [FLAGS]`],
    formatTable({ columns: ['Command', ''], rows: [['(none)', 'Serve MCP'], ...commands] }),
    formatTable({ columns: ['Flag', 'Variable', ''], rows: flags }),
    formatTable({ columns: ['Setting', ''], rows: variables }),
  ];
  print(options.version ? manifest.version : sections.map((lines) => lines.join('\n')).join('\n\n'));
  return 0;
}
