import { readdirSync, readFileSync } from 'node:fs';
import { referencePath } from '@marketglass/testing/reference';
import server from '../src/main.ts';

const readJson = (...parts: string[]) => JSON.parse(readFileSync(referencePath(...parts), 'utf8'));

export const recording = (name: string) => readJson('replies', 'bitget', `${name}.json`);

/** An example from Bitget's documentation. */
export const example = (name: string) => readJson('bitget', `${name}.json`);

/** A file is named for its route, up to the first dot. */
export const isOfRoute = (name: string, path: string) =>
  name.split('.')[0] === path.slice('/api/'.length).replaceAll('/', '-');

const READ_PATHS = server.tools.flatMap(({ routes }) => routes.map(({ path }) => path));

export const routeOf = (name: string) => READ_PATHS.find((path) => isOfRoute(name, path));

/** The files of a folder that are of a route which some tool reads. */
export const namesIn = (...folder: string[]) =>
  readdirSync(referencePath(...folder))
    .map((file) => file.replace(/\.json$/, ''))
    .filter(routeOf);
