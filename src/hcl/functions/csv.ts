import { spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { invalid } from '../values/faults.js';
import { DYNAMIC } from '../values/types.js';
import { Mapping, Sequence } from '../values/value.js';
import { type Functions, fixed, TEXT } from './define.js';

const FIELD = /(?:"([^"]*(?:""[^"]*)*)"|([^",\n]*))(,|\n|$)/y;

/** By Go's `encoding/csv`: empty lines are skipped, and a quote stands only around a whole field. */
function records(given: string): string[][] {
  const text = given.replace(/\r(?=\n|$)/g, '');
  const rows: string[][] = [];
  let row: string[] = [];
  for (FIELD.lastIndex = 0; FIELD.lastIndex < text.length || row.length > 0; ) {
    spend(1);
    const match = FIELD.exec(text);
    if (!match) throw invalid(say`record ${rows.length + 1} has a quote out of place`);
    const [whole, quoted, bare, end] = match;
    if (whole === '\n' && row.length === 0) continue;
    row.push(bare ?? quoted.replaceAll('""', '"'));
    if (end === ',') continue;
    rows.push(row);
    row = [];
  }
  return rows;
}

export const csvFunctions: Functions = {
  /** csvdecode("a,b\n1,2") is [{a = "1", b = "2"}] */
  csvdecode: fixed([TEXT], DYNAMIC, (text) => {
    const [names, ...rows] = records(text);
    if (!names) throw invalid(say`the header line is missing`);
    if (new Set(names).size < names.length) throw invalid(say`two columns have one name`);
    const objectOf = (row: string[], at: number): Mapping => {
      if (row.length !== names.length)
        throw invalid(say`record ${at + 2} has ${row.length} fields, not ${names.length}`);
      return new Mapping(
        'object',
        row.map((field, column) => [names[column], field]),
      );
    };
    return new Sequence('list', rows.map(objectOf), objectOf(names, 0).type);
  }),
};
