import { hash } from 'node:crypto';
import { invalidInput } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { registerSecret } from '@marketglass/core/secrets';
import { Gate } from '@marketglass/gate/gate';
import { readBody, statusFailure } from '@marketglass/gate/reply';
import { z } from 'zod';
import { api } from './api.ts';
import { VERSION_HEADERS } from './client.ts';
import { endpoint } from './reply-parts.ts';

/** This route is only on the login's own allow-list, so no tool can reach it. */
const session = endpoint('/session/token', z.object({ access_token: z.string().min(1) }), {
  method: 'POST',
  body: { format: 'form', fields: ['api_key', 'request_token', 'checksum'] },
  secretFields: ['request_token', 'checksum'],
});

function requestTokenIn(pasted: string): string {
  const token = pasted.includes('=')
    ? new URLSearchParams(pasted.trim().replace(/^[^?]*\?|#.*/g, '')).get('request_token')
    : pasted.trim();
  if (!token) throw invalidInput('That holds no request_token. Paste the whole address that BlinkX sent you to.');
  return token;
}

/** The daily login. The user opens `url`, and BlinkX sends them on to an address that holds a request token. */
export function startLogin(runtime: Runtime) {
  const [apiKey, apiSecret] = runtime.settings.requireSecrets('BLINKX_API_KEY', 'BLINKX_API_SECRET');
  const gate = new Gate({ ...api, endpoints: [session] }, runtime);
  return {
    url: new URL(`/connect/login?${new URLSearchParams({ v: '3', api_key: apiKey })}`, gate.baseUrl),

    /** Exchanges that address, or its token, for an access token. It never retries: a request token works only once. */
    async exchangeToken(pasted: string): Promise<string> {
      const requestToken = requestTokenIn(pasted);
      registerSecret(requestToken);
      const checksum = hash('sha256', apiKey + requestToken + apiSecret);
      const reply = await gate.send({
        url: gate.baseUrl + session.path,
        method: session.method,
        headers: { ...VERSION_HEADERS, 'content-type': 'application/x-www-form-urlencoded' },
        body: new URLSearchParams({ api_key: apiKey, request_token: requestToken, checksum }).toString(),
      });
      const failure = api.readFailure(reply) ?? statusFailure(api.name, reply);
      if (failure) throw failure;
      return readBody(api.name, session.path, session.reply, reply).access_token;
    },
  };
}
