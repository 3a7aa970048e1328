export { coinsph } from 'ccxt';
