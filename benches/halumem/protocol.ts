import type { Attempt, Grade, Protocol, ProtocolContext } from '../../src/contract/benchmark.ts'
import type { Nugget, Scores } from '../../src/contract/record.ts'
import type { ScoreVerdict } from '../../src/scoring/verdicts.ts'
import type { Options } from './benchmark.ts'
import { type Graders, lexicalGraders, modelGraders } from './graders.ts'
import { builtinPrompts } from './prompts.ts'
import { publishedPrompts } from './published.ts'
import type { Point, UserSession } from './schema.ts'
import {
  extractionScores,
  OFFICIAL_METRICS,
  type OutcomeVerdict,
  questionScores,
  updateScores,
} from './scores.ts'
import { isUpdate, type Task } from './tasks.ts'

const NOTHING_FOUND: OutcomeVerdict = { outcome: 'OMISSION', reason: 'The search found nothing.' }
const NOTHING_EXTRACTED: ScoreVerdict = { score: 0, reason: 'The session left no memories.' }

export async function protocol(context: ProtocolContext<Options>): Promise<Protocol<Task>> {
  const { profile } = context.options
  const promptsOf = (origin: string) =>
    origin === 'published' ? publishedPrompts[profile](context.files) : builtinPrompts[profile]
  const { answer } = await promptsOf(context.options.answerPrompt)
  const prompts = await promptsOf(context.judge)
  const { question, update, recall, support } = prompts
  return {
    answer,
    judges: profile === 'official' ? { question, update, recall, support } : { question },
    metrics: profile === 'official' ? OFFICIAL_METRICS : [],
    grade: (attempt) =>
      grade(attempt, attempt.judge ? modelGraders(attempt.judge, prompts) : lexicalGraders),
    // A call for each point and each extracted memory. Systems make 1 to 5 memories per point.
    judgeCalls: ({ data }) => (data.kind === 'extraction' ? 4 * data.pointCount : 1),
  }
}

async function grade(attempt: Attempt<Task>, graders: Graders): Promise<Grade> {
  const { question, answer } = attempt
  const task = question.data
  const memories = attempt.memories.map(({ text }) => text).filter((text) => text.trim() !== '')
  switch (task.kind) {
    case 'question': {
      const verdict = await graders.question(question, task.keyPoints, answer)
      return gradeOfOutcome(verdict, questionScores(verdict.outcome))
    }
    case 'update': {
      const verdict =
        memories.length > 0 ? await graders.update(task.point, memories) : NOTHING_FOUND
      return gradeOfOutcome(verdict, updateScores(verdict.outcome, task.point.type))
    }
    case 'extraction':
      return gradeExtraction(task.readSession(), memories, graders)
  }
}

function gradeOfOutcome({ outcome, reason }: OutcomeVerdict, scores: Scores): Grade {
  const prefix = {
    CORRECT: '',
    HALLUCINATION: 'Hallucination. ',
    OMISSION: 'Omission. ',
    OTHER: '',
  }
  return { correct: outcome === 'CORRECT', scores, reason: `${prefix[outcome]}${reason}` }
}

async function gradeExtraction(
  session: UserSession,
  memories: string[],
  graders: Graders,
): Promise<Grade> {
  const recall = async (point: Point) => ({
    ...point,
    ...(memories.length > 0 ? await graders.recall(point, memories) : NOTHING_EXTRACTED),
  })
  const support = async (text: string) => ({ text, ...(await graders.support(text, session)) })
  const [points, extracted] = await Promise.all([
    Promise.all(session.memory_points.filter((point) => !isUpdate(point)).map(recall)),
    Promise.all(memories.map(support)),
  ])
  const scores = extractionScores(points, extracted)
  const { goldHeld, goldPoints, memorySupport, extractedMemories } = scores
  return {
    correct: goldHeld >= goldPoints / 2 && memorySupport >= extractedMemories / 2,
    scores,
    reason: `${extractedMemories} memories hold ${goldHeld} of ${goldPoints} points in full.`,
    nuggets: [
      ...points.map(nuggetOfPoint),
      ...extracted.map(({ text, score, reason }) => ({ text: `Is true: ${text}`, score, reason })),
    ],
  }
}

function nuggetOfPoint({ text, isInterference, score, reason }: Point & ScoreVerdict): Nugget {
  if (isInterference) return { text: `Leaves out: ${text}`, score: Number(score === 0), reason }
  return { text: `Holds: ${text}`, score, reason }
}
