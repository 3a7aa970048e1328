export { bitfinex } from 'ccxt';
