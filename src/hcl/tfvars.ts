/** A `.tfvars` file: names with values that are written out. */
import { type Message, say } from '../base/message.js';
import { Dict } from '../semantics/values/dict.js';
import { Evaluator } from './runtime/evaluate.js';
import { Run } from './runtime/run.js';
import { parseAttributes } from './syntax/parse.js';
import { invalid } from './values/faults.js';
import { toPython } from './values/python.js';

/** Fails with a Fault that has an offset. */
export function loadTfvars(text: string): Dict {
  const run = new Run();
  const refuse = (what: Message) => (): never => {
    throw invalid(say`a .tfvars file cannot ${what}`);
  };
  const evaluator = new Evaluator(run, refuse(say`call a function`));
  const scope = refuse(say`refer to a variable: put text between double quotes`);
  const values = [...parseAttributes(text)].map(
    ([name, node]) => [name, toPython(evaluator.value(node, scope))] as const,
  );
  if (run.fault) throw run.fault;
  return Dict.from(values);
}
