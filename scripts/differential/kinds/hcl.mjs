// Reads cases as JSON, and writes what OpenTofu's `templatefile` makes of each. One process of $TOFU, or else
// `tofu`, answers them all.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';

// The empty string in front makes a result that is not text fail, as it does for us.
const ANSWER = `try(base64encode("\${""}\${templatefile(name, jsondecode(file("\${name}.json")))}"), "!")`;
const QUESTION = `nonsensitive(join(",", [for name in fileset(".", "*.tftpl") : ${ANSWER}]))`;

const samples = await json(process.stdin);
const folder = mkdtempSync(join(tmpdir(), 'saltern-tofu-'));
try {
  for (const [index, { source, context }] of samples.entries()) {
    const path = join(folder, `${`${index}`.padStart(9, '0')}.tftpl`);
    writeFileSync(path, source);
    writeFileSync(`${path}.json`, context);
  }
  const reply = execFileSync(process.env.TOFU ?? 'tofu', ['console'], {
    cwd: folder,
    input: QUESTION,
    maxBuffer: Infinity,
    env: { ...process.env, TF_CLI_CONFIG_FILE: devNull },
  });
  const outcomeOf = (answer) =>
    answer === '!'
      ? { exception: 'fails', detail: 'fails' }
      : { result: Buffer.from(answer, 'base64').toString() };
  console.log(JSON.stringify(JSON.parse(reply).split(',').map(outcomeOf)));
} finally {
  rmSync(folder, { recursive: true });
}
