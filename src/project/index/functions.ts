/** Where the tree's own Python defines a function. */
import { Lines } from '../../base/lines.js';
import { customModules, loadsAs } from '../../salt/files/custom-modules.js';
import { textOrNothing } from '../../salt/files/faults.js';
import { splitName } from '../../salt/releases/tables.js';
import type { Session } from '../../salt/session/session.js';
import { escapeRegex } from '../../semantics/regex/index.js';
import type { Span } from '../editor/question.js';
import { startOfFile } from './model.js';

const FOLDERS = { call: '_modules/', state_call: '_states/' };

/** The name in its `def`, or else the start of each module that loads under that name. */
export function functionAt(session: Session, kind: keyof typeof FOLDERS, name: string): Span[] {
  const [module, fun] = splitName(name);
  // `__func_alias__` most often drops a last underscore.
  const definition = new RegExp(`(?<=^[ \\t]*(?:async +)?def +)${escapeRegex(fun)}_?\\b`, 'm');
  const modules = customModules(session.requireTree(session.saltenv), FOLDERS[kind]);
  return modules
    .filter((one) => loadsAs(one, module))
    .map(({ file }) => {
      const text = textOrNothing(file);
      const whole = startOfFile({ root: 'states', file: file.path });
      const found = fun === '' ? null : definition.exec(text);
      if (!found) return whole;
      const lines = new Lines(text);
      return {
        ...whole,
        start: lines.positionOf(found.index),
        end: lines.positionOf(found.index + found[0].length),
      };
    });
}
