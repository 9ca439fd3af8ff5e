/** What one minion's comparison proves of each edit. project/preview/accounts.ts joins the verdicts of a fleet. */

import { encodeReply } from '../../../semantics/json/index.js';
import { type FileRead, LISTING, MINE } from '../../files/reads.js';
import { causesOf, TOP_FILE } from './causes.js';
import type { Comparison } from './compare.js';
import type { Edit } from './edits.js';
import { errorsOf } from './failures.js';
import { FAILS, type Gap, gapsOf } from './gaps.js';
import { type Later, laterOf } from './later.js';
import { namesFile, namesModule } from './mentions.js';
import { reorderedBetween } from './reordered.js';
import type { Side } from './side.js';

/**
 * Of two minions' verdicts on a file, the earlier one here stands.
 *
 *   unseen   a part of what the edit does is surely out of sight
 *   shown    it was read, and has a part in the changes
 *   doubted  it shows no effect, but may have one in a gap
 *   same     it was read, and all comes out the same
 */
export const STANDINGS = ['unseen', 'shown', 'doubted', 'same'] as const;

export interface Verdict {
  /** Its place in the list of edits. */
  readonly edit: number;
  readonly standing: (typeof STANDINGS)[number];
  readonly reason?: string;
  /** Whether any other minion would find it the same too. */
  readonly holdsForAll?: boolean;
}

export interface Verdicts {
  /** None for an edit that the minion did not read. */
  readonly verdicts: readonly Verdict[];
  /** By root: why the minion may read files there that we did not see it read. */
  readonly blind?: Partial<Record<Edit['root'], string>>;
}

const NEW_SIDE = 'on the new side';

type Judgement = Omit<Verdict, 'edit'> | undefined;

/** `reads` are those of both sides. */
export function verdictsOn(
  edits: readonly Edit[],
  sides: readonly Side[],
  reads: ReadonlySet<FileRead>,
  comparison: Comparison | undefined,
): Verdicts {
  if (edits.length === 0) return { verdicts: [] };
  const judge = new Judge(edits, sides, reads, comparison);
  return judge.verdicts((edit) => judge.judge(edit));
}

/** The same for an upgrade, in which any file may come out differently. `affected` has the `root file` of each effect. */
export function upgradeVerdicts(
  edits: readonly Edit[],
  sides: readonly Side[],
  reads: ReadonlySet<FileRead>,
  affected: ReadonlySet<string>,
): Verdicts {
  const judge = new Judge(edits, sides, reads, undefined);
  return judge.verdicts((edit) => judge.judgeUpgrade(edit, affected.has(`${edit.root} ${edit.file}`)));
}

/** Whether a gap in the edited file itself may hold some of the edited lines. */
function mayHide({ hides, line }: Gap, { within }: Edit): boolean {
  if (hides !== 'part') return false;
  return line === undefined || !within || within.some(([first, last]) => first <= line && line <= last);
}

function placeOf({ root, file }: Gap): string {
  if (file === undefined) return root === 'pillar' ? 'the pillar' : 'the highstate';
  return root === 'pillar' ? `the pillar's ${file}` : file;
}

class Judge {
  private readonly gapsOfSides: Gap[][];
  private readonly gaps: Gap[];
  private readonly read = new Map<string, Set<string>>();
  /** For each error and each kind of change in an SLS, the state files and sources that it comes from. */
  private readonly causes: string[][];
  private madeLater: Later | undefined;
  private pillarDiffers: boolean | undefined;
  private reordered: { reason?: string } | undefined;

  constructor(
    private readonly edits: readonly Edit[],
    private readonly sides: readonly Side[],
    reads: ReadonlySet<FileRead>,
    private readonly comparison: Comparison | undefined,
  ) {
    this.gapsOfSides = sides.map(gapsOf);
    this.gaps = this.gapsOfSides.toReversed().flat();
    for (const { path, hash } of reads)
      this.read.set(path, (this.read.get(path) ?? new Set<string>()).add(hash));
    const errors = comparison?.outcome === 'still_fails' ? [] : errorsOf(comparison?.error);
    this.causes = [
      ...causesOf(comparison?.changes ?? [], sides),
      ...errors.map((error) => [`${error.get('root')} ${error.get('file')}`]),
    ];
  }

