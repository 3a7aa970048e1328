import { defineConfig } from 'vitest/config';

const common = {
  setupFiles: ['shared/testing/src/no-network.ts'],
  // Lets worker threads load TypeScript when a server runs from source.
  execArgv: ['--import', new URL('scripts/support/typescript-loader.js', import.meta.url).href],
  testTimeout: 60_000,
  hookTimeout: 60_000,
};
const reference = '**/*.reference.test.ts';
const redis = '**/*.redis.test.ts';
const shipping = '**/*.shipping.test.ts';

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...common,
          name: 'main',
          include: ['**/*.test.ts'],
          exclude: [reference, redis, shipping, '**/node_modules'],
        },
      },
      { test: { ...common, name: 'reference', include: [reference] } },
      { test: { ...common, name: 'redis', include: [redis] } },
      { test: { ...common, name: 'shipping', include: [shipping], testTimeout: 900_000, hookTimeout: 900_000 } },
    ],
  },
});
