export { bigone } from 'ccxt';
