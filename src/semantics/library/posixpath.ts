/** Python's posixpath, whose edges differ from Node's: `dirname('a')` is empty, and `basename('a/')` too. */

export function basename(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function dirname(path: string): string {
  const head = path.lastIndexOf('/') + 1;
  let end = head;
  while (end > 0 && path[end - 1] === '/') end--;
  return path.slice(0, end || head);
}

/** An absolute part discards all before it. */
export function join(first: string, ...parts: string[]): string {
  let path = first;
  for (const part of parts) {
    if (part.startsWith('/')) path = part;
    else path += path === '' || path.endsWith('/') ? part : `/${part}`;
  }
  return path;
}

export function normpath(path: string): string {
  // Nearly every path is normal already.
  if (!/^$|\/\/|(^|\/)\.\.?(\/|$)|.\/$/s.test(path)) return path;
  // POSIX leaves the meaning of exactly two leading slashes open, so Python keeps them.
  const root = /^\/\/(?!\/)|^\//.exec(path)?.[0] ?? '';
  const kept: string[] = [];
  for (const part of path.split('/')) {
    if (part === '' || part === '.') continue;
    if (part !== '..' || (kept.length === 0 ? root === '' : kept.at(-1) === '..')) kept.push(part);
    else kept.pop();
  }
  return root + kept.join('/') || '.';
}
