/** Which paths a checkout's `.gitignore` files leave out. */
import { createRequire } from 'node:module';
import type { Ignore } from 'ignore';
import { LRUCache } from 'lru-cache';

const rulesOfTexts = new LRUCache<string, Ignore>({ max: 64 });

/** The library is loaded here, since only a file that is missing needs it. */
function rulesIn(text: string): Ignore {
  let rules = rulesOfTexts.get(text);
  if (!rules) {
    const ignore: typeof import('ignore') = createRequire(import.meta.url)('ignore');
    rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(text.replace(/^\ufeff/, ''));
    rulesOfTexts.set(text, rules);
  }
  return rules;
}

/** The folders above `path`, from the top, which is empty. Each other ends in a slash. */
export function foldersAbove(path: string): string[] {
  const names = path.replace(/\/$/, '').split('/');
  return names.map((_, depth) => (depth === 0 ? '' : `${names.slice(0, depth).join('/')}/`));
}

/**
 * `path`, or the highest folder above it, that git ignores. Paths start at the top of the checkout, and a folder's
 * ends in a slash. `textIn` gives a folder's `.gitignore`.
 */
export function ignoredPart(
  path: string,
  textIn: (folder: string) => string | undefined,
): string | undefined {
  const folders = foldersAbove(path);
  const files = folders.map((folder) => ({ folder, text: textIn(folder) }));
  return [...folders.slice(1), path].find((part, depth) => {
    // The nearest file that speaks of it decides.
    for (const { folder, text } of files.slice(0, depth + 1).reverse()) {
      const verdict = text ? rulesIn(text).test(part.slice(folder.length)) : undefined;
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return false;
  });
}
