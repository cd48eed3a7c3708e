import type { Question } from '../../src/contract/benchmark.ts'
import { f1 } from '../../src/scoring/f1.ts'
import { abstainsInTranslation } from '../../src/scoring/lexical.ts'

const ABSTENTION = /no information available|not mentioned/
const COMMA = /[,，、،]/

/** LoCoMo's official F1, with its rule for each category. */
export function officialF1(
  { category, gold }: Pick<Question, 'category' | 'gold'>,
  answer: string,
): number {
  if (category === 'adversarial')
    return Number(ABSTENTION.test(answer.toLowerCase()) || abstainsInTranslation(answer))
  if (category === 'multi-hop') return listF1(answer, gold ?? '')
  const [firstPart = ''] = (gold ?? '').split(/[;；]/)
  return f1(answer, category === 'open-domain' ? firstPart : (gold ?? ''))
}

/** Each listed gold item takes its best match. Extra items in the answer cost nothing. */
function listF1(answer: string, gold: string): number {
  const given = answer.split(COMMA)
  const best = gold.split(COMMA).map((item) => Math.max(...given.map((part) => f1(part, item))))
  return best.reduce((sum, score) => sum + score, 0) / best.length
}
