import { deepStrictEqual } from 'node:assert';
import { describeServer } from '@marketglass/toolkit/manifest';
import type { ServerDefinition } from '@marketglass/toolkit/server';

/** Code that gives this data. V8 reads JSON faster than it does JavaScript. */
export const asCode = (data: unknown) => `JSON.parse(${JSON.stringify(JSON.stringify(data))})`;

/** The module that makes the tools which have a recipe, if any do. It fails if those would differ from the server's own. */
export async function apartModule(definition: ServerDefinition): Promise<string | undefined> {
  const own = definition.tools.filter(({ recipe }) => recipe);
  const recipe = own[0]?.recipe;
  if (!recipe) return undefined;
  const { makeTools } = await import(recipe.module);
  const made: typeof own = makeTools(JSON.parse(JSON.stringify(recipe.settings)));
  const entriesOf = (tools: typeof own) => describeServer({ ...definition, tools }).tools;
  deepStrictEqual(entriesOf(made.map((tool) => ({ ...tool, recipe }))), entriesOf(own));
  return `
    import { makeTools } from '${recipe.module}';
    const venuesOf = ({ tools }) => tools.find(({ recipe }) => recipe).recipe.venues;
    export const makeApart = (loadDefinition) =>
      makeTools(${asCode(recipe.settings)}, async () => venuesOf(await loadDefinition()));`;
}
