import { say } from '../../base/message.js';
import { isIdentifier } from '../text/strings.js';
import { pyError } from '../values/exceptions.js';
import { groupIndex } from './parse.js';
import { Scanner } from './scanner.js';
import { regexError, type Tree } from './tree.js';

/** The replacement of `re.sub`, as pieces of text and numbers of groups. */
export function parseTemplate(template: string, tree: Tree): (string | number)[] {
  const scanner = new Scanner(template);
  const pieces: (string | number)[] = [];
  while (!scanner.done) {
    const piece = scanner.skip('\\')
      ? escaped(scanner, tree)
      : (scanner.take(/[^\\]+/y) as RegExpExecArray)[0];
    if (typeof piece === 'number' && piece > tree.groupCount)
      throw regexError(`invalid group reference ${piece}`);
    pieces.push(piece);
  }
  return pieces;
}

function escaped(scanner: Scanner, { names }: Tree): string | number {
  if (scanner.skip('g')) {
    const name = scanner.expect(/<([^>]+)>(?!\\$)/y, 'missing group name or end of escape')[1];
    const index = names.get(name) ?? groupIndex(name);
    if (index !== undefined) return index;
    throw isIdentifier(name)
      ? pyError('IndexError', say`unknown group name`)
      : regexError('bad character in group name');
  }
  const known = scanner.groupNumber() ?? scanner.simpleEscape();
  if (known !== undefined) return known;
  const character = scanner.character();
  if (/[a-z]/i.test(character)) throw regexError(`bad escape \\${character}`);
  return character === '\\' ? character : `\\${character}`;
}
