// Parses a long JSON file a piece at a time. `JSON.parse` on the whole would hold its text and its whole tree in the
// heap at once, which is five times the file's size. This only finds where the pieces end; `JSON.parse` reads them.
import { isAscii } from 'node:buffer';
import { type CodedError, invalidInput, messageOf } from '@marketglass/core/errors';
import { requireHeap } from '@marketglass/core/heap';
import { LongList } from '../lean/fields.ts';
import { hideSecretsIn } from '../typed-secrets/data.ts';

/** Small enough for a piece's tree to be collected young, and for its text not to get a page of the heap to itself. */
export const PIECE_BYTES = 1 << 15;
export const HEAP_PER_JSON_BYTE = 5;
/** The points of a chart lie deepest. */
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
  /** Set where the piece is one member, whose value is a long list or map. */
  value?: Outline | undefined;
}

/** A long list or map, cut at the commas between its own members. */
interface Outline {
  /** With its brackets. */
  bytes: Buffer;
  pieces: Piece[];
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
  // Latin-1 is a plain copy, and ASCII reads the same in both.
  return parseJson(opening + bytes.toString(isAscii(bytes) ? 'latin1' : 'utf8') + closing, { isWholeFile: false });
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

/** The index of the bracket that closes the one at `start`, or -1 if it does not come before `limit`. */
function endOfBrackets(bytes: Buffer, start: number, limit: number): number {
  let depth = 0;
  for (let at = start; at < limit; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) at = endOfString(bytes, at);
    else if (byte === OPEN_MAP || byte === OPEN_LIST) depth++;
    else if ((byte === CLOSE_MAP || byte === CLOSE_LIST) && --depth === 0) return at;
  }
  return -1;
}

/** Outlines the list or map that `bytes` starts with, and every long one inside it, in one pass. */
function outlineOf(bytes: Buffer, depth: number): Outline {
  const closing = bytes[0] === OPEN_MAP ? CLOSE_MAP : CLOSE_LIST;
  const pieces: Piece[] = [];
  let pieceStart = 1;
  let memberStart = 1;
  let longValue: Outline | undefined;
  const endPiece = (end: number, value?: Outline) => {
    const piece = trimmed(bytes.subarray(pieceStart, end));
    // Between brackets, a missing member would pass for an empty list.
    if (piece.length === 0 && (pieceStart > 1 || bytes[end] === COMMA)) throw notWholeJson();
    if (piece.length > 0) pieces.push({ bytes: piece, value });
    pieceStart = end + 1;
  };
  for (let at = 1; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) at = endOfString(bytes, at);
    else if (byte === OPEN_MAP || byte === OPEN_LIST) {
      const limit = depth < MAX_DEPTH ? Math.min(at + PIECE_BYTES, bytes.length) : bytes.length;
      const end = endOfBrackets(bytes, at, limit);
      if (end >= 0) at = end;
      else if (limit === bytes.length) break;
      else {
        longValue = outlineOf(bytes.subarray(at), depth + 1);
        at += longValue.bytes.length - 1;
      }
    } else if (byte === COMMA || byte === closing) {
      if (longValue && memberStart > pieceStart) endPiece(memberStart - 1);
      if (longValue || byte === closing || at - pieceStart > PIECE_BYTES) endPiece(at, longValue);
      if (byte === closing) return { bytes: bytes.subarray(0, at + 1), pieces };
      memberStart = at + 1;
      longValue = undefined;
    }
  }
  throw notWholeJson();
}

/** `bytes` must hold the outlined value and nothing else. `names` are those that lead to it. */
function parseLongValue(bytes: Buffer, outline: Outline, names: string[], isReadInTurn: boolean): unknown {
  if (bytes.length !== outline.bytes.length) throw notWholeJson();
  const isMap = bytes[0] === OPEN_MAP;
  const { pieces } = outline;
  const valuesOf = (piece: Piece) => (isMap ? Object.values(membersOf(piece, names)) : itemsOf(piece, names));
  if (isReadInTurn) {
    const batches = pieces.map((piece) => () => hideSecretsIn(valuesOf(piece)));
    return new LongList(batches, isMap);
  }
  if (!isMap) return pieces.flatMap(valuesOf);
  return Object.fromEntries(pieces.flatMap((piece) => Object.entries(membersOf(piece, names))));
}

function membersOf({ bytes, value }: Piece, outerNames: string[]): object {
  if (!value) return parsePiece(bytes, '{', '}') as object;
  const nameEnd = endOfString(bytes, 0) + 1;
  const name = String(parsePiece(bytes.subarray(0, nameEnd)));
  const rest = trimmed(bytes.subarray(nameEnd));
  if (rest[0] !== COLON) throw notWholeJson();
  const names = [...outerNames, name];
  const path = names.join('\n');
  if (NEVER_READ.test(path)) return {};
  return { [name]: parseLongValue(trimmed(rest.subarray(1)), value, names, READ_IN_TURN.test(path)) };
}

function itemsOf({ bytes, value }: Piece, names: string[]): unknown[] {
  return value ? [parseLongValue(bytes, value, names, false)] : (parsePiece(bytes, '[', ']') as unknown[]);
}

/** A list or a map in UTF-8 JSON, with each long list of orders, events, trades or points as a `LongList`. */
export function parseLongJson(bytes: Buffer): unknown {
  const value = trimmed(bytes);
  return parseLongValue(value, outlineOf(value, 0), [], value[0] === OPEN_LIST);
}
