// Runs Python and joins it to the server by lines of JSON on stdin and stdout. Every call blocks.
import { Outbox, writeBytes } from './outbox.mjs';

const decoder = new TextDecoder();
const readBuffer = new Uint8Array(65_536);
const NEWLINE = 10;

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

let outbox;
const notify = (line) => outbox.add(`${line}\n`, false);

const realNow = Date.now;
const TIME_OFFSET = '{"now":'.length;
let now = 0;

/**
 * Sends a request and reads its reply. The server writes only replies, each as one line of ASCII that starts with the
 * run's time. No reply holds a later price, so every step of a replay is one of these round trips.
 */
function request(line) {
  outbox.add(`${line}\n`, true);
  let text = '';
  for (let count = 0; readBuffer[count - 1] !== NEWLINE; ) {
    count = read(readBuffer);
    text += decoder.decode(readBuffer.subarray(0, count));
  }
  now = Number(text.slice(TIME_OFFSET, text.indexOf(',')));
  return text;
}

const wait = (ms = null) => request(`["wait",${ms}]`);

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

self.onmessage = async ({ data: { task, pyodideUrl, pyodideFolder, inputBytes, interrupt, outboxMemory } }) => {
  outbox = new Outbox(outboxMemory);
  const input = readBytes(inputBytes);
  const { loadPyodide } = await import(pyodideUrl);
  // A fixed hash seed gives sets the same order in every run.
  const options = { indexURL: pyodideFolder, env: { PYTHONHASHSEED: '0' } };
  await (task === 'snapshot' ? makeSnapshot : runStrategy)(loadPyodide, options, input, interrupt);
  outbox.flush();
  self.postMessage('done');
};
