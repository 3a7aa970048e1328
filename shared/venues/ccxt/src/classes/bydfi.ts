export { bydfi } from 'ccxt';
