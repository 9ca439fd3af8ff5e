import { SaltEnvironment } from '../templates/environment.js';
import type { Engine } from './engine.js';

export const jinja: Engine = {
  name: 'jinja',
  extensions: ['.jinja', '.jinja2', '.j2'],
  render(session, job) {
    const environment = new SaltEnvironment(session, job);
    const text = environment.render();
    return { text, map: environment.tracer?.lastMap };
  },
};
