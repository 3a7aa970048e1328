interface Relay {
  relay(request: SentRequest): Promise<{ text: string; headers: Headers }>;
}

interface SentRequest {
  url: string;
  method: string;
  headers?: Record<string, string>;
  body?: string;
}

/** Options for a ccxt exchange that hand all its requests to a venue's client, to show which of them the gate stops. */
export function sendingThrough(client: Relay) {
  return {
    enableRateLimit: false,
    async fetchImplementation(url: string, { method, headers, body }: SentRequest) {
      const reply = await client.relay({ url, method, headers, body });
      return new Response(reply.text, { headers: reply.headers });
    },
  };
}
