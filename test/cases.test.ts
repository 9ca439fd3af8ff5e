import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { render } from '../src/salt/operations/render.js';
import { Session } from '../src/salt/session/session.js';
import { loadJson } from '../src/semantics/json/index.js';
import { casesIn } from './recorded.js';
import { ask, memorySite } from './site.js';

const FOLDER = new URL('cases/', import.meta.url);

// The fields stay text, since JSON.parse would lose 1.0 and the order of keys.
function requestOf(fields, source) {
  const own = JSON.stringify({ source, renderer: 'jinja', profile: 'salt-3007' }).slice(0, -1);
  return /^{\s*}$/.test(fields) ? `${own}}` : `${own},${fields.slice(1)}`;
}

function tracedText(request) {
  const session = new Session(memorySite(), () => loadJson(request), 'traced');
  return render.run(session, render.read(loadJson(request))).get('text');
}

describe.each(readdirSync(FOLDER))('%s', (name) => {
  test.each(casesIn(new URL(name, FOLDER)))('$source', ({ fields, source, recorded }) => {
    const request = requestOf(fields, source);
    const reply = ask('render', request);
    if (recorded.startsWith('error: ')) {
      expect(reply).toMatchObject({
        status: 422,
        code: expect.not.stringMatching(/needs_answer|unsupported/),
      });
      return;
    }
    expect(reply.text ?? reply).toBe(JSON.parse(recorded));
    // A traced render runs other code, and must agree.
    expect(tracedText(request)).toBe(reply.text);
  });
});
