// Lines on their way to the server. Waking the server is most of what a replay's step costs, so log lines wait here
// and go with the next request. The memory is shared, so that the watchdog can send them while Python is busy.
const CAPACITY = 65_536;
const LOCK = 0;
const LENGTH = 1;
const HEADER_BYTES = 8;
/** A UTF-16 code unit takes at most this many bytes of UTF-8. */
const MAX_BYTES_PER_UNIT = 3;

const encoder = new TextEncoder();

export function writeBytes(bytes) {
  for (let sent = 0; sent < bytes.length; ) sent += Deno.stdout.writeSync(bytes.subarray(sent));
}

export class Outbox {
  #header;
  #bytes;

  constructor(memory = new SharedArrayBuffer(HEADER_BYTES + CAPACITY)) {
    this.memory = memory;
    this.#header = new Int32Array(memory, 0, 2);
    this.#bytes = new Uint8Array(memory, HEADER_BYTES);
  }

  /** Adds a line, and sends all that is waiting if `isUrgent`. */
  add(line, isUrgent) {
    while (!this.#tryLock()) Atomics.wait(this.#header, LOCK, 1, 1);
    const maxBytes = MAX_BYTES_PER_UNIT * line.length;
    if (this.#header[LENGTH] + maxBytes > CAPACITY) this.#send();
    if (maxBytes > CAPACITY) writeBytes(encoder.encode(line));
    else this.#header[LENGTH] += encoder.encodeInto(line, this.#bytes.subarray(this.#header[LENGTH])).written;
    if (isUrgent) this.#send();
    Atomics.store(this.#header, LOCK, 0);
  }

  /** Never waits for the other thread, so that a strategy cannot block the watchdog. */
  flush() {
    if (!this.#tryLock()) return;
    this.#send();
    Atomics.store(this.#header, LOCK, 0);
  }

  #tryLock() {
    return Atomics.compareExchange(this.#header, LOCK, 0, 1) === 0;
  }

  #send() {
    writeBytes(this.#bytes.subarray(0, this.#header[LENGTH]));
    this.#header[LENGTH] = 0;
  }
}
