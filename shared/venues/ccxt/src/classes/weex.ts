export { weex } from 'ccxt';
