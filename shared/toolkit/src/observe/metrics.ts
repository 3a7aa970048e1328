import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { App } from '../app.ts';

/** Callers are not a label: their names are private and their number is unbounded. */
export function collectMetrics(app: App): Registry {
  const registry = new Registry();
  registry.setDefaultLabels({ server: app.manifest.name });
  collectDefaultMetrics({ register: registry });
  const metric = (name: string, help: string, labelNames: string[] = ['tool']) => ({
    name: `marketglass_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  const calls = new Counter(
    metric('calls_total', 'Tool calls, by outcome: ok or an error code', ['tool', 'risk', 'outcome']),
  );
  const durations = new Histogram(metric('call_duration_seconds', 'How long tool calls took'));
  const venueRequests = new Counter(metric('venue_requests_total', 'Requests sent to venues'));
  const cacheHits = new Counter(metric('cache_hits_total', 'Answers taken from the cache'));
  const inFlight: Gauge = new Gauge({
    ...metric('calls_in_flight', 'Tool calls under way', []),
    collect: () => inFlight.set(app.callsInFlight),
  });
  app.observers.push((record) => {
    const { name: tool, risk } = record.tool;
    calls.inc({ tool, risk, outcome: record.errorCode ?? 'ok' });
    durations.observe({ tool }, record.durationMs / 1000);
    venueRequests.inc({ tool }, record.venueRequests);
    cacheHits.inc({ tool }, record.cacheHits);
  });
  return registry;
}
