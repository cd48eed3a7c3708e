import type { Grade, Judge } from '../../src/contract/benchmark.ts'
import { rightOrWrong } from '../../src/scoring/verdicts.ts'
import { UserError } from '../../src/support/errors.ts'
import { JUDGE_TEMPLATES, type Rule } from './prompts.ts'

const TEMPLATE_LINE = /^[ \t]+template = (".*")$/gm
const SLOTS = 3

/** The templates in upstream's grading script, which is read and never run. */
export function readPublishedTemplates(source: string): Record<Rule, string> {
  const rules = Object.keys(JUDGE_TEMPLATES)
  const templates: string[] = [...source.matchAll(TEMPLATE_LINE)].map(([, literal]) =>
    JSON.parse(literal as string),
  )
  const fits = (template: string): boolean => template.split('{}').length === SLOTS + 1
  if (templates.length !== rules.length || !templates.every(fits)) {
    throw new UserError(
      `evaluate_qa.py does not hold LongMemEval's ${rules.length} judge templates. ` +
        'Run `memtrial datasets verify longmemeval`, or use MEMTRIAL_JUDGE=builtin.',
    )
  }
  return Object.fromEntries(rules.map((rule, index) => [rule, templates[index]])) as Record<
    Rule,
    string
  >
}

export function askPublished(
  judge: Judge,
  template: string,
  { question, gold, answer }: Record<'question' | 'gold' | 'answer', string>,
): Promise<Grade> {
  const values = [question, gold, answer, '']
  const content = template
    .split('{}')
    .map((part, index) => `${part}${values[index]}`)
    .join('')
  return judge.ask({
    messages: [{ role: 'user', content }],
    read: (reply) => rightOrWrong(readYesOrNo(reply), reply),
  })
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
