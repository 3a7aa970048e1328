import { checked } from '@marketglass/core/checked';
import { columnKey, openCsv } from '@marketglass/core/csv';
import { invalidInput } from '@marketglass/core/errors';
import type { Endpoint } from '@marketglass/gate/api';
import { hasBlank } from '@marketglass/gate/rows';
import { KEEP } from '@marketglass/store/cache';
import { z } from 'zod';
import { API_ID, SIGNED } from './reply-parts.ts';

/** One row of the instrument list. */
export interface InstrumentRow {
  /** An index has no trading symbol, so its name stands here. */
  symbol: string;
  market: string;
  exchange: string;
  name: string;
  /** The scrip code, which identifies the instrument on the price stream. */
  code: string;
  /** The instrument token, which identifies the instrument in a request for candles. */
  token: string;
  lotSize: number | null;
  tickSize: number | null;
  expiry: string;
  strike: number | null;
}

export interface InstrumentList {
  instruments: InstrumentRow[];
  /** How many rows were skipped because their cells did not line up with the header. */
  unreadRows: number;
}

const REQUIRED_COLUMNS = ['instrumenttoken', 'exchangetoken', 'tradingsymbol', 'name', 'exchange'];
const MARKETS = new Map(Object.entries({ EQ: 'equity', FUT: 'future', CE: 'option', PE: 'option' }));

function toRow(cell: (column: string) => string): InstrumentRow {
  const isIndex = cell('tradingsymbol') === '' || /indices|index/i.test(cell('segment'));
  return {
    symbol: cell('tradingsymbol') || cell('name'),
    market: isIndex ? 'index' : (MARKETS.get(cell('instrumenttype')) ?? `unknown_${cell('instrumenttype')}`),
    exchange: cell('exchange'),
    name: cell('name'),
    code: cell('exchangetoken'),
    token: cell('instrumenttoken'),
    lotSize: Number(cell('lotsize')) || null,
    tickSize: Number(cell('ticksize')) || null,
    expiry: cell('expiry'),
    strike: Number(cell('strike')) || null,
  };
}

function readList(text: string): InstrumentList {
  const csv = openCsv(text);
  const [header] = csv.top;
  const columns = header?.cells.map(columnKey) ?? [];
  if (!REQUIRED_COLUMNS.every((name) => columns.includes(name))) throw invalidInput('it is not the instrument list');
  const codeIndex = columns.indexOf('exchangetoken');
  const list: InstrumentList = { instruments: [], unreadRows: 0 };
  csv.some((given, number) => {
    if (number === header?.number) return false;
    // The documented sample has a row that lacks its code, with the later cells moved up.
    const isCodeMissing = given.length === columns.length - 1 && Number.isNaN(Number(given[codeIndex]));
    const cells = isCodeMissing ? given.toSpliced(codeIndex, 0, '') : given;
    const cell = (column: string) => cells[columns.indexOf(column)]?.trim() ?? '';
    if (cells.length === columns.length && cell('instrumenttoken')) list.instruments.push(toRow(cell));
    else list.unreadRows++;
    return false;
  });
  if (list.instruments.length === 0) throw invalidInput('it lists no instruments');
  return list;
}

const reply = z.string().transform(checked(readList));
const lacksTerm = ({ market, lotSize, tickSize, expiry, strike }: InstrumentRow) =>
  (market !== 'index' && hasBlank(lotSize, tickSize)) ||
  (['future', 'option'].includes(market) && expiry === '') ||
  (market === 'option' && strike === null);
const isPlausible = ({ instruments, unreadRows }: InstrumentList) => unreadRows === 0 && !instruments.some(lacksTerm);
const list = {
  method: 'GET',
  path: '/instruments/{exchange}',
  perSecond: 3,
  reply,
  keepMs: KEEP.markets,
  isPlausible,
} as const;

/** Above `/SmartApi` the list is reported to need no login. The documentation gives both addresses. */
export const openInstruments: Endpoint<InstrumentList> = { ...list, api: `${API_ID}-open` };
export const signedInstruments: Endpoint<InstrumentList> = { ...list, ...SIGNED };
