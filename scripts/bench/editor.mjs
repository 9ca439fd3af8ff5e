// The part `editor`: the language server on the tree that EDITOR_TREE names, driven over stdio as an editor does.
import { execFileSync, spawn } from 'node:child_process';
import { EventEmitter, on, once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import {
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver/node';
import { median, milliseconds, report, scratch } from './measure.mjs';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const FILES = 20;
const STARTS = 3;
/** The whole check is timed after each so many files. */
const WHOLE_EVERY = 4;
const EDITS = 10_000;
/** So many edits come at once, as from a key that is held down. */
const BURST = 5;
const SAMPLES = 5;
/** Each character is one key. Most do not parse, and the last ones do. */
const TYPED = '{% set typed = grains.os %}{# and a comment after it #}';
const LOOKUP = /\{\{-? *(?=[a-z_])/;

class Editor {
  events = new EventEmitter();
  version = 0;

  static async start(folder) {
    const editor = new Editor(folder);
    const capabilities = { textDocument: { publishDiagnostics: { tagSupport: { valueSet: [1] } } } };
    await editor.request('initialize', { rootUri: pathToFileURL(folder).href, capabilities });
    editor.connection.sendNotification('initialized', {});
    return editor;
  }

  constructor(folder) {
    this.child = spawn(process.execPath, [MAIN, 'lsp', '--stdio'], {
      cwd: folder,
      env: { SALTERN_CACHE_DIR: join(scratch, 'editor') },
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    const { stdout, stdin } = this.child;
    this.connection = createMessageConnection(
      new StreamMessageReader(stdout),
      new StreamMessageWriter(stdin),
    );
    this.connection.onNotification((method, params) => void this.events.emit(method, params));
    this.connection.listen();
  }

  request(method, params) {
    return this.connection.sendRequest(method, params);
  }

  /** Resolves once the file's diagnostics for this text have come. */
  async send(file, text, isNew = false) {
    const published = on(this.events, 'textDocument/publishDiagnostics');
    this.type(file, text, isNew);
    const { version } = this;
    for await (const [params] of published) if (params.uri === file.uri && params.version === version) return;
  }

  type({ uri }, text, isNew = false) {
    const textDocument = { uri, version: ++this.version };
    if (isNew)
      this.connection.sendNotification('textDocument/didOpen', {
        textDocument: { ...textDocument, languageId: 'sls', text },
      });
    else
      this.connection.sendNotification('textDocument/didChange', {
        textDocument,
        contentChanges: [{ text }],
      });
  }

  close({ uri }) {
    this.connection.sendNotification('textDocument/didClose', { textDocument: { uri } });
  }

  checked() {
    return this.request('saltern/whenChecked', {});
  }

  /** Of the server and its render processes. */
  megabytes() {
    const { pid } = this.child;
    const sizes = execFileSync('ps', ['-o', 'rss=', '-p', `${pid}`, '--ppid', `${pid}`], {
      encoding: 'utf8',
    });
    return sizes.match(/\d+/g).reduce((sum, size) => sum + Number(size) / 1024, 0);
  }

  async end() {
    this.connection.dispose();
    this.child.stdin.end();
    await once(this.child, 'close');
  }
}

/** The SLS files with a `{{ }}` that lie in the roots, of which some are taken at even steps. */
async function filesOf(folder) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith('.sls'));
  const all = paths.sort().map((path) => ({
    uri: pathToFileURL(join(folder, path)).href,
    text: readFileSync(join(folder, path), 'utf8'),
  }));
  const editor = await Editor.start(folder);
  const usable = [];
  for (const file of all.filter(({ text }) => LOOKUP.test(text) && !text.startsWith('#!'))) {
    if (await editor.request('textDocument/documentSymbol', { textDocument: { uri: file.uri } }))
      usable.push(file);
  }
  await editor.end();
  const step = Math.max(Math.floor(usable.length / FILES), 1);
  return { count: all.length, files: usable.filter((_, index) => index % step === 0).slice(0, FILES) };
}

const percentile95 = (times) => times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.95)];

function reportTimes(what, times, target) {
  const figure = `${median(times).toFixed(1)} ms, ${percentile95(times).toFixed(1)} ms`;
  report(`${what}: median, 95th percentile`, figure, percentile95(times) <= target);
}

async function starts(folder, files) {
  const [first, whole] = [[], []];
  for (const file of files.slice(0, STARTS)) {
    const began = performance.now();
    const editor = await Editor.start(folder);
    const checked = editor.checked();
    await editor.send(file, file.text, true);
    first.push(performance.now() - began);
    await checked;
    whole.push(performance.now() - began);
    await editor.end();
  }
  const figure = `${median(first).toFixed(0)} ms, ${median(whole).toFixed(0)} ms`;
  report("from the start: a file's diagnostics, all files'", figure, median(first) <= 1000);
}

/** A line is typed at the top of each file. After each key come its diagnostics, and then a hover or a completion. */
async function keys(editor, files) {
  const times = { diagnostics: [], hover: [], completion: [], whole: [] };
  for (const [number, file] of files.entries()) {
    const { 0: opening, index } = LOOKUP.exec(file.text);
    const before = `\n${file.text.slice(0, index + opening.length)}`.split('\n');
    const place = {
      textDocument: file,
      position: { line: before.length - 1, character: before.at(-1).length },
    };
    await editor.send(file, file.text, true);
    for (let typed = 1; typed <= TYPED.length; typed++) {
      const text = `${TYPED.slice(0, typed)}\n${file.text}`;
      times.diagnostics.push(await milliseconds(() => editor.send(file, text)));
      const kind = typed % 2 === 0 ? 'hover' : 'completion';
      const cursor = { textDocument: file, position: { line: 0, character: typed } };
      const { position } = kind === 'hover' ? place : cursor;
      const params = { textDocument: { uri: file.uri }, position };
      times[kind].push(await milliseconds(() => editor.request(`textDocument/${kind}`, params)));
    }
    if (number % WHOLE_EVERY === 0) times.whole.push(await milliseconds(() => editor.checked()));
    editor.close(file);
  }
  reportTimes("a key to its file's diagnostics", times.diagnostics, 50);
  reportTimes('a hover after a key', times.hover, 20);
  reportTimes('a completion after a key', times.completion, 20);
  reportTimes("the last key to all files' diagnostics", times.whole, Infinity);
}

/** Each burst ends in a new text that parses, and so in a new entry in each cache. */
async function memory(editor, files) {
  const samples = [];
  for (const file of files) await editor.send(file, file.text, true);
  for (let edit = 1; edit <= EDITS; edit++) {
    const file = files[Math.ceil(edit / BURST) % files.length];
    const text = `{% set typed = ${edit} %}\n${file.text}`;
    if (edit % BURST === 0) await editor.send(file, text);
    else editor.type(file, text);
    if (edit % (3 * BURST) === 0) await editor.request('saltern/armsNotTaken', { uri: file.uri });
    if (edit % (EDITS / SAMPLES) !== 0) continue;
    await editor.checked();
    samples.push(editor.megabytes());
  }
  const isFlat = samples.at(-1) <= 1.1 * samples[SAMPLES >> 1];
  report(
    'memory after each 2,000 of 10,000 edits',
    `${samples.map((one) => one.toFixed(0)).join(', ')} MB`,
    isFlat,
  );
}

export async function editor() {
  if (!process.env.EDITOR_TREE) return report('the language server', 'skipped: EDITOR_TREE is not set');
  const folder = resolve(process.env.EDITOR_TREE);
  const { count, files } = await filesOf(folder);
  report('SLS files in the tree, and those that are edited', `${count}, ${files.length}`);
  await starts(folder, files);
  const editor = await Editor.start(folder);
  await editor.checked();
  await keys(editor, files);
  await memory(editor, files);
  await editor.end();
}
