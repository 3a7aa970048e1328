import { groupBy, uniqueBy } from '@marketglass/core/collections';
import { multiply } from '@marketglass/core/decimal';
import { CodedError } from '@marketglass/core/errors';
import type { Timing } from '@marketglass/core/runtime';
import type { Listing } from '../listing.ts';
import type { WalletEquity } from '../model/equity.ts';
import type { Market } from '../model/market.ts';
import type { FundingRate } from '../model/market-data.ts';
import type { Order } from '../model/order.ts';
import type { Position } from '../model/position.ts';
import { stopsFilterFor } from '../risk.ts';
import { Inquiry, itemsOf, requireAnAnswer, shortfallOf } from './inquiry.ts';
import { LivePrices, readPrices, type VenuePrices } from './live-prices.ts';
import { indexMarkets } from './market-index.ts';
import type { Member, Selection } from './members.ts';
import { nameSome } from './wording.ts';

/** A wallet's equity in one asset. */
export interface Holding extends WalletEquity {
  /** In the currency. Null if the asset has no price. */
  value: number | null;
  /** Set where the asset is a lot of many coins, as 1000SATS is. */
  lot: Market['lot'];
}

export interface HeldPosition {
  position: Position;
  listed: Market | undefined;
  /** The next funding, where the venue gave it. */
  funding: FundingRate | undefined;
  /** In the currency. */
  unrealizedValue: number | null;
  /** The price of one unit of the market's base, in the currency. */
  basePrice: number | null;
}

export interface AccountHoldings {
  member: Member;
  /** Why none of its wallets could be read. */
  failure: CodedError | undefined;
  complete: boolean;
  holdings: Holding[];
  /** Undefined if they could not be read. */
  positions: HeldPosition[] | undefined;
  /** The orders that may be stops. Undefined if they could not be read, or if there is no position to cover. */
  orders: Listing<Order> | undefined;
}

export interface Holdings extends Listing<AccountHoldings> {
  /** The value of 1 USD in the currency. */
  dollar: number | null;
  pricing: Record<string, string>;
}

/** Funding only feeds an alert, so the answer is whole without it. */
async function readFunding(inquiry: Inquiry, member: Member, positions: Position[]): Promise<FundingRate[]> {
  const symbols = [...new Set(positions.filter(({ market }) => market === 'perpetual').map(({ symbol }) => symbol))];
  if (symbols.length === 0) return [];
  const rates = await inquiry.attempt(async () => member.open().fundingRates?.(symbols));
  const shortfall = shortfallOf(rates);
  if (shortfall) inquiry.warn(member.name, `Its funding rates could not be read ${shortfall}`);
  return itemsOf(rates);
}

async function readPositions(inquiry: Inquiry, member: Member) {
  const positions = await inquiry.askQuietly(member, (account) => account.positions({}));
  const open = itemsOf(positions).filter(({ side, quantity }) => side !== 'flat' && quantity !== 0);
  const [orders, funding] = await Promise.all([
    open.length > 0 ? inquiry.askQuietly(member, (account) => account.openOrders(stopsFilterFor(open))) : undefined,
    readFunding(inquiry, member, open),
  ]);
  return { positions, open, orders, funding };
}

async function readAccount(inquiry: Inquiry, member: Member) {
  const [equity, state] = await Promise.all([
    inquiry.askQuietly(member, (account) => account.equity()),
    readPositions(inquiry, member),
  ]);
  const { positions, orders } = state;
  const hasOneCause = equity instanceof CodedError && positions instanceof CodedError && equity.code === positions.code;
  inquiry.record(member.name, hasOneCause ? 'wallets and positions' : 'wallets', equity);
  if (!hasOneCause) inquiry.record(member.name, 'positions', positions);
  if (orders) inquiry.record(member.name, 'open orders, which show its stops,', orders);
  return { member, equity, wallets: itemsOf(equity).filter(({ quantity }) => quantity !== 0), ...state };
}

type AccountState = Awaited<ReturnType<typeof readAccount>>;

const times = (amount: number | null, rate: number | null) =>
  amount === null || rate === null ? null : multiply(amount, rate);

function valuePositions({ member, open, funding }: AccountState, markets: Market[], prices: LivePrices) {
  const marketOf = indexMarkets(markets);
  const rateOf = (asset: string | null | undefined) => (asset ? prices.rate(asset, member) : null);
  return open.map((position): HeldPosition => {
    const listed = marketOf(position);
    const { unrealizedPnl, currency, markPrice, symbol } = position;
    return {
      position,
      listed,
      funding: position.market === 'perpetual' ? funding.find((rate) => rate.symbol === symbol) : undefined,
      unrealizedValue: unrealizedPnl === 0 ? 0 : times(unrealizedPnl, rateOf(currency ?? listed?.settle)),
      basePrice: rateOf(listed?.base) ?? times(markPrice, rateOf(listed?.quote)),
    };
  });
}

