export { lighter } from 'ccxt';
