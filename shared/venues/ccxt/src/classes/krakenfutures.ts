export { krakenfutures } from 'ccxt';
