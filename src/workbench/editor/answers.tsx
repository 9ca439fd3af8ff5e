/** Asks for the results of the calls that only the minion can make, and lists those that were given. */
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Call } from '../../client/index.js';
import { Select } from '../frame/fields.js';
import { Icon } from '../frame/parts.js';
import { client, problemOf } from '../server/connection.js';
import { toYaml } from '../server/yaml.js';
import { answer, answers, forget, id, loading } from '../state/request.js';

const LONGEST_CALL = 90;
/** The functions that always give text, which YAML would make into a number or fold into one line. */
const GIVES_TEXT =
  /^(cmd\.(run|shell|(run_)?std(out|err)|exec_code)|file\.read|pkg\.(latest_)?version|cp\.get_file_str)$/;

/** A call's arguments may be a whole pillar. */
function shortened(label: string): string {
  return label.length > LONGEST_CALL ? `${label.slice(0, LONGEST_CALL)}…)` : label;
}

export function Ask({ label, call }: { label: string; call: Call }): VNode {
  const [fault, setFault] = useState('');
  const [isText, setText] = useState(GIVES_TEXT.test(call.fun));
  const submit = async (form: HTMLFormElement): Promise<void> => {
    const given = String(new FormData(form).get('result'));
    // Salt strips the end of a command's output, where a copy from a terminal has a line break.
    const text = call.fun.startsWith('cmd.') ? given.trimEnd() : given;
    const source = isText ? toYaml(text) : given.trimEnd() || "''";
    try {
      // An answer that is not YAML would spoil every request.
      await client.value.render(loading(source));
      answer(call, label, source);
    } catch (error) {
      setFault(problemOf(error)?.detail ?? 'the server does not answer');
    }
  };
  return (
    <li class="ask">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          submit(event.currentTarget);
        }}
      >
        <label>
          <span>
            What does <code title={label}>{shortened(label)}</code> give on {id.value}?
          </span>
          <textarea
            name="result"
            rows={1}
            placeholder="Its result"
            onKeyDown={(event) => {
              if (event.key !== 'Enter' || event.shiftKey) return;
              event.preventDefault();
              event.currentTarget.form?.requestSubmit();
            }}
          />
        </label>
        <Select
          aria-label="How the answer is read"
          value={isText ? 'text' : 'yaml'}
          onChange={({ currentTarget }) => setText(currentTarget.value === 'text')}
        >
          <option value="text">as text</option>
          <option value="yaml">as YAML</option>
        </Select>
        <button type="submit" class="primary">
          Answer
        </button>
        {fault && (
          <p role="alert" class="error">
            {fault}
          </p>
        )}
      </form>
    </li>
  );
}

export function Answered(): VNode {
  return (
    <>
      {answers.value.map((given) => (
        <li key={given.call} class="answered">
          <Icon name="check" />
          <code>
            {shortened(given.label)} → {given.result}
          </code>
          <button
            type="button"
            class="link"
            aria-label={`Forget the answer to ${given.label}`}
            onClick={() => forget(given)}
          >
            Forget
          </button>
        </li>
      ))}
    </>
  );
}
