import type { Memory } from '../contract/adapter.ts'
import type { Question } from '../contract/benchmark.ts'
import type { Scores } from '../contract/record.ts'
import { bleu } from './bleu.ts'
import { bleuTokens } from './bleu-tokens.ts'
import { f1, f1Mem0 } from './f1.ts'

/** Word overlap with the gold text, where there is one. A benchmark may have its own F1. */
export function textScores(answer: string, gold: string | null, ownF1?: number): Scores {
  if (gold === null) return {}
  const answerTokens = bleuTokens(answer)
  const goldTokens = bleuTokens(gold)
  return {
    f1: ownF1 ?? f1(answer, gold),
    f1Mem0: f1Mem0(answer, gold),
    bleu: bleu(answerTokens, goldTokens, 1),
    bleu4: bleu(answerTokens, goldTokens, 4),
  }
}

/** How much of the evidence the hits come from: by turn, or by session where no turn is named. */
export function evidenceScores(memories: Memory[], evidence: Question['evidence']): Scores {
  const byTurn = Boolean(evidence?.turnIds?.length)
  const wanted = new Set(byTurn ? evidence?.turnIds : evidence?.sessionIds)
  if (wanted.size === 0) return {}
  const found = [...wanted].filter((id) =>
    memories.some((memory) => (byTurn ? memory.turnIds?.includes(id) : memory.sessionId === id)),
  )
  return { evidenceRecall: found.length / wanted.size, evidenceHit: Number(found.length > 0) }
}
