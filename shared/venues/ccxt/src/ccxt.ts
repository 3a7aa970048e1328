export type { Exchange, FundingRate, MarketInterface, Ticker } from 'ccxt';
