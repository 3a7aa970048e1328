/**
 * Names the exchange on a request to a simulator, which could not otherwise tell ccxt's requests from those of the
 * exchange's own package. It is never sent over the network.
 */
export const SIMULATION_HEADER = 'x-ccxt-exchange';
