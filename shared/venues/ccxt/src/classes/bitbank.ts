export { bitbank } from 'ccxt';
