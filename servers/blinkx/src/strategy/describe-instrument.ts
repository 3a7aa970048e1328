import {
  DEFAULT_EXCHANGE,
  type Instrument,
  isIndexName,
  kindOf,
  kindOfMarket,
  parseSymbol,
  readContractName,
} from '@marketglass/venue-blinkx';
import type { PaperInstrument } from '../broker/model.ts';

/** How the symbol of a future or an option ends. */
export const CONTRACT_ENDING = /(FUT|\d[CP]E)$/;
const PAISA = 0.01;
/** No future, and no option on an index, has a finer tick. */
const CONTRACT_TICK = 0.05;

/** What a run knows about a price key when it first meets it. */
export interface Clues {
  key: string;
  exchange: string;
  /** The symbol of a future or an option, if the run has called it by one. */
  contractSymbol: string | undefined;
}

export function cluesOf(key: string, names: string[], namedExchange: string | undefined): Clues {
  const own = parseSymbol(key);
  const contractSymbol = [...names, own.name].find((name) => CONTRACT_ENDING.test(name));
  const contractExchange = /^(SENSEX|BANKEX)/.test(contractSymbol ?? '') ? 'BFO' : 'NFO';
  const exchange = own.exchange ?? namedExchange ?? (contractSymbol ? contractExchange : DEFAULT_EXCHANGE);
  return { key, exchange, contractSymbol: kindOf(exchange) === 'spot' ? undefined : contractSymbol };
}

type Description = Omit<PaperInstrument, 'key' | 'exchange' | 'keepsExchangeHours'> & {
  /** What had to be assumed, as the end of a sentence that names the instrument. */
  assumed?: string;
};

const AS_A_SHARE = { kind: 'share', lotSize: 1, tickSize: PAISA } as const;
const INDEX_NOTE = 'an index, which only a paper broker can trade. It was taken as a share with a lot of 1';

function fromList(listed: Instrument): Description {
  const { token, market, symbol, base, expiry, strike, lotSize, tickSize, expiresAt = null } = listed;
  if (market === 'index') return { token, ...AS_A_SHARE, assumed: INDEX_NOTE };
  const kind = kindOfMarket(market);
  const isCall = symbol.endsWith('CE');
  const family = `${base} ${expiry} ${isCall}`;
  const contract = { underlying: base, isOnIndex: isIndexName(base), expiresAt, strike, isCall, family };
  return {
    token,
    kind,
    // Orders on currencies and commodities are sized in lots already.
    lotSize: listed.contractSize === null ? 1 : (lotSize ?? 1),
    tickSize: tickSize ?? PAISA,
    contract: kind === 'share' ? undefined : contract,
  };
}

function fromSymbol(token: string, symbol: string): Description {
  const kind = symbol.endsWith('FUT') ? 'future' : 'option';
  const name = readContractName(symbol);
  const lotSize = name?.lotSize ?? 1;
  const tickSize = name?.isOnIndex ? CONTRACT_TICK : PAISA;
  const contract = name && { ...name, family: `${name.underlying} ${name.expiryCode} ${name.isCall}` };
  const assumed = `taken from its symbol to be ${kind === 'option' ? 'an' : 'a'} ${kind} with a lot of ${lotSize} and a tick of ${tickSize}`;
  return { token, kind, lotSize, tickSize, contract, assumed };
}

/** An instrument's terms: from the instrument list, else from its symbol, else those of a share. */
export function describeInstrument({ key, contractSymbol }: Clues, listed: Instrument | undefined): Description {
  if (listed) return fromList(listed);
  const token = parseSymbol(key).name;
  if (contractSymbol) return fromSymbol(token, contractSymbol);
  if (/^-\d/.test(key)) return { token, ...AS_A_SHARE, assumed: INDEX_NOTE };
  return { token, ...AS_A_SHARE, assumed: `assumed to be a share with a lot of 1 and a tick of ${PAISA}` };
}
