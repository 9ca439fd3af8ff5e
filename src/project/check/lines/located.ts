/** The states and the pillar often have files of one path. */
export interface Located {
  readonly root: 'states' | 'pillar';
  readonly file: string;
}

export function keyOf({ root, file }: Located): string {
  return `${root} ${file}`;
}
