export { bitrue } from 'ccxt';
