import { messageOf } from '@marketglass/core/errors';
import { type App, createApp } from '../app.ts';
import type { AppSetup } from '../app-setup.ts';
import { log } from '../log.ts';
import { FLUSH_MS, nextSignal } from '../shutdown.ts';
import { serveOnStdio } from '../transport/stdio.ts';
import { commandsOf } from './commands.ts';
import { readOptions } from './options.ts';
import { checkUsage } from './usage.ts';

const USAGE_ERROR = 2;

async function serve(app: App): Promise<number> {
  const stopped = nextSignal();
  const port = app.options.httpPort;
  if (port === undefined) await serveOnStdio(app, stopped);
  else await (await import('../http/serve.ts')).serveOnHttp(app, port, stopped);
  await app.close();
  // Left to end by itself, Node would first take its heap apart.
  process.once('beforeExit', () => process.exit());
  // Output that nobody reads would keep the process alive for ever.
  void stopped.then(() => setTimeout(() => process.exit(0), FLUSH_MS).unref());
  return 0;
}

async function dispatch(app: App): Promise<number> {
  const [word, ...operands] = app.options.words;
  if (app.options.help || app.options.version) return (await import('./help.ts')).run(app);
  const command = word === undefined ? undefined : commandsOf(app.manifest).get(word);
  return command ? (await command.load()).run(app, operands) : serve(app);
}

/** The whole program of a built server. */
export async function runProgram(server: Omit<AppSetup, 'options' | 'environment'>): Promise<void> {
  let app: App | undefined;
  // A client may close our stderr, and the log is no reason to stop serving.
  process.stderr.on('error', () => {});
  try {
    const options = readOptions(process.argv.slice(2), process.env);
    if (!options.help && !options.version) checkUsage(server.manifest, options);
    app = await createApp({ ...server, options, environment: process.env });
    process.exitCode = await dispatch(app);
  } catch (error) {
    log(messageOf(error));
    process.exitCode = USAGE_ERROR;
  } finally {
    await app?.close();
  }
}
