/** The states of `file` and `archive`. */
import { say, term } from '../../../../../base/message.js';
import { itemsOf, textOf } from '../../../../../semantics/values/types.js';
import type { State } from '../run.js';
import {
  absolute,
  exclusive,
  guess,
  isAbsolute,
  isNotNone,
  isWindows,
  needs,
  type Opening,
  octal,
  oneOf,
  refuse,
  shaped,
  when,
} from './opening.js';

const CONTENTS = ['contents', 'contents_pillar', 'contents_grains'];
const REMOTE = /^(https?|ftp|swift|s3):/i;
const DIGITS_OF_HASHES = new Map(
  Object.entries({ md5: 32, sha1: 40, sha224: 56, sha256: 64, sha384: 96, sha512: 128 }),
);
const ARCHIVE_ENDING = /\.(tar(\.(gz|bz2|xz|lzma))?|tgz|tbz2?|txz|tlz|zip|rar)\/*$/i;

const path = absolute('name', /^~/);

/** The one source of a state. Of several, Salt takes the first that it can reach. */
function onlySource(state: State, key: string): string | undefined {
  const [source = null, ...others] = itemsOf(state.get(key)) ?? [state.get(key)];
  return others.length > 0 || state.isUnseen(source) ? undefined : textOf(source);
}

/** The argument by which a state never looks at its source if the file is there already. */
function endsEarly(state: State): string | undefined {
  if (state.isSet('if_missing')) return 'if_missing';
  return state.chunk.has('replace') && !state.isSet('replace') ? 'replace: False' : undefined;
}

/** As `get_managed` and `file.cached` check a download. */
export function hashed(key: string): Opening {
  return (state) => {
    if (!REMOTE.test(onlySource(state, key) ?? '') || state.isSet('skip_verify')) return undefined;
    const guard = endsEarly(state);
    if (!state.isSet('source_hash')) {
      const detail = say`Salt downloads no URL without a hash: add source_hash, or skip_verify: True`;
      return state.isSet('use_etag') ? undefined : { key, detail, guard };
    }
    const hash = state.text('source_hash');
    if (hash === undefined || REMOTE.test(hash) || /^(salt:|file:|[a-z]:|[/\\])/i.test(hash) || isHash(hash))
      return undefined;
    const detail = say`source_hash must be a whole hash, such as sha256=HEX, or the URL of a file of hashes`;
    return { key: 'source_hash', detail, guard };
  };
}

function isHash(text: string): boolean {
  const [type, digits] = text.split('=').map((part) => part.trim());
  if (digits !== undefined) return DIGITS_OF_HASHES.get(type) === digits.length;
  return /^[\da-f]+$/i.test(type) && [...DIGITS_OF_HASHES.values()].includes(type.length);
}

const locatable: Opening = (state, minion) => {
  const source = onlySource(state, 'source');
  if (!source || /^(~|file:|\w+:\/\/)/.test(source) || isAbsolute(source, minion)) return undefined;
  const detail = say`source must be a URL or an absolute path: start a file of the roots with 'salt://'`;
  return { key: 'source', detail, guard: endsEarly(state) };
};

function notOnWindows(key: string): Opening {
  return refuse(
    key,
    say`Salt cannot set ${term(key)} on Windows: use win_perms`,
    (state, minion) => isWindows(minion) && isNotNone(state, key) && !state.isUnseen(state.get(key)),
  );
}

/** With `create: False`, a state ends early where the file is not there. */
export function creates(state: State): boolean {
  return !state.chunk.has('create') || state.isSet('create');
}

/** Salt wants mappings even where it renders nothing. With a template, rendering it has found that already. */
export const TEMPLATE_VARIABLES = ['context', 'defaults'].map((key) =>
  when((state) => !state.isSet('template'), shaped(key, 'mapping')),
);

const inserting = [path, exclusive(['source', 'sources']), exclusive(['source_hash', 'source_hashes'])];

