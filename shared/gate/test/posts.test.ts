import { connect } from '@marketglass/testing/connect';
import { describe, expect, test } from 'vitest';
import { reply, serverOn } from './raw-requests.ts';

// The reviewed list has no entry for a sample venue, so this API borrows a reviewed one: quantconnect POST /files/read.
const post = { api: 'quantconnect', method: 'POST', path: '/files/read', reply };
const json = { ...post, body: { format: 'json', fields: ['projectId', 'name'] } };
const form = { ...post, body: { format: 'form', fields: ['nonce', 'asset'] } };
const get = { ...post, method: 'GET' };

const request = (body, path = post.path) => ({ method: 'POST', path, body });

async function expectRefused(server, args, setup = {}) {
  const { failure, requests } = await connect(server, setup);
  expect(await failure('send', args)).toMatchObject({ code: 'policy_denied', retryable: false });
  expect(requests).toEqual([]);
}

describe('the body of a reviewed POST', () => {
  test.each([
    ['listed JSON fields', json, '{"projectId":1,"name":"main.py"}'],
    ['some of them', json, '{"projectId":1}'],
    ['listed form fields', form, 'nonce=1&asset=XBT'],
  ])('may hold %s', async (_, endpoint, body) => {
    const { call, requests } = await connect(serverOn({ endpoints: [endpoint] }));
    expect(await call('send', request(body))).toEqual({ text: '{"value":1}' });
    expect(requests).toMatchObject([{ method: 'POST', path: '/files/read', body }]);
  });

  test.each([
    ['an extra JSON field', json, '{"projectId":1,"content":""}'],
    ['a repeated JSON key', json, '{"projectId":1,"projectId":2}'],
    ['a field named __proto__', json, '{"__proto__":{"content":""}}'],
    ['a list of requests', json, '[{"projectId":1}]'],
    ['a form where JSON is due', json, 'projectId=1'],
    ['an extra form field', form, 'nonce=1&ordertype=market'],
    ['a repeated form field', form, 'nonce=1&nonce=2'],
    ['JSON where a form is due', form, '{"nonce":1}'],
    ['anything, if the route has no rule', post, '{"projectId":1}'],
  ])('may not hold %s', (_, endpoint, body) => expectRefused(serverOn({ endpoints: [endpoint] }), request(body)));

  test('cannot be added to through the query, which some venues merge with it', () =>
    expectRefused(serverOn({ endpoints: [json] }), request('{"projectId":1}', '/files/read?content=x')));
});

test.each([
  ['has no rule', get],
  ['has a rule', { ...json, method: 'GET' }],
])('a GET may carry no body when its route %s', (_, endpoint) =>
  expectRefused(serverOn({ endpoints: [endpoint] }), { path: post.path, body: '{"projectId":1}' }),
);

describe('a POST that the API lists and the tool declares', () => {
  test.each([
    ['its path is not reviewed', { ...post, path: '/files/delete' }, undefined],
    ['its path is reviewed for another API', { ...post, api: 'sample' }, undefined],
    ['its fixed fields are not reviewed', { ...post, body: { ...json.body, fixed: { type: 'a' } } }, '{"type":"a"}'],
    ['it is a sign-in', { ...post, api: 'blinkx', path: '/session/token' }, undefined],
  ])('is refused when %s', (_, endpoint, body) =>
    expectRefused(serverOn({ endpoints: [endpoint] }), request(body, endpoint.path)),
  );

  test.each(['PUT', 'PATCH', 'DELETE'])('is refused as a %s', (method) =>
    expectRefused(serverOn({ endpoints: [{ ...post, method }] }), { method, path: post.path }),
  );
});

test.each(['?', '#'])('a base URL that ends in %s cannot turn a read into a write', (ending) =>
  expectRefused(serverOn({ endpoints: [json] }), request('{"projectId":1}'), {
    env: { SAMPLE_BASE_URL: `https://venue.invalid/files/delete${ending}` },
  }),
);

test.each([200, 401])('secret fields that the venue echoes with status %i are redacted', async (status) => {
  const secretFields = ['X-Sign', 'Authorization', 'signature', 'nonce', 'name'];
  const venue = ({ headers, query, body }) => {
    const token = headers.authorization?.split(' ')[1];
    return Response.json(
      { value: [headers['x-sign'], token, query.signature, query.page, body].join(' ') },
      { status },
    );
  };
  const headers = { 'x-sign': 'hidden-in-header', authorization: 'Bearer hidden-token' };
  for (const [endpoint, args, shown] of [
    [get, { path: '/files/read?signature=hidden%2Bin%2Fquery&page=plain-value', headers }, 'plain-value'],
    [json, request('{"projectId":1234567,"name":"hidden-in-json"}'), '1234567'],
    [form, request('nonce=hidden%2Fin+form&asset=plain-value'), 'plain-value'],
  ]) {
    const { raw } = await connect(serverOn({ endpoints: [{ ...endpoint, secretFields }] }), { venue });
    const result = JSON.stringify(await raw('send', args));
    expect.soft(result).toContain('[redacted]');
    expect.soft(result).toContain(shown);
    expect.soft(result).not.toContain('hidden');
  }
});
