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

/** The server speaks only when asked, and only in ASCII, so a reply is all that comes before the next line end. */
function ask(line) {
  tell(line);
  let reply = '';
  while (!reply.endsWith('\n')) reply += decoder.decode(inbox.subarray(0, read(inbox)));
  return reply;
}

/** Python's clocks all read these two, so moving them moves `time`, `datetime`, `logging` and `asyncio` alike. */
function useVirtualClock(start) {
  let now = start;
  Date.now = () => now;
  performance.now = () => now - start;
  return (time) => {
    now = time;
  };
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
  python.pyimport('_runner').main(tell, ask, useVirtualClock);
}

self.onmessage = async ({ data: { task, pyodideUrl, pyodideFolder, inputBytes, interrupt } }) => {
  const input = readBytes(inputBytes);
  const { loadPyodide } = await import(pyodideUrl);
  // A fixed hash seed gives sets the same order in every run.
  const options = { indexURL: pyodideFolder, env: { PYTHONHASHSEED: '0' } };
  await (task === 'snapshot' ? makeSnapshot : runStrategy)(loadPyodide, options, input, interrupt);
  self.postMessage('done');
};
