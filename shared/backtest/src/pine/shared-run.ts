import type { Script, SeriesStore } from '@marketglass/pine/script';
import { allocateSeries } from '../indicators/series-memory.ts';
import type { Study } from '../simulation/study.ts';
import { SeriesCache } from '../strategy/series-cache.ts';
import type { Grid } from '../sweep/grid.ts';

/** Runs a grid's combinations with the series that they have in common. */
export function sharedRun(script: Script, study: Study, { axes }: Grid): Script['run'] {
  const cache = new SeriesCache<Float64Array>(study, 'sweep');
  const store: SeriesStore = {
    get: (key) => cache.get(cache.keyOf(key)),
    allocate: allocateSeries,
    set: (key, values) => cache.set(cache.keyOf(key), values, [values]),
  };
  const varied = axes.filter(({ values }) => values.length > 1).map(({ id }) => id);
  return script.sharing(varied, store);
}
