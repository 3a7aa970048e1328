import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { print } from '@marketglass/toolkit/cli/stdout';
import type { OwnCommand } from '@marketglass/toolkit/server';
import { startLogin, TOKEN_FILE_VARIABLE } from '@marketglass/venue-blinkx';

async function firstLine(): Promise<string> {
  const lines = createInterface({ input: process.stdin });
  const { value = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return value;
}

async function run([given, ...extra]: string[], runtime: Runtime): Promise<number> {
  if (extra.length > 0) throw invalidInput('login takes one request token, or one address in quotes.');
  if (runtime.demo) throw invalidInput('The simulated venue needs no login. Leave out --demo.');
  const { url, exchangeToken } = startLogin(runtime);
  const file = runtime.settings.text(TOKEN_FILE_VARIABLE);
  if (!file) {
    const message = `Set ${TOKEN_FILE_VARIABLE} to where the token should be kept, here and for the server.`;
    throw new CodedError('not_configured', message);
  }
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  print(`Log in at ${url}`);
  if (!given) print('Then paste the address that it sends you to, or its request_token:');
  const token = await exchangeToken(given ?? (await firstLine()));
  const { default: writeFileAtomic } = await import('write-file-atomic');
  await writeFileAtomic(file, token, { mode: 0o600 });
  print(`The token is in ${file}. A running server picks it up by itself.`);
  return 0;
}

export const login: OwnCommand = {
  name: 'login',
  usage: 'login [REQUEST_TOKEN]',
  help: "Get today's access token",
  run,
};
