/** Jinja's built-in filters, by subject. Each takes the render's `EvalContext`, then the value. */
import type { Builtins } from '../../semantics/values/builtin.js';
import type { EvalContext } from '../eval-context.js';
import { HTML_FILTERS } from './html.js';
import { LAYOUT_FILTERS } from './layout.js';
import { NUMBER_FILTERS } from './numbers.js';
import { ORDER_FILTERS } from './order.js';
import { SELECTION_FILTERS } from './selection.js';
import { SEQUENCE_FILTERS } from './sequences.js';
import { TEXT_FILTERS } from './text.js';
import { URL_FILTERS } from './urls.js';

export const FILTERS: Builtins<EvalContext> = {
  ...TEXT_FILTERS,
  ...LAYOUT_FILTERS,
  ...HTML_FILTERS,
  ...URL_FILTERS,
  ...NUMBER_FILTERS,
  ...SEQUENCE_FILTERS,
  ...SELECTION_FILTERS,
  ...ORDER_FILTERS,
};
