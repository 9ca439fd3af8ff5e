/** The program of a render process. */
import { serveTasks } from '../service/pool/child.js';
import { TASKS } from './tasks.js';

serveTasks(TASKS);
