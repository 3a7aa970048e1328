export { bitget } from 'ccxt';
