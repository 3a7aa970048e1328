import { isoTime } from '@marketglass/core/time';
import { gather, type Part } from '@marketglass/markets/listing';

type Loaded<Parts> = { [Key in keyof Parts]?: Parts[Key] extends { load(): Promise<infer Result> } ? Result : never };

/** Loads the sections of one answer at once. One that fails is absent and named in a warning, never empty. */
export async function loadSections<Parts extends Record<string, Part<unknown> | undefined>>(parts: Parts) {
  const { items, complete, warnings, asOf } = await gather(
    Object.entries(parts).flatMap(([key, part]) => {
      if (!part) return [];
      const load = async () => {
        const listing = await part.load();
        return { ...listing, items: [[key, listing] as const] };
      };
      return [{ name: part.name, load }];
    }),
  );
  const sections = Object.fromEntries(items) as Loaded<{ [Key in keyof Parts]: NonNullable<Parts[Key]> }>;
  return { sections, trust: { complete, warnings, as_of: isoTime(asOf) } };
}
