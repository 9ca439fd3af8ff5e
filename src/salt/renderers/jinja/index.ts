import type { Engine } from '../../context/renderer.js';
import { SaltEnvironment } from './environment.js';

export const jinja: Engine = {
  name: 'jinja',
  extensions: ['.jinja', '.jinja2', '.j2'],
  render(session, job) {
    const environment = new SaltEnvironment(session, job);
    const text = environment.render();
    return { text, map: environment.tracer?.lastMap };
  },
};
