import { expect, test } from 'vitest';
import { casesIn } from '../recorded.js';
import { ask } from '../site.js';

test.each(casesIn(new URL('cases.txt', import.meta.url)))('$source', ({ fields, source, recorded }) => {
  const reply = ask('render', `{"renderer": "hcl", "source": ${JSON.stringify(source)}, ${fields.slice(1)}`);
  if (recorded.startsWith('error: ')) {
    const code = expect.stringMatching(/^(syntax|undefined|runtime)$/);
    expect(reply).toMatchObject({ status: 422, code, file: 'source', line: 1 });
  } else expect(reply.text ?? reply).toBe(JSON.parse(recorded));
});
