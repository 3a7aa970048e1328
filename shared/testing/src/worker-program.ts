import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';

/** Starts a built server as a one-thread worker, with no key and no disk store, and waits until it has joined the queue. */
export async function startWorkerProgram(program: string, env: Record<string, string>) {
  const variables = { ...getDefaultEnvironment(), MARKETGLASS_DATA_DIR: 'off', ...env };
  const child = spawn(process.execPath, [program, 'worker', '--threads', '1'], { env: variables, stdio: 'pipe' });
  const exited = once(child, 'close').then(([code]) => code as number | null);
  let stderr = '';
  const build = await new Promise<string>((resolve, reject) => {
    child.stderr.on('data', (chunk: Buffer) => {
      stderr += chunk;
      const ready = /Worker of build (\w+) is ready/.exec(stderr)?.[1];
      if (ready) resolve(ready);
    });
    void exited.then(() => reject(new Error(stderr)));
  });
  return {
    build,
    child,
    stderr: () => stderr,
    /** Gives the exit code. */
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return exited;
    },
  };
}
