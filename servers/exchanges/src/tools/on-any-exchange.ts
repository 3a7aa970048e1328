import { nameField } from '@marketglass/toolkit/fields';
import type { RawArguments, Tool } from '@marketglass/toolkit/tool';
import type { Offer } from '@marketglass/venue-ccxt';
import { z } from 'zod';
import { findExchange, routesOf, type Source, sourceOf } from '../public-data.ts';

const EXAMPLE_EXCHANGE = 'bitget';

/** Turns a tool for one venue into a tool for the `exchange` named. `build` must give it a name and a description. */
export function onAnyExchange<Name extends Offer>(
  offer: Name,
  build: (venue: Source<Name>) => Tool<unknown>,
): Tool<unknown> {
  const toolFor = (exchange: string) => build(sourceOf(findExchange(exchange), offer));
  const model = toolFor(EXAMPLE_EXCHANGE);
  return {
    ...model,
    routes: routesOf(offer),
    input: z.object({ exchange: nameField, ...model.input.shape }),
    example: { exchange: EXAMPLE_EXCHANGE, ...model.example },
    run: async ({ exchange, ...args }: RawArguments & { exchange: string }, context) =>
      toolFor(exchange).run(args as never, context),
  };
}
