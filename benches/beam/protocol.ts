import type {
  Attempt,
  Grade,
  JudgePrompt,
  Protocol,
  ProtocolContext,
  Question,
} from '../../src/contract/benchmark.ts'
import type { MetricSpec } from '../../src/contract/record.ts'
import { isAbstention, lexicalLabel, lexicalScore } from '../../src/scoring/lexical.ts'
import { gradeOfNuggets, type ScoreVerdict } from '../../src/scoring/verdicts.ts'
import type { Options } from './benchmark.ts'
import { alignLines, scoreAlignment, scorePositions } from './ordering.ts'
import { builtinPrompts, type Prompts } from './prompts.ts'
import { publishedPrompts } from './published.ts'

const ORDERING = 'event_ordering'
const RIGHT_FROM = 0.5

const METRICS: MetricSpec[] = [{ kind: 'mean', name: 'score', label: 'BEAM score' }]
const OFFICIAL_METRICS: MetricSpec[] = [
  ...METRICS,
  { kind: 'mean', name: 'truncatedScore', label: 'BEAM score without half marks' },
  { kind: 'mean', name: 'tauF1', label: 'Event order × F1' },
]

export async function protocol(context: ProtocolContext<Options>): Promise<Protocol<null>> {
  const { profile } = context.options
  const promptsOf = (origin: string) =>
    origin === 'published' ? publishedPrompts[profile](context.files) : builtinPrompts[profile]
  const { answer } = await promptsOf(context.options.answerPrompt)
  const prompts = await promptsOf(context.judge)
  const { nugget, ordering } = prompts
  return {
    answer: { ...answer, maxTokens: 2048 },
    judges: { nugget, ordering },
    metrics: profile === 'official' ? OFFICIAL_METRICS : METRICS,
    headline: 'score',
    grade(attempt) {
      if (attempt.question.category !== ORDERING) return gradeNuggets(attempt, prompts)
      if (ordering.by === 'positions') return gradePositions(attempt, ordering)
      return gradeLines(attempt, prompts, ordering)
    },
    judgeCalls({ category, rubric = [] }) {
      if (category !== ORDERING) return rubric.length
      // At worst, each of as many lines as there are events is held against every event.
      return ordering.by === 'positions' ? 1 : rubric.length + rubric.length ** 2
    },
  }
}

async function gradeNuggets(attempt: Attempt, prompts: Prompts): Promise<Grade> {
  const { question, answer, judge } = attempt
  const values = { question: question.text, response: answer }
  const nuggets = await Promise.all(
    (question.rubric ?? []).map(async (text) => {
      const verdict = judge
        ? await judge.verdict(prompts.nugget, { ...values, rubric_item: text })
        : lexicalNugget(question, text, answer)
      return { text, ...verdict }
    }),
  )
  const grade = gradeOfNuggets(nuggets)
  const score = mean(nuggets.map((nugget) => nugget.score))
  const truncatedScore = mean(nuggets.map((nugget) => Math.trunc(nugget.score)))
  return { ...grade, scores: { ...grade.scores, score, truncatedScore } }
}

/** The official rule: each line of the answer is matched to an event, then the ranks compared. */
async function gradeLines(
  attempt: Attempt,
  prompts: Prompts,
  sameEvent: JudgePrompt<boolean>,
): Promise<Grade> {
  const { question, answer, judge } = attempt
  const events = question.rubric ?? []
  const grade = await gradeNuggets(attempt, prompts)
  const aligned = await alignLines(events, answer.split('\n'), (event, line) => {
    if (line.trim() === '') return false
    return judge ? judge.verdict(sameEvent, { event, line }) : lexicalSameEvent(event, line)
  })
  const { tau, f1, recall } = scoreAlignment(events, aligned)
  const score = tau ?? f1
  // Tau alone would pass an answer that names only the first event.
  const correct = grade.correct && score >= RIGHT_FROM
  return {
    ...grade,
    correct,
    scores: {
      ...grade.scores,
      accuracy: Number(correct),
      score,
      truncatedScore: score,
      tauF1: score * f1,
    },
    reason: describeOrder(score, recall),
    details: { aligned },
  }
}

/** OmniMemEval's rule: one call finds every event's position in the answer. */
async function gradePositions(attempt: Attempt, prompt: JudgePrompt<number[]>): Promise<Grade> {
  const { question, answer, judge } = attempt
  const events = question.rubric ?? []
  const values = {
    question: question.text,
    reference_ordering: events.map((event, index) => `${index + 1}. ${event}`).join('\n'),
    response: answer,
  }
  const positions = judge ? await judge.verdict(prompt, values) : lexicalPositions(events, answer)
  const nuggets = events.map((text, index) => {
    const position = positions[index] ?? -1
    const found = position > 0
    return { text, score: Number(found), reason: found ? `At position ${position}.` : 'Left out.' }
  })
  const coverage = mean(nuggets.map((nugget) => nugget.score))
  const score = scorePositions(events.length, positions)
  const correct = score >= RIGHT_FROM
  return {
    correct,
    scores: { accuracy: Number(correct), nuggets: coverage, score },
    nuggets,
    reason: describeOrder(score, coverage),
  }
}

function describeOrder(score: number, coverage: number): string {
  return `The order scores ${score.toFixed(2)}, with ${Math.round(coverage * 100)}% of the events found.`
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length
}

const LEAD_IN = /^LLM response should (?:(?!avoid)[a-z ]{1,20}:)?\s*/i
const PROHIBITION = /^avoids?\b:?\s*(?:\w+ing\s)?/i

/** Scores a nugget by its words, less the lead-in that most nuggets share. */
function lexicalNugget(question: Question, nugget: string, answer: string): ScoreVerdict {
  if (question.unanswerable) {
    const { correct, reason = '' } = lexicalLabel(question, answer)
    return { score: Number(correct), reason }
  }
  const content = nugget.replace(LEAD_IN, '')
  if (!PROHIBITION.test(content)) return lexicalScore(content, answer)
  if (answer.trim() === '' || isAbstention(answer)) {
    return { score: 0, reason: 'The reply does not answer.' }
  }
  const { score, reason } = lexicalScore(content.replace(PROHIBITION, ''), answer)
  return { score: 1 - score, reason: `${reason} It should avoid them.` }
}

function lexicalSameEvent(event: string, line: string): boolean {
  return lexicalScore(event.replace(LEAD_IN, ''), line).score === 1
}

/** For each event, the number of the first line that tells of it, or -1. */
function lexicalPositions(events: string[], answer: string): number[] {
  const lines = answer.split('\n')
  return events.map((event) => lines.findIndex((line) => lexicalSameEvent(event, line)) + 1 || -1)
}
