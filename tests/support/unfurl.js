// Reads a page as a chat program does.
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';

/** Unlike fetch(), it can set `Host`, `ca` and `localAddress`, and leaves the body encoded. */
export async function download(url, options = {}) {
  const { request } = String(url).startsWith('https') ? https : http;
  const [reply] = await once(request(url, { agent: false, ...options }).end(), 'response');
  return { status: reply.statusCode, headers: reply.headers, body: await buffer(reply) };
}

/** The content of each <meta> by its name or property, and the `title`. */
export function metaTags(page) {
  const html = String(page);
  const decode = (text) => text.replace(/&#(\d+);/g, (_, code) => String.fromCodePoint(code));
  const tags = [...html.matchAll(/<meta (?:name|property)="([^"]*)" content="([^"]*)" \/>/g)];
  return {
    title: decode(/<title>([^<]*)<\/title>/.exec(html)[1]),
    ...Object.fromEntries(tags.map(([, key, content]) => [key, decode(content)])),
  };
}
