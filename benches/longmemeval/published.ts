import type { Memory } from '../../src/contract/adapter.ts'
import type { AnswerPrompt, Decoding, Grade, JudgePrompt } from '../../src/contract/benchmark.ts'
import type { Profile } from '../../src/contract/manifest.ts'
import { rightOrWrong } from '../../src/scoring/verdicts.ts'
import { UserError } from '../../src/support/errors.ts'
import { wallClock } from '../../src/text/zones.ts'
import { asciiJson, readMatch, unescapePython, withNames } from '../shared/published.ts'
import { JUDGES } from './prompts.ts'
import { QUESTION_TYPES } from './record.ts'

export const OFFICIAL_PROFILE: Profile = {
  name: 'official',
  source: 'xiaowu0162/LongMemEval@9e0b455',
  split: 's',
  categories: [...QUESTION_TYPES],
  questionCount: 500,
  topK: [50],
  answerModel: ['gpt-4o-2024-08-06', 'gpt-4o'],
  judgeModel: ['gpt-4o-2024-08-06', 'gpt-4o'],
  departures: [
    "The prompt is upstream's for retrieved text. By default, upstream shows the original session or round in place of each hit.",
    "A prompt that is too long is an error. Upstream cuts it to the model's context.",
  ],
}

export const OFFICIAL_JUDGE_DECODING: Decoding = { maxTokens: 10, params: { n: 1 } }

const FACTS_TEMPLATE = /== 'replace':\s+if cot:\s+answer_prompt_template = '(.*)'/g
const ENTRY_TEMPLATE = /history_string \+= '(.*)'\.format\(i\+1/g
const TEMPLATE_LINE = /^[ \t]+template = (".*")$/gm
const SLOTS = ['question', 'gold', 'answer']

/** Upstream's recommended reading, step by step over JSON, with each hit's text as the value. */
export function readOfficialAnswer(source: string): AnswerPrompt {
  const template = unescapePython(readMatch(source, FACTS_TEMPLATE))
  const entry = unescapePython(readMatch(source, ENTRY_TEMPLATE))

  function historyOf(memories: Memory[]): string {
    const dated = memories.map(({ time, text }) => ({ date: time ? asInFile(time) : '', text }))
    dated.sort((a, b) => Number(a.date > b.date) - Number(a.date < b.date))
    const entries = dated.map(({ date, text }, index) => {
      const values = [String(index + 1), date, `\n${asciiJson(text)}`]
      return entry.replace(/\{\}/g, () => values.shift() ?? '')
    })
    return entries.join('')
  }

  return {
    template: withNames(template, ['context', 'now', 'question']),
    maxTokens: 800,
    params: { n: 1 },
    values: {
      context: (_, memories) => historyOf(memories),
      now: ({ time }) => asInFile(time as string),
    },
  }
}

/** `2023/05/30 (Tue) 23:40` */
function asInFile(time: string): string {
  const clock = wallClock(time)
  if (Number.isNaN(clock.getTime())) return time
  const [day = '', moment = ''] = clock.toISOString().split('T')
  return `${day.replaceAll('-', '/')} (${clock.toUTCString().slice(0, 3)}) ${moment.slice(0, 5)}`
}

/** The templates in upstream's grading script, which is read and never run. */
export function readPublishedJudges(source: string, decoding: Decoding = {}): typeof JUDGES {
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
  const judges = templates.map((original, index) => [
    rules[index],
    { ...judgePrompt(original), ...decoding },
  ])
  return Object.fromEntries(judges)
}

function judgePrompt(original: string): JudgePrompt<Grade> {
  return {
    original,
    template: withNames(original, SLOTS),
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
