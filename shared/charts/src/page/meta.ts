/** Where a client that shows pages finds a result's packed figure. Clients keep a result's `_meta` from the model. */
export const PAGE_META_KEY = 'dev.marketglass/page';
