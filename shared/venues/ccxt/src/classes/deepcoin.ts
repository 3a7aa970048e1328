export { deepcoin } from 'ccxt';
