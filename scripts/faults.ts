// Runs every tool against venues that misbehave at random, and judges each answer by what the simulated venue holds.
// Usage: faults.ts [--calls 20000] [--seed 1] [--server NAME] [--tool PATTERN] [--kind PATTERN] [--trial NUMBER]
// The patterns are regular expressions. With --trial, only the trial of that number is run for each tool and kind.
import { runFromBundle } from './faults/bundle.ts';

process.exitCode = await runFromBundle('count.ts');
