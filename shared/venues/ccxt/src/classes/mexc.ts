export { mexc } from 'ccxt';
