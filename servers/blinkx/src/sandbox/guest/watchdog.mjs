// The sandbox's main thread, which ends the process if it uses too much memory or the server goes away.
// Python runs in a worker, so that no strategy can block these checks.
import { Outbox } from './outbox.mjs';

const setup = JSON.parse(Deno.args[0]);
const CHECK_INTERVAL_MS = 50;
const HEARTBEAT = new Uint8Array(1);
const SIGINT = 2;

const interrupt = new Int32Array(new SharedArrayBuffer(4));
Deno.addSignalListener('SIGINT', () => Atomics.store(interrupt, 0, SIGINT));

const outbox = new Outbox();

setInterval(() => {
  try {
    outbox.flush();
    Deno.stderr.writeSync(HEARTBEAT);
  } catch {
    // The pipe breaks when the server ends, however it ends.
    Deno.exit(1);
  }
  if (Deno.memoryUsage().rss > setup.maxResidentBytes) Deno.exit(setup.outOfMemoryCode);
}, CHECK_INTERVAL_MS);

const interpreter = new Worker(setup.interpreter, { type: 'module' });
interpreter.onmessage = () => Deno.exit(0);
interpreter.postMessage({ ...setup, interrupt, outboxMemory: outbox.memory });
