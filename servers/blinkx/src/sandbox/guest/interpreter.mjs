// Runs Python and joins it to the server by lines of JSON on stdin and stdout. Every call blocks.
const encoder = new TextEncoder();
const decoder = new TextDecoder();
const inbox = new Uint8Array(65_536);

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

const tell = (line) => writeBytes(encoder.encode(`${line}\n`));

/** After this much real time the server is asked again, so that it can say stop. */
const LEEWAY_MS = 20;
const realNow = Date.now;

let now = 0;
/** In a replay, the next few prices. They stay out of Python until its clock reaches them. */
let ahead;

/** The server speaks only when asked, and only in ASCII, so a reply is all that comes before the next line end. */
function ask(line) {
  tell(line);
  let text = '';
  while (!text.endsWith('\n')) text += decoder.decode(inbox.subarray(0, read(inbox)));
  const { now: time, ahead: given, ...reply } = JSON.parse(text);
  now = time;
  ahead = given && { ...given, next: 0, expiry: realNow() + LEEWAY_MS };
  return JSON.stringify(reply);
}

/** Most steps of a replay only tell the server, since waiting for its answer would take longer than the step. */
function wait(ms = null) {
  if (ms === null || !ahead || now + ms > ahead.until || realNow() > ahead.expiry) return ask(`["wait",${ms}]`);
  tell(`["waited",${ms}]`);
  now += ms;
  const prices = {};
  while (ahead.ticks[ahead.next]?.[0] <= now) {
    const [, key, price] = ahead.ticks[ahead.next++];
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
  python.pyimport('_runner').main(tell, ask, wait, useVirtualClock);
}

self.onmessage = async ({ data: { task, pyodideUrl, pyodideFolder, inputBytes, interrupt } }) => {
  const input = readBytes(inputBytes);
  const { loadPyodide } = await import(pyodideUrl);
  // A fixed hash seed gives sets the same order in every run.
  const options = { indexURL: pyodideFolder, env: { PYTHONHASHSEED: '0' } };
  await (task === 'snapshot' ? makeSnapshot : runStrategy)(loadPyodide, options, input, interrupt);
  self.postMessage('done');
};
