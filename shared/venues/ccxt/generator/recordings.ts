import type { Exchange } from 'ccxt';
import { publicAddressOf } from './walk.ts';

const COMMENT_BLOCK = /(?:^[ \t]*\/\/.*\n)+/gm;
const TOKEN = /\/\/.*|#.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[[\]{}:,]|\.{2,}|[\w$.+-]+/g;
const OMITTED_ROW = /^ *[[{] *\.{3} *[\]}],?$/gm;
const LITERALS: Record<string, unknown> = {
  true: true,
  True: true,
  false: false,
  False: false,
  null: null,
  None: null,
};

/** Reads one value. Unlike JSON, ccxt's comments have remarks, `...`, bare keys, stray commas and lists left open. */
function readValue(tokens: string[]): unknown {
  const token = tokens.pop();
  if (token === '[' || token === '{') {
    const entries: [string, unknown][] = [];
    while (tokens.length > 0 && tokens.at(-1) !== (token === '[' ? ']' : '}')) {
      const key = token === '{' ? String(tokens.pop()).replace(/^["']|["']$/g, '') : '';
      if (token === '{' && tokens.pop() !== ':') throw new SyntaxError('expected a colon');
      entries.push([key, readValue(tokens)]);
    }
    tokens.pop();
    return token === '[' ? entries.map(([, value]) => value) : Object.fromEntries(entries);
  }
  if (token && /^["']/.test(token)) return token.slice(1, -1).replace(/\\(.)/g, '$1');
  if (token && Object.hasOwn(LITERALS, token)) return LITERALS[token];
  if (!token || Number.isNaN(Number(token))) throw new SyntaxError('expected a value');
  return Number(token);
}

/** Where the value that opens at the start of `text` closes, or the end of the text. */
function lengthOfValue(text: string): number {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === '[' || token === '{') depth++;
    if ((token === ']' || token === '}') && --depth === 0) return index + 1;
  }
  return text.length;
}

function repliesInBlock(block: string): unknown[] {
  const text = block.replace(/^[ \t]*\/\//gm, '').replace(OMITTED_ROW, '');
  const start = text.search(/(?<=^\s*)[[{]/m);
  if (start < 0) return [];
  const end = start + lengthOfValue(text.slice(start));
  const tokens = (text.slice(start, end).match(TOKEN) ?? []).filter((token) => !/^(\/\/|#|,|\.\.)/.test(token));
  const later = repliesInBlock(text.slice(end));
  try {
    return [readValue(tokens.reverse()), ...later];
  } catch {
    return later;
  }
}

/** The replies that a method's comments quote, those after `mention` first. */
function repliesAround(source: string, mention: string): unknown[] {
  const at = source.indexOf(mention);
  if (at < 0) return [];
  const repliesIn = (code: string) => (code.match(COMMENT_BLOCK) ?? []).flatMap(repliesInBlock);
  return [...repliesIn(source.slice(at)), ...repliesIn(source.slice(0, at))];
}

/** Gives the replies that ccxt's comments quote beside the code that sends a request. */
export function recordingsOf(exchange: Exchange, sources: Map<string, string>) {
  const routes = [...sources.keys()].flatMap((name) => {
    const address = publicAddressOf(exchange, name);
    return address
      ? [{ name, pattern: new RegExp(`^${address.origin}${address.path.replace(/\{\w+\}/g, '[^/]+')}$`) }]
      : [];
  });
  const known = new Map<string, unknown[]>();
  const quotedBeside = (mention: string) => {
    const replies = known.get(mention) ?? [...sources.values()].flatMap((source) => repliesAround(source, mention));
    known.set(mention, replies);
    return replies;
  };
  return (address: string, body: string): unknown[] => {
    if (body) return quotedBeside(`'type': '${JSON.parse(body).type}'`);
    const names = routes.filter(({ pattern }) => pattern.test(address)).map(({ name }) => name);
    return names.flatMap((name) => [...quotedBeside(`this.${name}(`), ...quotedBeside(`'${name}'`)]);
  };
}
