export { foxbit } from 'ccxt';
