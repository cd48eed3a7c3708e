import type { ImportSummary, Manifest } from '../contract/manifest.ts'

/** With this many answers equal to their golds, and no others, the wrong field was probably read. */
const SUSPICIOUS_MATCHES = 5

/** What every report of an imported run says about where its answers came from. */
export function importNotes(summary: ImportSummary): string[] {
  const { files, answers, missing, partial, unknown, unselected, unfinished, empty, equalToGold } =
    summary
  const fate = partial ? 'they are left out of every score' : 'they are errors'
  const sources = files.map(({ name, answerField }) => `"${answerField}" in ${name}`)
  return [
    `the answers were produced elsewhere, and read from ${sources.join(', ')}.`,
    missing.count > 0 &&
      `no answer to ${missing.count} of ${answers + missing.count} questions (${someOf(missing)}); ${fate}.`,
    unfinished > 0 &&
      `replies that end inside their reasoning, and count as no answer: ${unfinished}.`,
    unknown.count > 0 &&
      `ids or questions that the data set does not have: ${unknown.count} (${someOf(unknown)}).`,
    unselected > 0 && `answers to questions that the settings do not select: ${unselected}.`,
    empty > 0 && `empty answers, which are judged as they are: ${empty}.`,
    equalToGold === answers &&
      equalToGold >= SUSPICIOUS_MATCHES &&
      'every answer equals its gold. If that field holds the golds, import with --answer-field.',
  ].flatMap((note) => (note ? `Import: ${note}` : []))
}

/** These stay with the answers when a replay judges them. */
export function importNotesOf({ imported, fingerprint, reused, notes }: Manifest): string[] {
  if (imported) return importNotes(imported)
  if (fingerprint.answerer !== 'imported') return []
  // The first release stored only the prose. All of an import's own notes are about its answers.
  return reused ? [`Import: the run ${reused.run} says where the answers came from.`] : notes
}

function someOf({ count, examples }: ImportSummary['missing']): string {
  return [...examples, ...(count > examples.length ? ['…'] : [])].join(', ')
}
