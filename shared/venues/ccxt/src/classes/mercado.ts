export { mercado } from 'ccxt';
