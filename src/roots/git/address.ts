import { resolve } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { badSetting } from '../settings.js';

interface Access {
  readonly user?: string;
  readonly password?: string;
  readonly privkey?: string;
  readonly insecureAuth: boolean;
  readonly sslVerify: boolean;
}

/** How to reach a remote. */
export interface Address {
  /** For git alone. Over HTTP it has no user or password, which would show in the list of processes. */
  readonly url: string;
  /** The URL without user, password or query. Absent for a repository on this machine. */
  readonly shown?: string;
  readonly login?: { readonly origin: string; readonly user: string; readonly password: string };
  readonly privkey?: string;
  readonly sslVerify: boolean;
}

const SCHEME = /^([a-z][a-z0-9+.-]*):\/\//i;
/** git's short form for ssh, `user@host:path`. */
const SCP_LIKE = /^[^/]+:/;

export function readAddress(where: string, url: string, baseDir: string, access: Access): Address {
  if (url === '' || url.startsWith('-')) throw badSetting(where, 'is not a git URL');
  const common = { privkey: access.privkey && resolve(baseDir, access.privkey), sslVerify: access.sslVerify };
  const scheme = SCHEME.exec(url)?.[1].toLowerCase();
  if (scheme === 'file') return { ...common, url };
  if (scheme === undefined) {
    if (/^[^/]*::/.test(url)) throw badSetting(where, 'names a transport helper, which is not supported');
    if (!SCP_LIKE.test(url)) return { ...common, url: resolve(baseDir, url) };
    return { ...common, url, shown: url.slice(url.lastIndexOf('@') + 1) };
  }
  // An @ further on is most likely the end of a password with a bare / or #, which would be shown as a path.
  if (!URL.canParse(url) || /^[^/]*\/\/[^/?#@]*:[^/?#@]*[/?#].*@/.test(url)) {
    throw badSetting(where, 'is not a valid URL (percent-encode any @, /, ? or # in its password or path)');
  }
  const parsed = new URL(url);
  const shown = `${parsed.protocol}//${parsed.host}${parsed.pathname}`;
  if (scheme !== 'http' && scheme !== 'https') {
    if (parsed.password) throw badSetting(where, 'has a password, which git sends over http and https only');
    return { ...common, url, shown };
  }
  if (scheme === 'http' && access.password && !access.insecureAuth) {
    throw badSetting(where, 'would send its password in the clear: use https, or set insecure_auth');
  }
  const user = textOfUrl(where, parsed.username) || access.user;
  const password = textOfUrl(where, parsed.password) || access.password || '';
  const login = user ? { origin: parsed.origin, user, password } : undefined;
  return { ...common, url: shown + parsed.search, shown, login };
}

function textOfUrl(where: string, encoded: string): string {
  const text = percentDecode(encoded);
  if (/[\0\r\n]/.test(text)) throw badSetting(where, 'has a line break in its user or password');
  return text;
}