function reportGaps(inquiry: Inquiry, { name }: Member, holdings: Holding[], positions: HeldPosition[]): void {
  const unpriced = [...groupBy(holdings, ({ asset }) => asset)].filter(([, [{ value }]]) => value === null);
  if (unpriced.length > 0) {
    inquiry.addGap(
      name,
      `No price was found for ${nameSome(unpriced.map(([asset]) => asset))}. The totals leave that out.`,
    );
  }
  const valueOnly = [...new Set(holdings.filter(({ isValueOnly }) => isValueOnly).map(({ wallet }) => wallet))];
  if (valueOnly.length > 0) {
    inquiry.warn(
      name,
      `Only the value of these wallets is known, so exposure leaves them out: ${nameSome(valueOnly)}.`,
    );
  }
  const symbolsWhere = (test: (held: HeldPosition) => boolean) =>
    nameSome([...new Set(positions.filter(test).map(({ position }) => position.symbol))]);
  const unvalued = symbolsWhere(({ unrealizedValue }) => unrealizedValue === null);
  if (unvalued)
    inquiry.addGap(
      name,
      `unrealized_pnl leaves out the positions on ${unvalued}, whose profit or its price is not known.`,
    );
  const unmeasured = symbolsWhere((held) => !isMeasurable(held));
  if (unmeasured)
    inquiry.addGap(name, `exposure leaves out the positions on ${unmeasured}, whose size in the coin is not known.`);
}

/** Whether it is known how many coins a position stands for. An option's number changes with the price. */
export function isMeasurable({ position: { side, quantity, market }, listed }: HeldPosition): boolean {
  return listed !== undefined && quantity !== null && market !== 'option' && (side === 'long' || side === 'short');
}

function valueAccount(inquiry: Inquiry, state: AccountState, own: VenuePrices, prices: LivePrices): AccountHoldings {
  const { member, equity, wallets, orders } = state;
  const lots = new Map(own.markets.flatMap(({ market, base, lot }) => (market === 'spot' && lot ? [[base, lot]] : [])));
  const holdings = wallets.map((row) => ({
    ...row,
    value: times(row.quantity, prices.rate(row.asset, member)),
    lot: lots.get(row.asset),
  }));
  const positions = valuePositions(state, own.markets, prices);
  if (own.warning && !(equity instanceof CodedError && positions.length === 0)) inquiry.warn(member.name, own.warning);
  prices.conversions.reportGuesses(inquiry, member);
  reportGaps(inquiry, member, holdings, positions);
  return {
    member,
    failure: equity instanceof CodedError ? equity : undefined,
    complete: inquiry.isComplete(member.name),
    holdings,
    positions: state.positions instanceof CodedError ? undefined : positions,
    orders: orders instanceof CodedError ? undefined : orders,
  };
}

/** Reads the accounts' wallets and positions side by side, and values them at the latest prices. */
export async function readHoldings(selection: Selection, currency: string, timing: Timing): Promise<Holdings> {
  const { members, others } = selection;
  const inquiry = new Inquiry(timing, members);
  const [states, venuePrices] = await Promise.all([
    Promise.all(members.map((member) => readAccount(inquiry, member))),
    Promise.all(uniqueBy(members, ({ venue }) => venue).map((member) => readPrices(inquiry, member))),
  ]);
  requireAnAnswer(states.map(({ member, equity }) => [member.name, equity]));
  const prices = new LivePrices(currency);
  for (const found of venuePrices) prices.add(found);
  const lacksPrice = states.some(({ member, wallets }) => wallets.some(({ asset }) => !prices.has(asset, member)));
  if (lacksPrice || !prices.conversions.knowsCurrency) {
    for (const found of await Promise.all(others.map((other) => readPrices(inquiry, other, 'prices')))) {
      prices.add(found);
      if (found.warning) inquiry.warn(found.source.name, found.warning);
    }
  }
  prices.conversions.requireCurrency(venuePrices.find(({ failure }) => failure)?.failure);
  const accounts = states.flatMap((state) =>
    venuePrices
      .filter(({ source }) => source.venue === state.member.venue)
      .map((own) => valueAccount(inquiry, state, own, prices)),
  );
  const { pricing } = prices.conversions;
  return { ...inquiry.listingOf(accounts), pricing, dollar: members[0] ? prices.rate('USD', members[0]) : null };
}
