// Runs Python and joins it to the server by lines of JSON on stdin and stdout. Every call blocks.
const encoder = new TextEncoder();
const decoder = new TextDecoder();
const readBuffer = new Uint8Array(65_536);

function read(buffer) {
  const count = Deno.stdin.readSync(buffer);
  if (count === null) throw new Error('The server has gone.');
  return count;
}

function readBytes(length) {
  const bytes = new Uint8Array(length);
  for (let filled = 0; filled < length; ) filled += read(bytes.subarray(filled));
  return bytes;
}

function writeBytes(bytes) {
  for (let sent = 0; sent < bytes.length; ) sent += Deno.stdout.writeSync(bytes.subarray(sent));
}

const notify = (line) => writeBytes(encoder.encode(`${line}\n`));

/** Prefetched prices expire after this much real time, so that the server gets a chance to stop the run. */
const PREFETCH_LIFE_MS = 20;
const realNow = Date.now;

let now = 0;
/** In a replay, the next few prices. They stay out of Python until its clock reaches them. */
let prefetched;

/** Sends a request and reads its reply. The server writes only replies, each as one line of ASCII. */
function request(line) {
  notify(line);
  let text = '';
  while (!text.endsWith('\n')) text += decoder.decode(readBuffer.subarray(0, read(readBuffer)));
  const { now: time, prefetched: batch, ...reply } = JSON.parse(text);
  now = time;
  prefetched = batch && { ...batch, next: 0, expiry: realNow() + PREFETCH_LIFE_MS };
  return JSON.stringify(reply);
}

/** Most steps of a replay use prefetched prices and only notify the server, as a round trip would be far slower. */
function wait(ms = null) {
  if (ms === null || !prefetched || now + ms > prefetched.until || realNow() > prefetched.expiry)
    return request(`["wait",${ms}]`);
  notify(`["waited",${ms}]`);
  now += ms;
  const prices = {};
  while (prefetched.ticks[prefetched.next]?.[0] <= now) {
    const [, key, price] = prefetched.ticks[prefetched.next++];
    prices[key] = price;
  }
  return JSON.stringify({ prices });
}

/** Python's clocks all read these two, so moving them moves `time`, `datetime`, `logging` and `asyncio` alike. */
function useVirtualClock() {
  const start = now;
  Date.now = () => now;
  performance.now = () => now - start;
}

/** In a live run, Python's date and time are the venue's, however wrong this machine's are. */
function shiftClock(offsetMs) {
  Date.now = () => realNow() + offsetMs;
}

async function makeSnapshot(loadPyodide, options, input) {
  const python = await loadPyodide({ ...options, _makeSnapshot: true });
  python.FS.mkdir('/guest');
  for (const [name, source] of Object.entries(JSON.parse(decoder.decode(input)))) {
    python.FS.writeFile(`/guest/${name}`, source);
  }
  python.runPython('import sys; sys.path.append("/guest"); import _runner; sys.path.pop()');
  writeBytes(python.makeMemorySnapshot());
}

async function runStrategy(loadPyodide, options, snapshot, interrupt) {
  const python = await loadPyodide({ ...options, _loadSnapshot: snapshot });
  Deno.permissions.revokeSync({ name: 'read' });
  python.setInterruptBuffer(interrupt);
  python.pyimport('_runner').main(notify, request, wait, useVirtualClock, shiftClock);
}

self.onmessage = async ({ data: { task, pyodideUrl, pyodideFolder, inputBytes, interrupt } }) => {
  const input = readBytes(inputBytes);
  const { loadPyodide } = await import(pyodideUrl);
  // A fixed hash seed gives sets the same order in every run.
  const options = { indexURL: pyodideFolder, env: { PYTHONHASHSEED: '0' } };
  await (task === 'snapshot' ? makeSnapshot : runStrategy)(loadPyodide, options, input, interrupt);
  self.postMessage('done');
};
