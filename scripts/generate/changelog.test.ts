import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '@marketglass/testing/checkout';
import { scratchFolder } from '@marketglass/testing/scratch';
import { expect, test } from 'vitest';
import { unannouncedBreaks } from './changelog.ts';
import { releasedServers } from './released.ts';

const SURFACE = 'servers/sample/surface.json';
const RELEASED = { 'flag --demo': {}, 'flag --old': {} };
const CURRENT = { 'flag --demo': {} };
const MARKER = '<!-- sample: flag --old is gone -->';

function commit(root) {
  run(root, 'git', 'add', '--all');
  run(root, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '-m', 'Change');
}

function repository(changelog = '# Changelog\n') {
  const root = scratchFolder({ [SURFACE]: JSON.stringify(RELEASED), 'CHANGELOG.md': changelog });
  run(root, 'git', 'init');
  commit(root);
  return root;
}

test('deleting the surface, writing it afresh and committing that hide no break', () => {
  const root = repository();
  expect(unannouncedBreaks(root, 'sample', RELEASED)).toEqual([]);
  rmSync(join(root, SURFACE));
  expect(unannouncedBreaks(root, 'sample', CURRENT)).toEqual([MARKER]);
  commit(root);
  expect(releasedServers(root)).toEqual(['sample']);
  writeFileSync(join(root, SURFACE), JSON.stringify(CURRENT));
  commit(root);
  expect(unannouncedBreaks(root, 'sample', CURRENT)).toEqual([MARKER]);
});

test.each([
  [`- \`--old\` is gone.\n  **Upgrade:** leave it out.\n  ${MARKER}\n`, []],
  [`- \`--old\` is gone. ${MARKER}\n- Another change. **Upgrade:** do this.\n`, [MARKER]],
  [`- \`--old\` is gone. **Upgrade:** ${MARKER}\n`, [MARKER]],
  ['- `--old` is gone. **Upgrade:** leave it out. <!-- other: flag --old is gone -->\n', [MARKER]],
])('a break needs a changelog entry that marks it and has an upgrade step: %j', (changelog, left) => {
  expect(unannouncedBreaks(repository(changelog), 'sample', CURRENT)).toEqual(left);
});

test('a copy without git history is checked against the file', () => {
  const root = scratchFolder({ [SURFACE]: JSON.stringify(RELEASED), 'CHANGELOG.md': '' });
  expect(unannouncedBreaks(root, 'sample', CURRENT)).toEqual([MARKER]);
});
