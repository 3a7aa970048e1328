// Proves the fault run's judge: plants bugs in the product one at a time, and fails unless the run catches each.
// The bugs go into a temporary bundle, never into the checkout. Usage: faults-planted.ts [PATTERN]
import { runFromBundle } from './faults/bundle.ts';
import { PLANTINGS } from './faults/plantings.ts';

process.exitCode = await runFromBundle('prove.ts', PLANTINGS);