export const FILE_REFUSALS: Record<string, readonly Opening[]> = {
  'file.managed': [
    when(creates, path),
    octal('mode', 'keep'),
    // Only a parent folder that is missing gets this mode.
    when((state) => state.isSet('makedirs'), guess(octal('dir_mode'))),
    notOnWindows('mode'),
    exclusive(['source', ...CONTENTS], (state, key) =>
      key === 'source' ? state.isSet(key) : isNotNone(state, key),
    ),
    refuse(
      'mode',
      say`mode: keep needs a source to take the mode from`,
      (state) =>
        state.text('mode')?.toLowerCase() === 'keep' && CONTENTS.some((key) => isNotNone(state, key)),
    ),
    refuse(
      'contents',
      say`contents is empty, which allow_empty: False forbids`,
      (state) =>
        state.get('allow_empty') === false && isNotNone(state, 'contents') && !state.isSet('contents'),
    ),
    when(creates, hashed('source')),
    when(creates, locatable),
    ...TEMPLATE_VARIABLES.map((opening) => when(creates, opening)),
  ],
  'file.directory': [
    path,
    when((state) => !state.isSet('dir_mode') && state.isSet('mode'), octal('mode')),
    when((state) => state.isSet('dir_mode'), octal('dir_mode')),
    when((state) => state.isSet('recurse') && state.isSet('file_mode'), guess(octal('file_mode'))),
    exclusive(['max_depth', 'clean'], (state, key) =>
      key === 'clean' ? state.isSet(key) : isNotNone(state, key),
    ),
    shaped('recurse', 'list'),
  ],
  'file.recurse': [
    path,
    refuse('mode', say`file.recurse takes no mode. Did you mean 'file_mode' or 'dir_mode'?`, (state) =>
      state.chunk.has('mode'),
    ),
    octal('dir_mode'),
    octal('file_mode', 'keep'),
    notOnWindows('dir_mode'),
    notOnWindows('file_mode'),
    refuse(
      'source',
      say`file.recurse copies only from the roots: start its source with 'salt://'`,
      (state) => {
        const source = onlySource(state, 'source');
        return source !== undefined && !source.startsWith('salt://');
      },
    ),
  ],
  'file.absent': [
    path,
    refuse('name', say`Salt refuses to remove '/'`, (state) => state.get('name') === '/'),
  ],
  'file.symlink': [path],
  'file.hardlink': [path, absolute('target', /^~/)],
  'file.touch': [path],
  'file.tidied': [path],
  'file.copy': [path],
  'file.rename': [absolute('name', /^[~$%]/)],
  'file.patch': [path],
  'file.replace': [path],
  'file.comment': [path],
  'file.uncomment': [path],
  'file.append': inserting,
  'file.prepend': inserting,
  'file.blockreplace': inserting,
  'file.line': [
    path,
    needs('mode'),
    oneOf('mode', ['ensure', 'replace', 'delete', 'insert']),
    refuse('content', say`file.line needs 'content', unless its mode is delete`, (state) => {
      const mode = state.text('mode');
      return mode !== undefined && mode.toLowerCase() !== 'delete' && !isNotNone(state, 'content');
    }),
  ],
  'file.serialize': [
    when(creates, octal('mode')),
    when(creates, exclusive(['serializer', 'formatter'])),
    when(creates, exclusive(['dataset', 'dataset_pillar'])),
    refuse(
      'dataset',
      say`file.serialize needs 'dataset' or 'dataset_pillar'`,
      (state) => creates(state) && !isNotNone(state, 'dataset') && !state.isSet('dataset_pillar'),
    ),
  ],
  'file.keyvalue': [
    refuse(
      'key_values',
      say`file.keyvalue needs 'key' and 'value', or a mapping as 'key_values'`,
      (state) => !(isNotNone(state, 'key') && isNotNone(state, 'value')) && !state.isSet('key_values'),
    ),
  ],
  'file.decode': [
    exclusive(['encoded_data', 'contents_pillar']),
    when((state) => !state.isSet('contents_pillar'), needs('encoded_data')),
  ],
  'file.cached': [hashed('name')],
  'archive.extracted': [
    absolute('name'),
    absolute('if_missing'),
    absolute('enforce_ownership_on'),
    exclusive(['skip_verify', 'skip_files_list_verify']),
    hashed('source'),
    locatable,
    oneOf('archive_format', ['tar', 'zip', 'rar']),
    refuse(
      'source',
      say`Salt cannot tell the format from the ending of the source: add archive_format`,
      (state) => {
        const source = onlySource(state, 'source')?.replace(/[?#;].*/, '');
        return Boolean(source) && !state.isSet('archive_format') && !ARCHIVE_ENDING.test(source ?? '');
      },
    ),
  ],
};
