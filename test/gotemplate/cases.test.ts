import { expect, test } from 'vitest';
import { casesIn } from '../recorded.js';
import { ask } from '../site.js';

test.each(casesIn(new URL('cases.txt', import.meta.url)))('$source', ({ fields, source, recorded }) => {
  const reply = ask('render', `{"renderer": "go", "source": ${JSON.stringify(source)}, ${fields.slice(1)}`);
  if (!recorded.startsWith('error: ')) {
    expect(reply.text ?? reply).toBe(JSON.parse(recorded));
    return;
  }
  const code = recorded.includes(': executing "') ? /^(runtime|undefined|template_not_found)$/ : /^syntax$/;
  expect(reply).toMatchObject({ status: 422, code: expect.stringMatching(code), file: 'source', line: 1 });
});
