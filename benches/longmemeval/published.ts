import type { Grade, JudgePrompt } from '../../src/contract/benchmark.ts'
import { rightOrWrong } from '../../src/scoring/verdicts.ts'
import { UserError } from '../../src/support/errors.ts'
import { JUDGES } from './prompts.ts'

const TEMPLATE_LINE = /^[ \t]+template = (".*")$/gm
const SLOTS = ['question', 'gold', 'answer']

/** The templates in upstream's grading script, which is read and never run. */
export function readPublishedJudges(source: string): typeof JUDGES {
  const rules = Object.keys(JUDGES)
  const templates: string[] = [...source.matchAll(TEMPLATE_LINE)].map(([, literal]) =>
    JSON.parse(literal as string),
  )
  const fits = (template: string): boolean => template.split('{}').length === SLOTS.length + 1
  if (templates.length !== rules.length || !templates.every(fits)) {
    throw new UserError(
      `evaluate_qa.py does not hold LongMemEval's ${rules.length} judge templates. ` +
        'Run `memtrial datasets verify longmemeval`, or use MEMTRIAL_JUDGE=builtin.',
    )
  }
  const judges = templates.map((original, index) => [rules[index], judgePrompt(original)])
  return Object.fromEntries(judges)
}

function judgePrompt(original: string): JudgePrompt<Grade> {
  return {
    original,
    template: SLOTS.reduce((template, name) => template.replace('{}', `{${name}}`), original),
    read: (reply) => rightOrWrong(readYesOrNo(reply), reply),
  }
}

/** Upstream accepts any reply with "yes" in it, even in a rejection, and fails all others. */
export function readYesOrNo(reply: string): boolean {
  const text = reply.toLowerCase()
  // Not the "no" of "no doubt", nor an echo of "yes or no".
  const verdicts = new Set(text.match(/(?<!\b(?:yes|no)(?: or |\/))\b(?:yes|no)\b(?![ /-]?\w)/g))
  const opening = /^\W*(yes|no)\b(?! or |\/| doubt)/.exec(text)?.[1]
  const verdict = opening ?? (verdicts.size === 1 ? [...verdicts][0] : undefined)
  if (verdict === undefined) throw new Error('it is neither yes nor no')
  return verdict === 'yes'
}
