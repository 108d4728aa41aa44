// The files of the checkout.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

import { ROOT } from './process.js';

/** The paths, from `folder` of the checkout, of the files at any depth that match. */
export function filesUnder(folder, pattern) {
  return readdirSync(join(ROOT, folder), { withFileTypes: true })
    .flatMap((entry) =>
      entry.isDirectory()
        ? filesUnder(join(folder, entry.name), /./).map((path) => join(entry.name, path))
        : entry.name,
    )
    .filter((path) => pattern.test(path));
}
