/** The renderers that turn text into data. */
import { truthy } from '../../semantics/operations/truth.js';
import { Dict } from '../../semantics/values/dict.js';
import { jsonData, slsData, yamlexData } from '../context/loading/load.js';
import { inPassages } from '../context/loading/passages.js';
import { Data, type Renderer } from '../context/renderer.js';
import { textInput } from './stage.js';

export const yaml: Renderer = {
  name: 'yaml',
  takes: ['yaml_data'],
  run(input, job, context) {
    const source = textInput(input, job, 'yaml');
    const isOfHighstate = !context.journal.running && job.variables.has('rendered_sls');
    const passages = isOfHighstate ? inPassages(context, job.file.path, source) : undefined;
    if (passages) return new Data(passages);
    const data = slsData(context, source);
    return new Data(truthy(data) ? data : new Dict());
  },
};

export const yamlex: Renderer = {
  name: 'yamlex',
  takes: ['sls_data'],
  run(input, job, context) {
    // A cache's copy of the data would lose the marks of `!aggregate`.
    context.effect('stateful');
    const data = yamlexData(context, textInput(input, job, 'yamlex'));
    return new Data(truthy(data) ? data : new Dict());
  },
};

export const json: Renderer = {
  name: 'json',
  takes: ['json_data'],
  run(input, job, context) {
    const source = textInput(input, job, 'json');
    // Blanking the shebang keeps every offset.
    const text = source.text.replace(/^#![^\n]*\n/, (line) => `${' '.repeat(line.length - 1)}\n`);
    return new Data(/\S/.test(text) ? jsonData(context, { ...source, text }) : new Dict());
  },
};
