/** One page with the table and the source of every file. It has no script, and loads nothing. */
import { groupBy } from '../../../base/groups.js';
import { escape as escapeHtml } from '../../../semantics/values/markup.js';
import { type FileCoverage, percentOf, type Share, type TestCoverage } from './report.js';

const STYLE = `
:root { color-scheme: light dark; --edge: #8884; --dim: #888; --ran: #2da44e; --part: #d4a72c; --missed: #e5484d }
body { font: 15px/1.45 system-ui, sans-serif; margin: 2rem auto; max-width: 72rem; padding: 0 1rem }
h1 { font-size: 1.4rem } h2 { font-size: 1.05rem; margin: 2.5rem 0 .5rem; overflow-wrap: anywhere }
small { color: var(--dim); font-weight: normal; margin-left: .6rem }
a { color: inherit } table { border-collapse: collapse; width: 100% }
.files :is(td, th) { border-bottom: 1px solid var(--edge); padding: .3rem .6rem; text-align: right; white-space: nowrap }
.files :is(td, th):first-child { text-align: left; white-space: normal; overflow-wrap: anywhere }
.files tfoot { font-weight: bold } .files td { font-variant-numeric: tabular-nums }
.files td small { display: inline-block; min-width: 4.5rem } meter { margin-left: .6rem; width: 5rem }
.source { border: 1px solid var(--edge); font: 13px/1.5 ui-monospace, monospace; tab-size: 4 }
.source th { border-right: 3px solid transparent; color: var(--dim); font-weight: normal; padding: 0 .6rem; text-align: right;
  user-select: none; vertical-align: top; width: 2.5rem }
.source td { overflow-wrap: anywhere; padding: 0 .6rem; white-space: pre-wrap }
.ran th { border-color: var(--ran) } .part th { border-color: var(--part) } .missed th { border-color: var(--missed) }
.part td, span.part { background: #d4a72c30 } .missed td, span.missed { background: #e5484d24 }
.source em { display: block; font: italic 13px/1.5 system-ui, sans-serif; opacity: .8 } .source em::before { content: '↳ ' }
p span { padding: .1rem .4rem }`;

export function htmlOf({ files, lines, branches, left_out: leftOut }: TestCoverage): string {
  const rows = files.map((file, index) => rowOf(`<a href="#f${index}">${nameOf(file)}</a>`, file));
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Coverage</title>
<style>${STYLE}</style>
<h1 id="all">The tests ran ${percentOf(lines)}% of the lines and ${percentOf(branches)}% of the branches</h1>
<table class="files">
<thead><tr><th>File<th>Lines<th>Branches</thead>
${rows.join('\n')}
<tfoot>${rowOf('All files', { lines, branches })}</tfoot>
</table>
<p>Below, <span class="missed">this line never ran</span> and <span class="part">this one has an arm that never ran</span>.
${leftOut.length > 0 ? `<p>Not counted, since they are no Jinja: ${plain(leftOut.join(', '))}.` : ''}
${files.map(sectionOf).join('\n')}
</html>
`;
}

function plain(text: string): string {
  return escapeHtml(text).text;
}

function nameOf({ file, path = file }: FileCoverage): string {
  return plain(path);
}

function rowOf(name: string, { lines, branches }: Pick<FileCoverage, 'lines' | 'branches'>): string {
  return `<tr><td>${name}<td>${shareOf(lines)}<td>${shareOf(branches)}`;
}

function shareOf(share: Share): string {
  if (share.total === 0) return '';
  const percent = percentOf(share);
  const meter = `<meter max="100" low="50" high="90" optimum="100" value="${percent}"></meter>`;
  return `${percent.toFixed(1)}%<small>${share.ran} of ${share.total}</small>${meter}`;
}

function sectionOf(covered: FileCoverage, index: number): string {
  const { text, reason } = covered;
  const heading = `<h2 id="f${index}">${nameOf(covered)}<small>${reason ?? ''}</small><small><a href="#all">all files</a></small></h2>`;
  if (text === undefined) return `${heading}\n<p>Its source is secret.`;
  const [ran, notRun] = [new Set(covered.ran), new Set(covered.not_run)];
  const missed = groupBy(
    covered.arms.filter((arm) => !arm.ran),
    ({ line }) => line,
  );
  const rows = text
    .replace(/\n$/, '')
    .split(/[\r\n]/)
    .map((source, at) => {
      const line = at + 1;
      // In code that never ran, the colour says it all.
      const notes = (missed.get(line) ?? []).filter(({ met }) => met);
      let style = '';
      if (notRun.has(line)) style = 'missed';
      else if (ran.has(line)) style = notes.length > 0 ? 'part' : 'ran';
      const said = notes.map(({ detail = '' }) => `<em>${plain(detail)}</em>`).join('');
      return `<tr class="${style}"><th>${line}</th><td>${plain(source)}${said}</td></tr>`;
    });
  return `${heading}\n<table class="source">\n${rows.join('\n')}\n</table>`;
}