  verdicts(judge: (edit: Edit) => Judgement): Verdicts {
    const verdicts = this.edits.flatMap((one, edit) => {
      const judgement = judge(one);
      return judgement ? { edit, ...judgement } : [];
    });
    return { verdicts, blind: this.blind() };
  }

  judgeUpgrade(edit: Edit, isAffected: boolean): Judgement {
    const unseen = edit.module && this.judgeModule({ ...edit.module, runs: false }, edit);
    if (unseen || !(edit.module ? edit.module.runs : this.wasRead(edit))) return unseen;
    const gap = this.gaps.find(
      ({ root, file, hides }) => root === edit.root && file === edit.file && hides !== 'value',
    );
    // That a file stops rendering is the effect itself.
    const isNewError = gap?.why === FAILS && this.where(edit) === NEW_SIDE;
    if (gap && !isNewError) return { standing: 'unseen', reason: this.reasonFor(gap, edit) };
    return isAffected ? { standing: 'shown' } : { standing: 'same', holdsForAll: true };
  }

  private blind(): Verdicts['blind'] {
    const hiding = this.gaps.filter(({ hides }) => hides !== 'value');
    const why = (gap?: Gap): string | undefined => gap && `${placeOf(gap)} ${gap.why}, and may use it`;
    const states = hiding.find(({ root }) => root === 'states') ?? hiding[0];
    return states && { states: why(states), pillar: why(hiding.find(({ root }) => root === 'pillar')) };
  }

  judge(edit: Edit): Judgement {
    if (edit.module) return this.judgeModule(edit.module, edit);
    if (edit.isModeOnly && this.wasRead(edit))
      return { standing: this.keepsModeOf(edit) ? 'shown' : 'same', holdsForAll: !this.mayBeText(edit) };
    if (this.wasRead(edit)) {
      const judgement = this.judgeRead(edit);
      if (judgement?.standing !== 'same' || edit.isCosmetic) return judgement;
      this.reordered ??= { reason: reorderedBetween(this.sides) };
      return this.reordered.reason ? { standing: 'doubted', ...this.reordered } : judgement;
    }
    if (edit.root !== 'states' || edit.isApart) return undefined;
    if (namesFile(this.later.text, edit.file))
      return { standing: 'unseen', reason: 'a function that the minion calls later may use it' };
    return this.later.appliesStates
      ? { standing: 'doubted', reason: 'the minion applies other states later, which may use it' }
      : undefined;
  }

  private keepsModeOf({ versions }: Edit): boolean {
    return this.sides[1].states.some(({ files }) =>
      files.some(
        ({ source, isExecutable }) =>
          isExecutable !== undefined && versions.some(({ path }) => path === source),
      ),
    );
  }

  private wasRead({ root, versions, isAdded, isRemoved }: Edit): boolean {
    const has = ({ path, hash }: FileRead): boolean => this.read.get(path)?.has(hash) ?? false;
    if (versions.some(has)) return true;
    return (
      this.causes.length > 0 &&
      ((root === 'pillar' && has(MINE)) || (!!(isAdded || isRemoved) && has(LISTING)))
    );
  }

  private judgeModule({ kind, names, runs }: NonNullable<Edit['module']>, edit: Edit): Judgement {
    const isUsed = (name: string): boolean =>
      this.sides.some(({ unseen, states }) =>
        kind === 'states'
          ? states.some(({ module }) => module === name)
          : unseen?.notRun.has(kind === 'pillar' ? `ext_pillar.${name}` : name),
      );
    const used = names.find(
      (name) => isUsed(name) || (kind === 'modules' && namesModule(this.later.text, [name])),
    );
    if (used) return { standing: 'unseen', reason: `the module '${used}' is not run here` };
    return runs ? this.judgeRead(edit) : undefined;
  }

