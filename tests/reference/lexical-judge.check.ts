import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { lexicalLabel } from '../../src/scoring/lexical.ts'
import { sharedPath } from './shared.ts'

test("the lexical judge agrees with a model's recorded verdicts as often as the docs say", () => {
  const path = sharedPath('datasets', 'published-answers', 'full-context-gpt-4o-mini.json')
  const rows = Object.values(JSON.parse(readFileSync(path, 'utf8')).detailed_results).flat()
  const counts = { agrees: 0, stricter: 0, laxer: 0 }
  for (const { golden_answer, generated_answer, llm_judgments } of rows) {
    const recorded = Object.values(llm_judgments).filter(Boolean).length >= 2
    const { correct } = lexicalLabel({ gold: String(golden_answer) }, generated_answer)
    if (correct === recorded) counts.agrees++
    else counts[correct ? 'laxer' : 'stricter']++
  }
  expect(counts).toEqual({ agrees: 1200, stricter: 317, laxer: 23 })
})
