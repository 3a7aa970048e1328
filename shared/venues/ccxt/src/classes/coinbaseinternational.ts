export { coinbaseinternational } from 'ccxt';
