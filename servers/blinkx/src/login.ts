import { hash } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { registerSecret } from '@marketglass/core/secrets';
import { Gate } from '@marketglass/gate/gate';
import { readBody, statusFailure } from '@marketglass/gate/reply';
import { print } from '@marketglass/toolkit/cli/print';
import type { OwnCommand } from '@marketglass/toolkit/server';
import { api } from '@marketglass/venue-blinkx/api';
import { TOKEN_FILE_VARIABLE, VERSION_HEADERS } from '@marketglass/venue-blinkx/client';
import { endpoint } from '@marketglass/venue-blinkx/reply-parts';
import { z } from 'zod';
import { replaceFile } from './replace-file.ts';

/** On no allow-list but this command's own, so no tool can reach it. */
const session = endpoint('/session/token', z.object({ access_token: z.string().min(1) }), {
  method: 'POST',
  body: { format: 'form', fields: ['api_key', 'request_token', 'checksum'] },
  secretFields: ['request_token', 'checksum'],
});

async function firstLine(): Promise<string> {
  const lines = createInterface({ input: process.stdin });
  const { value = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return value;
}

function requestTokenIn(pasted: string): string {
  const token = pasted.includes('=')
    ? new URLSearchParams(pasted.trim().replace(/^[^?]*\?|#.*/g, '')).get('request_token')
    : pasted.trim();
  if (!token) throw invalidInput('That holds no request_token. Paste the whole address that BlinkX sent you to.');
  return token;
}

/** Sent once, with no retry: a request token is good only once. */
async function exchange(gate: Gate, api_key: string, secret: string, request_token: string): Promise<string> {
  const checksum = hash('sha256', api_key + request_token + secret);
  const reply = await gate.send({
    url: gate.baseUrl + session.path,
    method: session.method,
    headers: { ...VERSION_HEADERS, 'content-type': 'application/x-www-form-urlencoded' },
    body: new URLSearchParams({ api_key, request_token, checksum }).toString(),
  });
  const failure = api.readFailure(reply) ?? statusFailure(api.name, reply);
  if (failure) throw failure;
  return readBody(api.name, session.path, session.reply, reply).access_token;
}

async function run([given, ...extra]: string[], runtime: Runtime): Promise<number> {
  if (extra.length > 0) throw invalidInput('login takes one request token, or one address in quotes.');
  if (runtime.demo) throw invalidInput('The simulated venue needs no login. Leave out --demo.');
  const [key, secret] = runtime.settings.requireSecrets('BLINKX_API_KEY', 'BLINKX_API_SECRET');
  const file = runtime.settings.text(TOKEN_FILE_VARIABLE);
  if (!file)
    throw new CodedError(
      'not_configured',
      `Set ${TOKEN_FILE_VARIABLE} to where the token should be kept, here and for the server.`,
    );
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  const gate = new Gate({ ...api, endpoints: [session] }, runtime);
  print(`Log in at ${new URL(`/connect/login?${new URLSearchParams({ v: '3', api_key: key })}`, gate.baseUrl)}`);
  if (!given) print('Then paste the address that it sends you to, or its request_token:');
  const requestToken = requestTokenIn(given ?? (await firstLine()));
  registerSecret(requestToken);
  const token = await exchange(gate, key, secret, requestToken);
  await replaceFile(file, token, 0o600);
  print(`The token is in ${file}. A running server picks it up by itself.`);
  return 0;
}

export const login: OwnCommand = {
  name: 'login',
  usage: 'login [REQUEST_TOKEN]',
  help: "Get today's access token",
  run,
};
