export { btcturk } from 'ccxt';
