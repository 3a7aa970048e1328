export { kraken, krakenfutures } from 'ccxt';
