import { Transform } from 'node:stream';

const NEWLINE = 10;
/** Clients write the id first or last, so this much of each end of a message is enough to find it. */
const EDGE_BYTES = 200;
const ID = String.raw`"id"\s*:\s*(-?\d+|"[\w.:-]*")`;
const LEADING_ID = new RegExp(String.raw`^[^{]*\{[^{]*?${ID}`);
const TRAILING_ID = new RegExp(String.raw`${ID}[^{}]*\}\s*$`);

function edgesOf(parts: Buffer[]): [head: Buffer, tail: Buffer] {
  const whole = Buffer.concat(parts);
  return [whole.subarray(0, EDGE_BYTES), whole.subarray(-EDGE_BYTES)];
}

function idOf([head, tail]: [Buffer, Buffer]): string | number | undefined {
  const id = (LEADING_ID.exec(head.toString()) ?? TRAILING_ID.exec(tail.toString()))?.[1];
  return id?.startsWith('"') ? id.slice(1, -1) : id === undefined ? undefined : Number(id);
}

/** Passes on whole lines, and drops one that is too long. The SDK would end the session over it. */
export function boundedLines(maxBytes: number, onTooLong: (id: string | number | undefined) => void): Transform {
  let parts: Buffer[] = [];
  let bytes = 0;

  function take(part: Buffer): void {
    bytes += part.length;
    parts.push(part);
    if (bytes > maxBytes) parts = edgesOf(parts);
    if (part.at(-1) !== NEWLINE) return;
    if (bytes <= maxBytes) lines.push(Buffer.concat(parts));
    else onTooLong(idOf(edgesOf(parts)));
    parts = [];
    bytes = 0;
  }

  const lines = new Transform({
    transform(chunk: Buffer, _encoding, done) {
      for (let start = 0; start < chunk.length; ) {
        const end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
        take(chunk.subarray(start, end));
        start = end;
      }
      done();
    },
  });
  return lines;
}
