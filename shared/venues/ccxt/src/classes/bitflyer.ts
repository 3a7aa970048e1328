export { bitflyer } from 'ccxt';
