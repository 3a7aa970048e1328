export { p2b } from 'ccxt';
