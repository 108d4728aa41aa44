// Links unfurl in chat programs, and only the embedded view may be framed.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';

import { ROOT } from '../support/process.js';
import { startServer } from '../support/server.js';
import { download, metaTags } from '../support/unfurl.js';

const AS_WRITTEN = readFileSync(join(ROOT, 'web-client/index.html'), 'utf8');

const get = (server, path, headers, options) =>
  download(server.url + path, { headers, ...options });
const tagsOf = async (...args) => metaTags((await get(...args)).body);

test("a board's page has its title as text, its address and its picture", async (t) => {
  const server = await startServer(t);
  const admin = await server.admin();
  const title = `</title><script>"é" & 'ü' &lt; %s`;
  await admin.request('describe_board', { title });
  await admin.request('create_board', { name: 'other', title: 'Guns' });

  const { body } = await get(server, '');
  const tags = metaTags(body);
  assert.equal(tags.title, `${title} – Lifeboard`);
  assert.equal(tags['og:title'], title);
  assert.equal(tags['og:url'], server.url);
  assert.equal(tags['og:image'], `${server.url}picture.png`);
  assert.equal(tags['twitter:card'], 'summary_large_image');
  assert.match(tags['og:description'], /Game of Life/);
  const withoutTags = (html) => html.replace(/<title>[^<]*<\/title>(\s*<meta [^<>]*>)*/, '');
  assert.equal(withoutTags(String(body)), withoutTags(AS_WRITTEN));

  const other = await tagsOf(server, 'b/other/index.html?from=chat');
  assert.equal(other['og:title'], 'Guns');
  assert.equal(other['og:image'], `${server.url}b/other/picture.png`);
});

test('only a blank main board on loopback has no tags', async (t) => {
  const server = await startServer(t);
  assert.equal(String((await get(server, '')).body), AS_WRITTEN);
  assert.equal((await tagsOf(server, '', { Host: 'life.test' }))['og:title'], 'Lifeboard');
  await (await server.admin()).request('toggle', { x: 0, y: 0 });
  assert.equal((await tagsOf(server, ''))['og:url'], server.url);
});

test('such a page is gzipped, has a HEAD, and keeps its tag until it changes', async (t) => {
  const server = await startServer(t);
  const admin = await server.admin();
  await admin.request('describe_board', { title: 'First' });
  const plain = await get(server, '');
  const gzipped = await get(server, '', { 'Accept-Encoding': 'gzip' });
  assert.deepEqual(gunzipSync(gzipped.body), plain.body);
  const head = await get(server, '', {}, { method: 'HEAD' });
  assert.deepEqual([head.headers, head.body.length], [plain.headers, 0]);
  assert.equal(plain.headers['cache-control'], 'private, no-cache');

  const known = { 'If-None-Match': gzipped.headers.etag };
  await admin.request('paste', { pattern: '3o!', x: 0, y: 0 });
  assert.equal((await get(server, '', known)).status, 304);
  assert.equal((await get(server, '', { ...known, Host: 'elsewhere.test' })).status, 200);
  await admin.request('describe_board', { title: 'Second' });
  assert.equal((await tagsOf(server, '', known))['og:title'], 'Second');
});

test('the pages of all private boards are the same, headers and all', async (t) => {
  const server = await startServer(t);
  const blank = await get(server, '');
  const admin = await server.admin();
  await admin.request('describe_board', { title: 'Once open' });
  const known = { 'If-None-Match': (await get(server, '')).headers.etag };
  await admin.request('create_board', { name: 'closed', title: 'A secret', guests: 'none' });
  const sandbox = await admin.request('create_board', { sandbox: true });
  await admin.request('access', { guests: 'none' });
  for (const path of ['', 'b/closed/', `b/${sandbox.board}/`]) {
    assert.deepEqual(await get(server, path, known), blank, path);
  }
});

test('a sleeping board has its title, and sleeps on', async (t) => {
  const server = await startServer(t);
  const admin = await server.admin();
  await admin.request('create_board', { name: 'open', title: 'Asleep' });
  await admin.request('create_board', { name: 'closed', title: 'A secret', guests: 'none' });
  await server.restart();
  await (await server.admin()).request('boards'); // which waits until all have been read
  assert.equal((await tagsOf(server, 'b/open/'))['og:title'], 'Asleep');
  assert.equal(String((await get(server, 'b/closed/')).body), AS_WRITTEN);
  assert.equal((await get(server, 'b/open/embed')).status, 200);
  assert.equal(await server.metric('lifeboard_boards_loaded'), 0);
});

const FORWARDED = {
  Host: 'Life.Test:8443',
  'X-Forwarded-Proto': 'https',
  'X-Forwarded-Prefix': '/life',
  'X-Forwarded-Host': 'forged.test',
};

test('only a trusted proxy gives the scheme and the path', async (t) => {
  const server = await startServer(t, { args: ['--trusted-proxy', '127.0.0.2'] });
  const urlOf = async (headers, localAddress = '127.0.0.2') =>
    (await tagsOf(server, '', { ...FORWARDED, ...headers }, { localAddress }))['og:url'];
  assert.equal(await urlOf({}), 'https://life.test:8443/life/');
  assert.equal(await urlOf({}, '127.0.0.1'), 'http://life.test:8443/');
  assert.equal(await urlOf({ Host: '[::1]:443', 'X-Forwarded-Prefix': '/' }), 'https://[::1]/');
  assert.equal(await urlOf({ 'X-Forwarded-Prefix': "/a&b'" }), "https://life.test:8443/a&b'/");

  const malformed = ['"><script>', 'a.test/path', 'a.test@b.test', 'a.test:0', 'a'.repeat(300)];
  for (const Host of malformed) assert.equal(await urlOf({ Host }), undefined, Host);
  for (const prefix of ['/"><script>', '@b.test', '/a?b']) {
    assert.equal(await urlOf({ 'X-Forwarded-Prefix': prefix }), undefined, prefix);
  }
});

test('--public-url wins over every header', async (t) => {
  const args = ['--public-url', 'https://example.test/games', '--trusted-proxy', '127.0.0.1'];
  const server = await startServer(t, { args });
  await (await server.admin()).request('create_board', { name: 'other' });
  const tags = await tagsOf(server, 'b/other/', FORWARDED);
  assert.equal(tags['og:image'], 'https://example.test/games/b/other/picture.png');
});

test('all but the embedded view refuses frames', async (t) => {
  const server = await startServer(t);
  await (await server.admin()).request('create_board', { name: 'other' });
  for (const path of ['', 'index.html', 'b/other/', 'icon.svg', 'metrics', 'no', 'b/gone/']) {
    assert.equal((await get(server, path)).headers['x-frame-options'], 'DENY', path);
  }
  const policyOf = async (path) => (await get(server, path)).headers['content-security-policy'];
  assert.match(await policyOf('b/other/'), /frame-ancestors 'none'/);
  assert.match(await policyOf('embed'), /^default-src 'none'(?!.*frame-ancestors)/);
  for (const path of ['embed', 'b/other/embed?x=0', 'b/gone/embed']) {
    assert.equal((await get(server, path)).headers['x-frame-options'], undefined, path);
  }
});
