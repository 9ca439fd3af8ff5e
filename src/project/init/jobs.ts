/** The pre-commit entry and the jobs of docs/ci.md. None of them trusts the checkout. */
import { misuse } from '../project.js';
import { inline } from './yaml-text.js';

/** It stands in until the user says where they get saltern. A bare name would install whoever owns that name. */
export const EXAMPLE_PACKAGE = 'git+https://git.example.com/saltern.git';

export interface Site {
  /** saltern's git URL, or that of its tarball. */
  readonly source: string;
  /** The project's folder from the top of the checkout, which is `.`. */
  readonly folder: string;
}

/** pre-commit runs a hook at the top of the checkout, and takes only a git URL. */
export function preCommitText({ source, folder }: Site): string {
  const [repo, rev = 'main'] = source.replace(/^git\+/, '').split('#');
  const inFolder = `
        entry: sh -c 'cd -- "$1" && exec saltern check --since HEAD' sh
        args: [${inline(`./${folder}`)}]`;
  return `repos:
  - repo: ${inline(repo)} # where you get saltern from
    rev: ${inline(rev)} # pre-commit autoupdate --freeze pins it
    hooks:
      - id: saltern-check-new${folder === '.' ? '' : inFolder}
`;
}

/** Fails with `bad_request` for a name that GitHub would evaluate. */
export function githubText({ source, folder }: Site): string {
  const evaluated = [source, folder].find((text) => text.includes('${{'));
  if (evaluated) throw misuse(`GitHub would read ${evaluated} as an expression, so no workflow can name it`);
  const inFolder = folder === '.' ? '' : `\n        working-directory: ${inline(folder)}`;
  return `name: salt
on: pull_request
permissions:
  contents: read
  pull-requests: write
env:
  SALTERN_PACKAGE: ${inline(source)}
jobs:
  salt:
    runs-on: ubuntu-latest
    steps:
      # Before the checkout, so that npm sees none of the pull request's files.
      - run: npm install --prefix "$RUNNER_TEMP" "$SALTERN_PACKAGE" && echo "$RUNNER_TEMP/node_modules/.bin" >> "$GITHUB_PATH"
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # HEAD is the merge, and HEAD^ the branch that it goes into
          submodules: true
          persist-credentials: false
      - run: saltern check --since HEAD^${inFolder}
      - run: saltern diff HEAD^ HEAD --markdown | tee "$RUNNER_TEMP/preview.md" >> "$GITHUB_STEP_SUMMARY"${inFolder}
        shell: bash # with pipefail, so that a failing diff fails the step
        if: \${{ !cancelled() }}
      - run: gh pr comment "$NUMBER" --body-file "$RUNNER_TEMP/preview.md"
        if: >-
          !cancelled() && github.actor != 'dependabot[bot]' &&
          github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: \${{ github.token }}
          NUMBER: \${{ github.event.number }}
`;
}

export function gitlabText({ source, folder }: Site): string {
  const quoted = `'./${folder.replaceAll("'", "'\\''")}'`;
  const inFolder = folder === '.' ? '' : `\n    - ${inline(`cd ${quoted}`)}`;
  return `saltern:
  image: node:24
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH # GitLab compares a merge request's report with this one
  variables:
    SALTERN_PACKAGE: ${inline(source.replaceAll('$', '$$$$'))}
    GIT_DEPTH: 0
  before_script:
    # In a folder of its own, so that npm sees none of the merge request's files.
    - tools=$(mktemp -d)
    - (cd "$tools" && npm install --prefix . "$SALTERN_PACKAGE")
    - export PATH="$tools/node_modules/.bin:$PATH"
  script:
    - report="$CI_PROJECT_DIR/gl-code-quality-report.json"
    - rm -f "$report" # the checkout may have a symlink there${inFolder}
    - saltern check --code-quality > "$report" || test $? = 1
    - base=$CI_MERGE_REQUEST_DIFF_BASE_SHA
    - test -z "$base" || saltern check --since "$base"
    - test -z "$base" || saltern diff "$base" HEAD
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
`;
}
