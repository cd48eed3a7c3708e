import { judgeOf } from '../../benchmark/prompts.ts'
import type { Attempt, Grade, Judge } from '../../contract/benchmark.ts'
import type { CaseRecord } from '../../contract/record.ts'
import { meanScores } from '../../scoring/standard.ts'
import type { Ask } from '../answerers/answerer.ts'
import type { Setup } from '../plan/setup.ts'

export type Verdict = Grade & Pick<CaseRecord, 'votes'>

/** Grades once, or with repeated judging by the majority, with the votes' mean as the scores. */
export async function grade(
  { protocol, judgeEndpoint, settings }: Setup,
  attempt: Omit<Attempt, 'judge'>,
  ask: Ask,
): Promise<Verdict> {
  if (!judgeEndpoint) return protocol.grade({ judge: null, ...attempt })
  const calls: Promise<unknown>[] = []
  const judgeFor = (vote: number): Judge =>
    judgeOf((request) => {
      const reply = ask('judge', request, vote)
      calls.push(reply)
      return reply
    })
  const voting = Array.from({ length: settings.judgeVotes }, async (_, vote) =>
    protocol.grade({ judge: judgeFor(vote), ...attempt }),
  )
  try {
    const grades = await Promise.all(voting)
    return grades.length === 1 ? (grades[0] as Grade) : majorityOf(grades)
  } catch (error) {
    // One failed call must not abandon the paid ones beside it.
    await Promise.allSettled(voting)
    await Promise.allSettled(calls)
    throw error
  }
}

function majorityOf(grades: Grade[]): Verdict {
  const correct = grades.filter((vote) => vote.correct).length > grades.length / 2
  return {
    ...(grades.find((vote) => vote.correct === correct) as Grade),
    scores: meanScores(grades),
    votes: grades.map(({ correct, scores }) => ({ correct, scores })),
  }
}
