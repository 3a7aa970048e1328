import type { OutgoingRequest } from '@marketglass/core/network';
import type { Simulator } from '@marketglass/core/runtime';
import type { Environment } from '@marketglass/core/settings';
import type { ServerDefinition } from '@marketglass/toolkit/server';

/** A server with one set of keys, and what its simulated venue has answered so far. */
export interface Stage {
  server: ServerDefinition;
  environment: Environment;
  createSimulator(): Simulator;
  /** By date and request. Simulating each reply again would take most of the run's time. */
  knownReplies: Map<string, { status: number; body: string }>;
}

/** `keys` are laid over the simulated venue's own. */
export async function stageOf(server: ServerDefinition, keys: Environment = {}): Promise<Stage> {
  const { createSimulator } = await server.loadSimulator();
  const environment = { ...createSimulator().environment, ...keys };
  return { server, environment, createSimulator, knownReplies: new Map() };
}

const WebRequest = Request;

/** Takes the place of the `Request` that the gate hands to a simulated venue, which costs more than the rest of a read. */
export class PlainRequest {
  readonly url: string;
  readonly init: OutgoingRequest;

  constructor(url: string, init: OutgoingRequest) {
    this.url = url;
    this.init = init;
  }

  toRequest(): Request {
    return new WebRequest(this.url, { ...this.init, signal: null });
  }
}

export function usePlainRequests(): void {
  Object.assign(globalThis, { Request: PlainRequest });
}
