import type { Renderer } from '../../context/renderer.js';
import { textInput } from '../stage.js';
import { SaltEnvironment } from './environment.js';

export const jinja: Renderer = {
  name: 'jinja',
  extensions: ['.jinja', '.jinja2', '.j2'],
  run(input, job, context) {
    textInput(input, job, 'jinja');
    const environment = new SaltEnvironment(context, job);
    const text = environment.render();
    return { text, map: environment.tracer?.maps.last };
  },
};
