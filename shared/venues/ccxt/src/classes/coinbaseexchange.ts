export { coinbaseexchange } from 'ccxt';
