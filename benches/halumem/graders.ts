import type { Awaitable } from '../../src/contract/adapter.ts'
import type { Judge, Question } from '../../src/contract/benchmark.ts'
import { isAbstention, lexicalLabel, lexicalScore } from '../../src/scoring/lexical.ts'
import type { ScoreVerdict } from '../../src/scoring/verdicts.ts'
import type { Prompts } from './prompts.ts'
import type { Point, UserSession } from './schema.ts'
import type { OutcomeVerdict, SupportVerdict } from './scores.ts'

/** The four judgements that HaluMem's metrics are made of. */
export interface Graders {
  question(question: Question, keyPoints: string[], answer: string): Awaitable<OutcomeVerdict>
  update(point: Point, memories: string[]): Awaitable<OutcomeVerdict>
  /** How much of a point the extracted memories hold. */
  recall(point: Point, memories: string[]): Awaitable<ScoreVerdict>
  /** How much of an extracted memory its session bears out. */
  support(memory: string, session: UserSession): Awaitable<SupportVerdict>
}

export function modelGraders(judge: Judge, prompts: Prompts): Graders {
  return {
    question: (question, keyPoints, answer) =>
      judge.verdict(prompts.question, {
        question: question.text,
        reference_answer: question.gold ?? '',
        key_memory_points: keyPoints.join('\n'),
        response: answer,
      }),
    update: (point, memories) =>
      judge.verdict(prompts.update, {
        memories: memories.join('\n'),
        updated_memory: point.text,
        original_memory: point.replaces.join('\n'),
      }),
    recall: (point, memories) =>
      judge.verdict(prompts.recall, {
        memories: memories.join('\n'),
        expected_memory_point: point.text,
      }),
    support: (memory, session) =>
      judge.verdict(prompts.support, {
        dialogue: transcriptOf(session),
        golden_memories: goldOf(session).join('\n'),
        candidate_memory: memory,
      }),
  }
}

export const lexicalGraders: Graders = {
  question(question, _keyPoints, answer) {
    const { correct, reason = '' } = lexicalLabel(question, answer)
    if (correct) return { outcome: 'CORRECT', reason }
    const isPartial = !question.unanswerable && lexicalScore(question.gold ?? '', answer).score > 0
    const omits = isPartial || isAbstention(answer) || answer.trim() === ''
    return { outcome: omits ? 'OMISSION' : 'HALLUCINATION', reason }
  },
  update(point, memories) {
    const { score, reason } = bestMatch(point, memories)
    return { outcome: score === 1 ? 'CORRECT' : 'OMISSION', reason }
  },
  recall: bestMatch,
  support(memory, session) {
    const gold = goldOf(session)
    const { score } = lexicalScore(memory, [transcriptOf(session), ...gold].join('\n'))
    return {
      score,
      isTarget: gold.some((text) => lexicalScore(text, memory).score > 0),
      reason: `The session holds ${amountOf(score)} of the memory's words.`,
    }
  },
}

function bestMatch(point: Point, memories: string[]): ScoreVerdict {
  const scores = memories.map((memory) => lexicalScore(point.text, memory).score)
  const score = scores.reduce((best, other) => Math.max(best, other), 0)
  return { score, reason: `The closest memory holds ${amountOf(score)} of the point's words.` }
}

function amountOf(score: number): string {
  if (score === 0) return 'few'
  return score === 1 ? 'most' : 'some'
}

function goldOf(session: UserSession): string[] {
  return session.memory_points.filter((point) => !point.isInterference).map(({ text }) => text)
}

/** As the official judge gets it: a line per message, and an empty line after each exchange. */
function transcriptOf(session: UserSession): string {
  const lines = session.dialogue.map(({ role, content, timestamp }) => {
    const gap = role === 'assistant' ? '\n' : ''
    return `[${timestamp ?? session.start_time}]${role}: ${content}${gap}`
  })
  return lines.join('\n')
}
