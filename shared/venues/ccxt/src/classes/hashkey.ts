export { hashkey } from 'ccxt';
