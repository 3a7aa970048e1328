export { paradex } from 'ccxt';
