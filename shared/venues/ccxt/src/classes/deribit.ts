export { deribit } from 'ccxt';
