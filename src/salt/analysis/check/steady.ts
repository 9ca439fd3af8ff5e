const UNSTEADY = /\. Did you mean .*|(?<=\bline |\bcolumn |\.[a-z]\w*:)\d+/gs;

/** A message without what an edit elsewhere can change in it: its suggestions, and the lines that it cites. */
export function steadyWords(message: string): string {
  return message.replace(UNSTEADY, '');
}
