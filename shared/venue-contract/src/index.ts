export { routesThatMayWrite } from './allow-list.ts';
export { testVenueContract } from './contract.ts';
export { rowsAt } from './raw-rows.ts';
