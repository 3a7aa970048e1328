export { cryptomus } from 'ccxt';
