import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';

/** Starts `node ...args` and waits until it says where it listens. */
export async function startHttpProgram(args: string[], env: Record<string, string> = {}) {
  const child = spawn(process.execPath, args, { env: { ...getDefaultEnvironment(), ...env }, stdio: 'pipe' });
  const exited = once(child, 'close').then(([code]) => code as number | null);
  let stderr = '';
  const url = await new Promise<string>((resolve, reject) => {
    child.stderr.on('data', (chunk) => {
      stderr = (stderr + chunk).slice(-100_000);
      const address = /listening on (\S+)\n/.exec(stderr)?.[1];
      if (address) resolve(address);
    });
    void exited.then(() => reject(new Error(stderr)));
  });
  return {
    url,
    pid: child.pid,
    stderr: () => stderr,
    /** Gives the exit code. */
    stop() {
      child.kill('SIGTERM');
      return exited;
    },
  };
}
