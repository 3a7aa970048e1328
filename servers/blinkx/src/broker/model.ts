import type { Side } from '@marketglass/markets/model/order';
import type { InstrumentKind } from '@marketglass/venue-blinkx';

export type Product = 'cnc' | 'mis' | 'nrml' | 'mtf';
type OrderType = 'market' | 'limit' | 'sl' | 'sl-m';

/** What a caller can set about the paper broker. */
export interface BrokerSettings {
  /** Without the rules there are no charges, hours, lots, ticks or checks of holdings and funds. */
  hasRules: boolean;
  /** Where it is set, it is paid in place of the broker's charges. */
  flatCosts?: { perTrade: number; percent: number } | undefined;
  brokerage?: number | undefined;
  /** Without it, no order is refused for want of funds. */
  startingBalance?: number | undefined;
  /** As HH:MM in IST. */
  squareOffClock?: string | undefined;
}

/** What the broker knows about the thing that a price key stands for. */
export interface PaperInstrument {
  key: string;
  token: string;
  exchange: string;
  kind: InstrumentKind;
  lotSize: number;
  tickSize: number;
  /** False for currencies, commodities and the demo's live feed, where only the prices show that the market is open. */
  keepsExchangeHours: boolean;
  /** Whether it is a share that has derivatives, which for a time ended continuous trading early. */
  hasClosingAuction?: boolean;
  contract?:
    | {
        underlying: string;
        isOnIndex: boolean;
        expiresAt: number | null;
        strike: number | null;
        isCall: boolean;
        /** Options with the same underlying, expiry and right share this, and can hedge each other. */
        family: string;
      }
    | undefined;
}

export interface OrderRequest {
  symbol: string;
  /** Undefined where the order names none. */
  exchange: string | undefined;
  side: Side;
  quantity: number;
  type: OrderType;
  /** Null for MARKET and SL-M. */
  limit: number | null;
  /** Null for MARKET and LIMIT. */
  trigger: number | null;
  /** Undefined where the order names none. */
  product: Product | undefined;
  validity: 'day' | 'ioc' | 'ttl';
  /** How long an order with the validity TTL lasts. */
  ttlMinutes: number | null;
  variety: 'regular' | 'amo';
  tag: string | null;
}

export type OrderTerms = OrderRequest & { product: Product };

/** An order at one moment of its life. A change makes a new state. */
export interface OrderState {
  time: number;
  status: 'trigger_pending' | 'open' | 'filled' | 'canceled' | 'rejected';
  terms: OrderTerms;
  message: string | null;
}

export interface PaperOrder {
  id: string;
  instrument: PaperInstrument;
  createdAt: number;
  state: OrderState;
  /** The states before `state`, oldest first. */
  history: OrderState[];
  modifications: number;
  /** When its present terms reached the market. */
  placedAt: number;
  fill?: Fill;
}

export type ChargeItems = Record<string, number>;

export interface Fill {
  orderId: string;
  instrument: PaperInstrument;
  terms: OrderTerms;
  time: number;
  price: number;
  isSquareOff: boolean;
  /** How much of it is charged as an intraday trade. A later trade on the same day can raise this. */
  intradayQuantity: number;
  charges: ChargeItems;
  /** The sum of `charges`. */
  fee: number;
}

export const isPending = ({ state }: PaperOrder) => state.status === 'open' || state.status === 'trigger_pending';
export const isDelivery = (product: Product) => product === 'cnc' || product === 'mtf';
export const signOf = (side: Side) => (side === 'buy' ? 1 : -1);

/** Why the broker will not do what was asked. `exception` is the class that BlinkX's SDK raises for it. */
export class Refusal extends Error {
  readonly exception: 'InputException' | 'OrderException';

  constructor(message: string, exception: Refusal['exception'] = 'InputException') {
    super(message);
    this.exception = exception;
  }
}
