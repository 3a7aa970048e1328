export { bitbns } from 'ccxt';
