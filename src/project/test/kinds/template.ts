import { targetOf } from '../../../salt/operations/render.js';
import { TARGET_FIELDS } from '../../../salt/operations/request-fields.js';
import { name } from '../../../salt/operations/schema.js';
import { FAILS, judgeFailure, unlessDoubted } from './alone.js';
import { kind } from './kind.js';
import { asksOfText, flawOfText, judgeText, TEXT_CHECKS } from './texts.js';

export const template = kind(
  {
    template: name('The path of a file template in the roots. Its ending tells the engine.'),
    'context?': TARGET_FIELDS['context?'],
    'renderer?': TARGET_FIELDS['renderer?'],
    'from_sls?': name('The SLS whose path variables it gets.'),
    'fails?': FAILS,
    ...TEXT_CHECKS,
  },
  {
    name: 'template',
    description: 'A file template in Jinja, Liquid, HCL or Go renders to a text that has all that is asked.',
    isAlone: true,
    flaw: (input) =>
      input.fails !== undefined && asksOfText(input)
        ? { key: 'fails', detail: 'nothing can be asked of a template that fails' }
        : flawOfText(input),
    judge(subject, input) {
      const { template: path, context, renderer, from_sls, fails } = input;
      const target = targetOf(subject.session, { path, context, renderer, from_sls });
      if (fails !== undefined) return judgeFailure(fails, target.run);
      const { text = '', map } = target.run();
      const written = {
        text,
        label: () => `the text of ${path}`,
        shown: () => subject.shown.inRender(text) as string,
        placeAt: (offset: number) => map?.placeAt(Math.max(offset, 0)),
      };
      return unlessDoubted(subject, judgeText(subject, written, input));
    },
  },
);
