export { bitteam } from 'ccxt';
