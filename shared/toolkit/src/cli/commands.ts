import type { App } from '../app.ts';
import type { Manifest } from '../manifest.ts';
import { type Flag, POLICY_FLAGS, SERVER_FLAGS } from './flags.ts';

export interface Command {
  usage: string;
  help: string;
  /** The flags that it obeys. Any other is refused. */
  flags: Flag[];
  takesOperands?: boolean;
  /** The module's `run` gives the exit code. */
  load(): Promise<{ run(app: App, operands: string[]): Promise<number> }>;
}

export const COMMON_COMMANDS: Record<string, Command> = {
  call: {
    usage: 'call TOOL [JSON|@FILE|-]',
    help: 'Run one tool and print its result',
    flags: [...SERVER_FLAGS, 'json', 'report'],
    takesOperands: true,
    load: () => import('./call.ts'),
  },
  tools: {
    usage: 'tools',
    help: 'List the tools with their risk classes',
    flags: [...POLICY_FLAGS, 'demo', 'json'],
    load: () => import('./tools.ts'),
  },
  policy: {
    usage: 'policy --format FORMAT',
    help: "Write a gateway's policy",
    flags: [...SERVER_FLAGS, 'format'],
    load: () => import('./policy.ts'),
  },
  config: {
    usage: 'config --client CLIENT [SERVER...]',
    help: "Write a client's configuration, for these other servers too",
    flags: [...SERVER_FLAGS, 'client'],
    takesOperands: true,
    load: () => import('./config.ts'),
  },
  cache: {
    usage: 'cache [--clear]',
    help: 'Show what the disk store holds, or empty it',
    flags: ['data-dir', 'clear', 'demo', 'json'],
    load: () => import('./cache.ts'),
  },
  worker: {
    usage: 'worker',
    help: 'Work on the sweeps of the servers that share MARKETGLASS_REDIS_URL',
    flags: ['threads', 'demo'],
    load: () => import('./worker.ts'),
  },
  doctor: {
    usage: 'doctor',
    help: 'Check keys, clock and reach',
    flags: ['demo', 'policy', 'prefix-tools', 'allow-dir', 'data-dir', 'json'],
    load: () => import('./doctor.ts'),
  },
};

async function runOwnCommand(app: App, name: string, operands: string[]): Promise<number> {
  const { whole, runtime } = await app.load();
  const { definition } = await whole();
  const command = definition.commands?.find((candidate) => candidate.name === name);
  return (await command?.run(operands, runtime)) ?? 1;
}

export function commandsOf(manifest: Manifest): Map<string, Command> {
  const commands = new Map(Object.entries(COMMON_COMMANDS));
  for (const { name, usage, help } of manifest.commands) {
    const run = (app: App, operands: string[]) => runOwnCommand(app, name, operands);
    commands.set(name, { usage, help, flags: ['demo'], takesOperands: true, load: async () => ({ run }) });
  }
  return commands;
}
