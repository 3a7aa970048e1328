import { readdirSync, readFileSync } from 'node:fs';
import type { Route } from '@marketglass/core/route';
import { referencePath } from './reference.ts';

const readJson = (...parts: string[]) => JSON.parse(readFileSync(referencePath(...parts), 'utf8'));

export const recording = (name: string) => readJson('replies', 'bitget', `${name}.json`);

/** An example from Bitget's documentation. */
export const example = (name: string) => readJson('bitget', `${name}.json`);

/** A file is named for its route, up to the first dot. */
export const isOfRoute = (name: string, path: string) =>
  name.split('.')[0] === path.slice('/api/'.length).replaceAll('/', '-');

/** The path of the route that a file is named for, if it is one of `routes`. */
export const pathOf = (routes: readonly Route[], name: string) =>
  routes.find(({ path }) => isOfRoute(name, path))?.path;

/** The names of the files in a reference folder that belong to one of `routes`. */
export const namesIn = (routes: readonly Route[], ...folder: string[]) =>
  readdirSync(referencePath(...folder))
    .map((file) => file.replace(/\.json$/, ''))
    .filter((name) => pathOf(routes, name));
