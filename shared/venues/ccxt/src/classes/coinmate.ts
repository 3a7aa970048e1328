export { coinmate } from 'ccxt';
