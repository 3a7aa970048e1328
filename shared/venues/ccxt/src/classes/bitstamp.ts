export { bitstamp } from 'ccxt';
