// `npm install --global GIT-URL`, which pre-commit runs, builds a clone without installing the tools of the build.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/typescript')) {
  const args = [
    'ci',
    '--global=false',
    '--prefix=.',
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
  ];
  execFileSync(process.execPath, [process.env.npm_execpath, ...args], { stdio: 'inherit' });
}
