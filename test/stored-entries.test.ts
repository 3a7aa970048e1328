import { testStoredEntries } from './support/stored-entries.ts';

testStoredEntries(async () => {
  const values = new Map();
  const sharedStore = {
    async get(key) {
      if (Array.isArray(values.get(key))) throw new Error('WRONGTYPE');
      return values.get(key) ?? null;
    },
    set: async (key, value) => values.set(key, value),
    pttl: async () => -2,
    eval: async () => 0,
  };
  return {
    setup: { sharedStore },
    entries: async () => Object.fromEntries(values),
    put: sharedStore.set,
    putList: (key) => sharedStore.set(key, []),
  };
});
