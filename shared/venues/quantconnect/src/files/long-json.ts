// Parses a long JSON file a piece at a time. `JSON.parse` on the whole would hold its text and its whole tree in the
// heap at once, which is five times the file's size. This only finds where the pieces end; `JSON.parse` reads them.
import { type CodedError, invalidInput, messageOf } from '@marketglass/core/errors';
import { requireHeap } from '@marketglass/core/heap';
import { LongList } from '../lean/fields.ts';
import { hideSecretsIn } from '../typed-secrets/data.ts';

/** Small enough for a piece's tree to be collected young. */
export const PIECE_BYTES = 1 << 17;
export const HEAP_PER_JSON_BYTE = 5;
/** The points of a chart lie deepest. Each level is one more pass over its bytes. */
const MAX_DEPTH = 7;

/** These two match the names that lead to a member, one a line, because a user's chart may be named `Orders` too. */
const READ_IN_TURN = /^(backtest\n)?(orders|totalPerformance\nclosedTrades|charts\n.*\nseries\n.*\nvalues)$/i;
const NEVER_READ = /^(backtest\n)?(rollingWindow|profitLoss)$/i;

const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const OPEN_LIST = 0x5b;
const CLOSE_LIST = 0x5d;
const OPEN_MAP = 0x7b;
const CLOSE_MAP = 0x7d;
const WHITESPACE = [0x20, 0x09, 0x0a, 0x0d];

/** Some members of one list or map, without its brackets. */
interface Piece {
  bytes: Buffer;
  /** Whether it is a single member that has to be cut again. */
  isLong: boolean;
}

function notWholeJson(place = ''): CodedError {
  return invalidInput(`It is not whole JSON${place}. It may be cut off or edited, or LEAN may still be writing it.`);
}

/** The parser's message quotes the text, which may be a credential, so at most the position is passed on. */
export function parseJson(text: string, { isWholeFile = true } = {}): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = / at position (\d+)( \(line \d+ column \d+\))?$/.exec(messageOf(error))?.[1];
    throw notWholeJson(position && isWholeFile ? ` at character ${Number(position) + 1}` : '');
  }
}

function parsePiece(bytes: Buffer, opening = '', closing = ''): unknown {
  if (bytes.length > 2 * PIECE_BYTES) requireHeap(HEAP_PER_JSON_BYTE * bytes.length);
  return parseJson(opening + bytes.toString() + closing, { isWholeFile: false });
}

function trimmed(bytes: Buffer): Buffer {
  const isFilled = (byte: number) => !WHITESPACE.includes(byte);
  return bytes.subarray(Math.max(0, bytes.findIndex(isFilled)), bytes.findLastIndex(isFilled) + 1);
}

/** The index of the quotation mark that closes the string which opens at `start`. */
function endOfString(bytes: Buffer, start: number): number {
  for (let at = start + 1; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) return at;
    if (byte === BACKSLASH) at++;
  }
  throw notWholeJson();
}

/** Cuts what stands between a pair of brackets at the commas between its own members. */
function cut(members: Buffer): Piece[] {
  const pieces: Piece[] = [];
  let pieceStart = 0;
  let memberStart = 0;
  const endPiece = (end: number, isLong: boolean) => {
    const bytes = trimmed(members.subarray(pieceStart, end));
    // Between brackets, a missing member would pass for an empty list.
    if (bytes.length === 0 && end - pieceStart < members.length) throw notWholeJson();
    if (bytes.length > 0) pieces.push({ bytes, isLong });
    pieceStart = end + 1;
  };
  const endMember = (end: number) => {
    const isLong = end - memberStart > PIECE_BYTES;
    if (isLong && memberStart > pieceStart) endPiece(memberStart - 1, false);
    if (end - pieceStart > PIECE_BYTES || end === members.length) endPiece(end, isLong);
    memberStart = end + 1;
  };
  let depth = 0;
  for (let at = 0; at < members.length; at++) {
    const byte = members[at];
    if (byte === QUOTE) at = endOfString(members, at);
    else if (byte === OPEN_MAP || byte === OPEN_LIST) depth++;
    else if (byte === CLOSE_MAP || byte === CLOSE_LIST) depth--;
    else if (byte === COMMA && depth === 0) endMember(at);
  }
  if (depth !== 0) throw notWholeJson();
  endMember(members.length);
  return pieces;
}

/** Where a value lies: how deep, and under which names. */
interface Place {
  depth: number;
  names: string[];
}

function entriesOf({ bytes, isLong }: Piece, { depth, names }: Place): [string, unknown][] {
  if (!isLong) return Object.entries(parsePiece(bytes, '{', '}') as object);
  const nameEnd = endOfString(bytes, 0) + 1;
  const name = String(parsePiece(bytes.subarray(0, nameEnd)));
  const rest = trimmed(bytes.subarray(nameEnd));
  if (rest[0] !== COLON) throw notWholeJson();
  const place = { depth: depth + 1, names: [...names, name] };
  const path = place.names.join('\n');
  return NEVER_READ.test(path) ? [] : [[name, parseValue(trimmed(rest.subarray(1)), place, READ_IN_TURN.test(path))]];
}

function itemsOf({ bytes, isLong }: Piece, { depth, names }: Place): unknown[] {
  return isLong ? [parseValue(bytes, { depth: depth + 1, names }, false)] : (parsePiece(bytes, '[', ']') as unknown[]);
}

function parseValue(bytes: Buffer, place: Place, isReadInTurn: boolean): unknown {
  const isMap = bytes[0] === OPEN_MAP;
  if (place.depth > MAX_DEPTH || !(isMap || bytes[0] === OPEN_LIST)) return parsePiece(bytes);
  if (bytes.at(-1) !== (isMap ? CLOSE_MAP : CLOSE_LIST)) throw notWholeJson();
  const pieces = cut(bytes.subarray(1, -1));
  const valuesOf = (piece: Piece) =>
    isMap ? entriesOf(piece, place).map(([, value]) => value) : itemsOf(piece, place);
  if (isReadInTurn)
    return new LongList(
      pieces.map((piece) => () => hideSecretsIn(valuesOf(piece))),
      isMap,
    );
  return isMap ? Object.fromEntries(pieces.flatMap((piece) => entriesOf(piece, place))) : pieces.flatMap(valuesOf);
}

/** UTF-8 JSON, with each long list of orders, events, trades or points as a `LongList`. */
export function parseLongJson(bytes: Buffer): unknown {
  const value = trimmed(bytes);
  return parseValue(value, { depth: 0, names: [] }, value[0] === OPEN_LIST);
}
