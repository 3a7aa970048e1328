export { paymium } from 'ccxt';
