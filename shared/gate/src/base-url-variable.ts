import type { Variable } from '@marketglass/core/settings';
import type { VenueApi } from './api.ts';

/** Describes the variable that replaces an API's base URL, for a server's help and docs. */
export function baseUrlVariable({ name, baseUrl }: VenueApi): Variable {
  return { name: baseUrl.variable, description: `${name}'s address; ${baseUrl.default} by default` };
}
