export { coinbase } from 'ccxt';
