export { kraken } from 'ccxt';
