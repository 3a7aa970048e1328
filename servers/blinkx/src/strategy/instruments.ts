import { CodedError, invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import {
  type BlinkxAccount,
  closeOn,
  DEFAULT_EXCHANGE,
  type Instrument,
  isScripCode,
  isSizedInLots,
  kindOf,
  type ParsedSymbol,
  parseSymbol,
  priceKey,
  withoutSeries,
} from '@marketglass/venue-blinkx';
import type { PaperInstrument } from '../broker/model.ts';
import type { PriceSource } from '../prices/source.ts';
import { CONTRACT_ENDING, cluesOf, describeInstrument } from './describe-instrument.ts';
import { InstrumentList, isUnlisted } from './instrument-list.ts';

export interface InstrumentSetup {
  venue: BlinkxAccount;
  source: PriceSource;
  symbolKeys: Map<string, string>;
  /** Whether the prices are the caller's own, and so may be of contracts whose codes have since been used again. */
  isSupplied: boolean;
  /** Whether lots and ticks are read from the instrument list, even where it is not needed to find a price. */
  readsList: boolean;
  /** The demo's live feed trades at all hours. */
  neverCloses: boolean;
}

/** Ties what a strategy calls an instrument to a price key and to its terms. If it cannot, it throws and never guesses. */
export class Instruments {
  /** What had to be assumed about each instrument, by price key. */
  readonly assumed = new Map<string, string>();
  readonly #setup: InstrumentSetup;
  readonly #list: InstrumentList;
  readonly #byKey = new Map<string, PaperInstrument>();
  readonly #bySpelling = new Map<string, PaperInstrument>();
  readonly #keyByToken = new Map<string, string>();
  /** Listed shares whose closing auction has not been looked up, with their names. */
  readonly #uncheckedShares = new Map<PaperInstrument, string>();

  constructor(setup: InstrumentSetup) {
    this.#setup = setup;
    this.#list = new InstrumentList(setup.venue, setup.source.mode === 'replay');
  }

  /** Finds an instrument and begins to follow its price. */
  async follow(symbol: string, exchange?: string): Promise<PaperInstrument> {
    const spelling = `${exchange} ${symbol.trim().toUpperCase()}`;
    const instrument = this.#bySpelling.get(spelling) ?? (await this.#find(symbol, exchange));
    this.#bySpelling.set(spelling, instrument);
    await this.#checkClosingAuction(instrument);
    return instrument;
  }

  /** A price key, or the scrip code of one that the run follows, serves as a token too. */
  async keyOfToken(token: string): Promise<string> {
    const known =
      this.#keyByToken.get(token) ??
      this.#setup.source.keys().find((key) => key === token || key.startsWith(`${token}_`));
    if (known) return known;
    const listed = await this.#list.ask((venue) => venue.findByToken(token));
    if (listed instanceof CodedError) throw listed;
    const key =
      this.#fromSeries({ name: listed.symbol, exchange: listed.exchange }) ?? priceKey(listed.code, listed.exchange);
    this.#keyByToken.set(token, key);
    return key;
  }

  async #find(symbol: string, givenExchange: string | undefined): Promise<PaperInstrument> {
    const spelling = parseSymbol(symbol, givenExchange);
    const { name, exchange } = spelling;
    const tied =
      this.#fromSymbolKeys(withoutSeries(symbol.toUpperCase()), exchange) ??
      this.#fromSymbolKeys(withoutSeries(name), exchange) ??
      (isScripCode(name) ? priceKey(name, exchange ?? DEFAULT_EXCHANGE) : this.#fromSeries(spelling)) ??
      (await this.#fromList(symbol, spelling));
    const key = typeof tied === 'string' ? tied : priceKey(tied.code, tied.exchange);
    await this.#setup.source.follow(key);
    return this.#byKey.get(key) ?? this.#describe(key, spelling, typeof tied === 'string' ? undefined : tied);
  }

  #fromSymbolKeys(name: string, exchange: string | undefined): string | undefined {
    const key = this.#setup.symbolKeys.get(name);
    return key && (!exchange || parseSymbol(key).exchange === exchange) ? key : undefined;
  }

  #fromSeries({ name, exchange }: ParsedSymbol): string | undefined {
    const bare = withoutSeries(name);
    const keys = this.#setup.source.keys();
    const exact = keys.find((key) => [bare, name].some((one) => key === priceKey(one, exchange ?? DEFAULT_EXCHANGE)));
    const loose = keys.find((key) => withoutSeries(key) === bare);
    if (exact || !loose || !exchange) return exact ?? loose;
    const isOtherKind = CONTRACT_ENDING.test(bare) === (kindOf(exchange) === 'spot');
    // A series that names no exchange stays on the one where the strategy first used it.
    return isOtherKind || (this.#byKey.get(loose)?.exchange ?? exchange) !== exchange ? undefined : loose;
  }

  async #fromList(symbol: string, { name, exchange }: ParsedSymbol): Promise<Instrument> {
    const listed = await this.#list.ask((venue) => venue.findInstrument(name, exchange));
    if (!(listed instanceof CodedError)) return listed;
    // The symbol may have been a good one, so the run is not what the strategy would have done.
    if (!isUnlisted(listed)) this.#setup.source.complete = false;
    const example = `{${quote(symbol, 40)}: "${priceKey('<scrip code>', exchange ?? DEFAULT_EXCHANGE)}"}`;
    const advice = `Use its scrip code as tradingsymbol, or pass symbols like ${example}.`;
    throw invalidInput(`${quote(symbol, 40)} cannot be tied to a price. ${advice} (${listed.message})`);
  }

  async #describe(key: string, spelling: ParsedSymbol, found: Instrument | undefined): Promise<PaperInstrument> {
    const { symbolKeys, isSupplied, readsList, neverCloses } = this.#setup;
    const tiedNames = [...symbolKeys].flatMap(([name, tiedKey]) => (tiedKey === key ? [name] : []));
    const clues = cluesOf(key, [spelling.name, ...tiedNames], spelling.exchange);
    const { exchange } = clues;
    const listedName = (isSupplied && clues.contractSymbol) || parseSymbol(key).name;
    const answer =
      found ?? (readsList ? await this.#list.ask((venue) => venue.findInstrument(listedName, exchange)) : undefined);
    const listed = answer instanceof CodedError ? undefined : answer;
    const { assumed, ...terms } = describeInstrument(clues, listed);
    const instrument = { key, exchange, ...terms, keepsExchangeHours: !isSizedInLots(exchange) && !neverCloses };
    const isListDown = answer instanceof CodedError && !isUnlisted(answer);
    if (isListDown) this.#warnOfGuess(key, assumed ?? 'its terms are not confirmed');
    else if (assumed) this.assumed.set(key, assumed);
    if (listed?.market === 'equity') this.#uncheckedShares.set(instrument, listed.base);
    this.#byKey.set(key, instrument);
    this.#keyByToken.set(instrument.token, key);
    return instrument;
  }

  /** With the list, an order might have been refused or charged otherwise. */
  #warnOfGuess(key: string, guess: string): void {
    const { source } = this.#setup;
    source.complete = false;
    source.warnings.add(`${key}: ${guess}, as the instrument list could not be read.`);
  }

  /** The list of derivatives is long, so it is read only on a date when shares that have them close early. */
  async #checkClosingAuction(instrument: PaperInstrument): Promise<void> {
    const share = this.#uncheckedShares.get(instrument);
    const now = this.#setup.source.now();
    if (!share || !instrument.keepsExchangeHours || closeOn(now, 'auctionShare') === closeOn(now, 'share')) return;
    this.#uncheckedShares.delete(instrument);
    const answer = await this.#list.ask((venue) => venue.hasDerivatives(share));
    instrument.hasClosingAuction = answer === true;
    if (answer instanceof CodedError) this.#warnOfGuess(instrument.key, 'assumed to have no closing auction');
  }
}
