import { createHash } from 'node:crypto';
import type { Simulator } from '@marketglass/core/runtime';
import { backtestRoutes } from './backtest-routes.ts';
import { DEMO_ORGANIZATION, DEMO_PROJECT } from './ids.ts';
import { liveRoutes } from './live-routes.ts';
import { projectRoutes } from './project-routes.ts';
import { type Body, Refusal } from './protocol.ts';

export { leanFilesOf } from './results.ts';
export { simulateRun } from './run.ts';

const USER_ID = '400123';
const TOKEN = 'demo-quantconnect-token-5c1e';
const TIMESTAMP_LIFE_SECONDS = 7200;

function checkSignature(headers: Headers): void {
  const timestamp = headers.get('timestamp');
  const credential = headers.get('authorization')?.replace(/^Basic /, '') ?? '';
  const [userId, digest] = Buffer.from(credential, 'base64').toString().split(':');
  if (userId !== USER_ID) throw new Refusal('UserID not valid');
  const isFresh = Math.abs(Date.now() / 1000 - Number(timestamp)) <= TIMESTAMP_LIFE_SECONDS;
  if (!isFresh || digest !== createHash('sha256').update(`${TOKEN}:${timestamp}`).digest('hex')) {
    throw new Refusal(`Hash doesn't match. UID: ${userId} Hash: ${digest}`);
  }
}

export function createSimulator(): Simulator {
  const routes = new Map(Object.entries({ ...projectRoutes, ...backtestRoutes(), ...liveRoutes() }));
  const answer = async (request: Request) => {
    checkSignature(request.headers);
    const route = routes.get(new URL(request.url).pathname.replace(/^.*?\/api\/v2\//, ''));
    if (!route || request.method !== 'POST') throw new Refusal('Endpoint not found.');
    const body = (await request.json()) as Body;
    if ((body.projectId ?? DEMO_PROJECT) !== DEMO_PROJECT) throw new Refusal('Project not found.');
    if ((body.organizationId ?? DEMO_ORGANIZATION) !== DEMO_ORGANIZATION) throw new Refusal('Organization not found.');
    return { ...route(body), success: true };
  };
  return {
    environment: { QUANTCONNECT_USER_ID: USER_ID, QUANTCONNECT_API_TOKEN: TOKEN },
    async venue(request) {
      const body = await answer(request).catch((error: unknown) => {
        if (error instanceof Refusal) return { success: false, errors: [error.message] };
        throw error;
      });
      return Response.json(body, { headers: { date: new Date().toUTCString() } });
    },
  };
}
