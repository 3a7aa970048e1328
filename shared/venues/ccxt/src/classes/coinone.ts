export { coinone } from 'ccxt';