  private judgeRead(edit: Edit): Judgement {
    const own = this.gaps.filter(({ root, file }) => root === edit.root && file === edit.file);
    const isCause = this.isCause(edit);
    const isNewError =
      this.comparison?.outcome === 'newly_fails' && (isCause || this.where(edit) === NEW_SIDE);
    const hidden = own.find((gap) => mayHide(gap, edit) && !(gap.why === FAILS && isNewError));
    if (hidden) return { standing: 'unseen', reason: this.reasonFor(hidden, edit) };
    if (own.some(({ why }) => why === FAILS) && isNewError) return { standing: 'shown' };
    const isOtherCall = !edit.isCosmetic && this.callsDiffer();
    if (isOtherCall && (own.length > 0 || !isCause))
      return {
        standing: own.length > 0 || this.causes.length === 0 ? 'unseen' : 'doubted',
        reason: 'the calls that have no answer differ between the sides',
      };
    if (isCause) return { standing: 'shown' };
    const isSls = this.sides.some(({ visits }) => visits?.some(({ file }) => file?.path === edit.file));
    const isInert =
      (edit.isCosmetic && !this.mayBeText(edit)) || (edit.isPlain && isSls && edit.root === 'states');
    if (isInert && !this.hasUnexplainedChange()) return { standing: 'same', holdsForAll: true };
    const reason = this.doubtOn(edit, own);
    // With a doubt, only a change that no other edit explains is put down to this one.
    if (reason ? this.hasUnexplainedChange() : this.causes.length > 0) return { standing: 'shown' };
    return { standing: reason ? 'doubted' : 'same', reason };
  }

  /** Why an edit may do more than shows. */
  private doubtOn({ root, file }: Edit, own: readonly Gap[]): string | undefined {
    if (own.length > 0) return `it ${own[0].why}`;
    if (root === 'pillar' && this.differsInPillar())
      return "no state shows what it changes in the pillar, but Salt's modules may read that as they run";
    // What a pillar file does, it does through the pillar.
    const gaps = root === 'pillar' ? this.gaps.filter((gap) => gap.root === root) : this.gaps;
    const gap = gaps.find((one) => one.file?.split('/')[0] === file.split('/')[0]) ?? gaps[0];
    return gap && `${placeOf(gap)} ${gap.why}, and may hide what the edit does`;
  }

  private reasonFor({ why }: Gap, edit: Edit): string {
    return why === FAILS ? `it ${why} ${this.where(edit)}` : `it ${why}`;
  }

  /** On which side the file fails. */
  private where({ root, file }: Edit): string {
    const fails = this.gapsOfSides.map((gaps) =>
      gaps.some((gap) => gap.root === root && gap.file === file && gap.why === FAILS),
    );
    if (fails[0]) return fails[1] ? 'on either side' : 'on the old side';
    return fails[1] ? NEW_SIDE : '';
  }

  private isCause({ root, file, usedBy = [] }: Edit): boolean {
    if (root === 'pillar' && file === TOP_FILE) return this.causes.length > 0 && this.differsInPillar();
    return this.causes.some((files) => [`${root} ${file}`, ...usedBy].some((one) => files.includes(one)));
  }

  private hasUnexplainedChange(): boolean {
    const edited = new Set(
      this.edits.filter((edit) => !edit.isCosmetic).map(({ root, file }) => `${root} ${file}`),
    );
    return this.causes.some((files) => !files.some((file) => edited.has(file)));
  }

  private callsDiffer(): boolean {
    const [from, to] = this.sides.map(({ unseen }) => unseen?.calls.toSorted().join());
    // A call that a side lacks for an error, or no longer makes, hides nothing.
    return (
      from !== to && from !== undefined && !!this.sides[1].unseen?.calls.some((call) => !from.includes(call))
    );
  }

  /** In the text of a managed file, a comment or a blank line is a change like any other. A template may include any file. */
  private mayBeText({ file }: Edit): boolean {
    if (!file.endsWith('.sls')) return true;
    return this.sides.some(({ states }) =>
      states.some(({ files }) => files.some(({ source }) => source === file)),
    );
  }

  private differsInPillar(): boolean {
    const textOf = (side: Side): string => encodeReply((side.unsealed ?? side).pillar ?? null);
    this.pillarDiffers ??= textOf(this.sides[0]) !== textOf(this.sides[1]);
    return this.pillarDiffers;
  }

  private get later(): Later {
    this.madeLater ??= laterOf(this.sides);
    return this.madeLater;
  }
}
