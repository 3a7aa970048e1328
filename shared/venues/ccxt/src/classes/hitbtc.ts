export { hitbtc } from 'ccxt';
