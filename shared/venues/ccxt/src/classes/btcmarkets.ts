export { btcmarkets } from 'ccxt';
