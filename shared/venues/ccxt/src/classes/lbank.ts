export { lbank } from 'ccxt';
