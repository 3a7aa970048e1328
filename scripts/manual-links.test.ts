import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '@marketglass/testing/servers';
import { expect, test } from 'vitest';

const docs = readdirSync(join(ROOT, 'docs'), { recursive: true })
  .filter((name) => name.endsWith('.md'))
  .map((name) => join('docs', name));
const pages = ['README.md', 'CONTRIBUTING.md', 'CHANGELOG.md', ...docs];

const proseOf = (page) => readFileSync(join(ROOT, page), 'utf8').replace(/^```.*?^```/gms, '');

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(page) {
  const headings = [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) => heading.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\p{L}\p{N} _-]/gu, '').replaceAll(' ', '-'));
}

/** A page's links into the repository. */
function linksOf(page) {
  const prose = proseOf(page).replace(/`[^`\n]*`/g, '');
  return [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    page,
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

test('every link in the manual leads to a file, and to a heading if it names one', () => {
  const links = pages.flatMap(linksOf);
  expect(links.length).toBeGreaterThan(pages.length);
  const isBroken = ({ file, anchor }) => !existsSync(join(ROOT, file)) || (anchor && !anchorsOf(file).includes(anchor));
  expect(links.filter(isBroken)).toEqual([]);
});

test('the README lists every page', () => {
  const listed = linksOf('README.md').map(({ file }) => file);
  expect(docs.filter((page) => !listed.includes(page))).toEqual([]);
});
