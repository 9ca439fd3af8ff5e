import type { Kind } from '../kind.js';
import { type Call, type Calls, randomCall, runCall } from '../serializable.js';

const DUMPERS: Calls = {
  yaml: { flow_style: [true, false, false, null, 1] },
  'slsutil.yaml': {
    default_flow_style: [true, false, false, null],
    default_style: [null, '"', "'", '|', '>'],
    indent: [1, 3, 4, 9, 10],
    width: [5, 20, 40, 1000, -1],
    allow_unicode: [true, true, false],
    explicit_start: [true],
    explicit_end: [true],
    sort_keys: [false],
  },
};

const OTHERS: Calls = {
  yaml_encode: {},
  yaml_dquote: {},
  yaml_squote: {},
  dict_to_sls_yaml_params: { flow_style: [true] },
};

export const kind: Kind<Call> = {
  generate: (chance) => randomCall(chance, chance.maybe(0.85) ? DUMPERS : OTHERS),
  ours: runCall,
};
