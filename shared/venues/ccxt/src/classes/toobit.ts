export { toobit } from 'ccxt';
