export { poloniex } from 'ccxt';
