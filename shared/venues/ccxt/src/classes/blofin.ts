export { blofin } from 'ccxt';
