import { readCsvTable } from '@marketglass/core/csv';
import { expect, test } from 'vitest';
import { readCandles } from './read.ts';

const SECRET = 'hush7Fake';

function messageOf(read) {
  try {
    read();
  } catch (error) {
    return error.message;
  }
  throw new Error('The file was read.');
}

test.each([
  SECRET,
  `12345678:${SECRET}`,
  `${SECRET},12345`,
  `4|${SECRET}`,
  `KEY=${SECRET}\nPORT=8080`,
  `KEY=${SECRET},2\nOTHER=b,3`,
  `LEVELS=high,low,${SECRET}\nPORTS=1,2,3`,
  `name: ${SECRET}\nport: 8080`,
  `[default]\nkey = ${SECRET}`,
  `user,${SECRET}\nother,word`,
  `-----BEGIN ${SECRET}-----\n${SECRET}\n-----END-----`,
  `{"key": ${SECRET}}`,
  `{${SECRET}`,
  `{"key": "${SECRET}", "expires": 1767225600}`,
  `{"${SECRET}": {"user": "a"}}`,
  `{"${SECRET}2026": "a"}`,
  `{"2026": "${SECRET}"}`,
  `{"error": "${SECRET}"}`,
  `{"code": "${SECRET}", "msg": "${SECRET}"}`,
  `{"keys": [{"${SECRET}": "${SECRET}"}]}`,
  `[["${SECRET}", "${SECRET}"]]`,
  `["${SECRET}"]`,
])('no error quotes %j', (text) => {
  expect(messageOf(() => readCandles(text))).not.toMatch(/hush/i);
  expect(messageOf(() => readCsvTable(text, ['Symbol']))).not.toMatch(/hush/i);
});
