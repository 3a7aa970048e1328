export { bittrade } from 'ccxt';
