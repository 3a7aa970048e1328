const NEWLINE = 10;
/** Clients write the id first or last, so this much of each end of a message is enough to find it. */
const EDGE_BYTES = 200;
const ID = String.raw`"id"\s*:\s*(-?\d+|"[\w.:-]*")`;
const LEADING_ID = new RegExp(String.raw`^[^{]*\{[^{]*?${ID}`);
const TRAILING_ID = new RegExp(String.raw`${ID}[^{}]*\}\s*$`);

function idOf(head: Buffer, tail: Buffer): string | number | undefined {
  const id = (LEADING_ID.exec(head.toString()) ?? TRAILING_ID.exec(tail.toString()))?.[1];
  return id?.startsWith('"') ? id.slice(1, -1) : id === undefined ? undefined : Number(id);
}

/** Passes on whole lines, and drops one that is too long. The SDK would end the session over it. */
export async function* boundedLines(
  input: AsyncIterable<Buffer>,
  maxBytes: number,
  onTooLong: (id: string | number | undefined) => void,
): AsyncGenerator<Buffer> {
  let parts: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of input) {
    for (let start = 0; start < chunk.length; ) {
      const part = chunk.subarray(start, chunk.indexOf(NEWLINE, start) + 1 || chunk.length);
      start += part.length;
      bytes += part.length;
      parts.push(part);
      if (bytes > maxBytes) {
        const kept = Buffer.concat(parts);
        parts = [Buffer.from(kept.subarray(0, EDGE_BYTES)), Buffer.from(kept.subarray(-EDGE_BYTES))];
      }
      if (part.at(-1) !== NEWLINE) continue;
      const line = Buffer.concat(parts);
      if (bytes <= maxBytes) yield line;
      else onTooLong(idOf(line.subarray(0, EDGE_BYTES), line.subarray(-EDGE_BYTES)));
      [parts, bytes] = [[], 0];
    }
  }
}
