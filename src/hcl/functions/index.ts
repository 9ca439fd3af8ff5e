/** OpenTofu's standard library, but for `try` and `can`, which runtime/call.ts has. */
import { BOOL, STRING, type Type } from '../values/types.js';
import { conversionFunctions } from './conversions.js';
import { csvFunctions } from './csv.js';
import { dateFunctions } from './dates.js';
import type { HclFunction } from './define.js';
import { encodingFunctions } from './encodings.js';
import { fileFunctions } from './files.js';
import { formatFunctions } from './format.js';
import { hashFunctions } from './hashes.js';
import { jsonFunctions } from './json.js';
import { listFunctions } from './lists.js';
import { mapFunctions } from './maps.js';
import { networkFunctions } from './network.js';
import { numberFunctions } from './numbers.js';
import { regexFunctions } from './regex.js';
import { setFunctions } from './sets.js';
import { stringFunctions } from './strings.js';
import { yamlFunctions } from './yaml.js';

export const FUNCTIONS: ReadonlyMap<string, HclFunction> = new Map(
  [
    conversionFunctions,
    csvFunctions,
    dateFunctions,
    encodingFunctions,
    fileFunctions,
    formatFunctions,
    hashFunctions,
    jsonFunctions,
    listFunctions,
    mapFunctions,
    networkFunctions,
    numberFunctions,
    regexFunctions,
    setFunctions,
    stringFunctions,
    yamlFunctions,
  ].flatMap((functions) => Object.entries(functions)),
);

/** What OpenTofu has and we refuse, with the type of each result. */
export const LACKING: ReadonlyMap<string, Type> = new Map([
  // These two ask the machine that runs the plan.
  ['abspath', STRING],
  ['pathexpand', STRING],
  // Go's compressor gives other bytes than zlib does.
  ['base64gzip', STRING],
  ['bcrypt', STRING],
  ['rsadecrypt', STRING],
  // Values carry no marks here.
  ['issensitive', BOOL],
]);
