import type { App } from '../app.ts';

export interface Command {
  usage: string;
  help: string;
  /** The module's `run` gives the exit code. */
  load(): Promise<{ run(app: App, operands: string[]): Promise<number> }>;
}

export const COMMON_COMMANDS: Record<string, Command> = {
  call: { usage: 'call TOOL [JSON]', help: 'Run one tool and print its result', load: () => import('./call.ts') },
  tools: { usage: 'tools', help: 'List the tools with their risk classes', load: () => import('./tools.ts') },
  policy: { usage: 'policy --format FORMAT', help: "Write a gateway's policy", load: () => import('./policy.ts') },
  config: {
    usage: 'config --client CLIENT',
    help: "Write a client's configuration",
    load: () => import('./config.ts'),
  },
  doctor: { usage: 'doctor', help: 'Check keys, clock and reach', load: () => import('./doctor.ts') },
};

async function loadOwnCommand(app: App, name: string) {
  const { definition, runtime } = await app.load();
  const command = definition.commands?.find((candidate) => candidate.name === name);
  return { run: async (_: App, operands: string[]) => (await command?.run(operands, runtime)) ?? 1 };
}

export function commandsOf(app: App): Map<string, Command> {
  const commands = new Map(Object.entries(COMMON_COMMANDS));
  for (const { name, usage, help } of app.manifest.commands) {
    commands.set(name, { usage, help, load: () => loadOwnCommand(app, name) });
  }
  return commands;
}
