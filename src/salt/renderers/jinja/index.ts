import { Fault } from '../../../base/fault.js';
import { say } from '../../../base/message.js';
import { OF_JINJA } from '../../context/keywords.js';
import type { Renderer } from '../../context/renderer.js';
import { headOf, requireStream, textInput } from '../stage.js';
import { SaltEnvironment } from './environment.js';

export const jinja: Renderer = {
  name: 'jinja',
  extensions: ['.jinja', '.jinja2', '.j2'],
  takes: ['template_file', 'proxy', 'from_str', ...OF_JINJA],
  run(input, job, context, argline) {
    const source = textInput(input, job, 'jinja');
    if (argline === '') requireStream(source, job, 'jinja');
    if (argline !== '' && argline !== '-s') {
      throw new Fault('runtime', say`the renderer jinja has no option '${argline}'`, { place: headOf(job) });
    }
    const environment = new SaltEnvironment(context, job);
    const text = environment.render();
    return { text, map: environment.tracer?.maps.last };
  },
};
