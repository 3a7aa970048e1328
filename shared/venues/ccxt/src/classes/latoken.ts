export { latoken } from 'ccxt';
