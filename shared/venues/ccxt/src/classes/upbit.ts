export { upbit } from 'ccxt';
